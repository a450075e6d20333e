import csv
import json

import numpy as np
import pytest
from media import FLORA, flora, write_files

from shortlist.cli.main import main
from shortlist.core import TopDownHeads
from shortlist.data import read_heads, read_scores


@pytest.fixture
def run(capsys):
    def figures(*words):
        assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return figures


@pytest.fixture
def leaves(trees):
    return trees[0], "--taxonomy", trees[1]


def test_hierarchical_sets_on_the_leaves(run, leaves, tmp_path):
    result = run(
        "sets",
        *leaves,
        "--rule",
        "hierarchical",
        "--nodes",
        2,
        "--k",
        20,
        "--out",
        tmp_path / "a.csv",
    )
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert (result["max_nodes"], max(int(row["size"]) for row in rows)) == (2, 20)
    oaks = sum(name.startswith("Quercus") for name in read_scores(leaves[0]).classes)
    assert any(row["taxa"].startswith(f"Quercus ({oaks} species) or ") for row in rows)


@pytest.mark.parametrize(
    "rule", [["utility"], ["pointwise-error", "--error", 0.1], ["aps", "--mean-error", 0.1]]
)
def test_nodes_limits_other_rules(run, leaves, rule):
    assert run("sets", *leaves, "--rule", *rule)["max_nodes"] > 1
    assert run("sets", *leaves, "--rule", *rule, "--nodes", 1)["max_nodes"] == 1


def test_every_command_works_at_a_rank(run, leaves):
    scores = read_scores(leaves[0])
    genera, genus_of = np.unique_inverse([name.split()[0] for name in scores.classes])
    best = (scores.to_dense() @ np.eye(len(genera))[genus_of]).argmax(axis=1)
    error = (best != genus_of[scores.labels]).mean()
    rolled = [*leaves, "--rank", "genus"]
    assert run("gain", *rolled, "--k", 1)["top_k_error"] == error
    assert run("reject", leaves[0], "--rank", "genus", "--rate", 0)["error"] == pytest.approx(error)
    assert (
        run("sets", *rolled, "--rule", "lac", "--mean-error", 0.1, "--calibration", leaves[0])[
            "error"
        ]
        <= 0.1
    )
    assert run("compare", *rolled, "--mean-size", 1)["rules"]
    assert run("calibrate", *rolled)["temperature"] > 0


def test_training_top_down(run, tiny_model, tmp_path):
    photos = write_files(tmp_path / "photos", flora(6))
    (tmp_path / "t.csv").write_text(
        "family,species\nFagaceae,Fagus sylvatica\nFagaceae,Quercus alba"
    )
    options = ["--backbone", tiny_model, "--taxonomy", tmp_path / "t.csv"]
    result = run("train", photos, "--out", tmp_path / "m", *options)
    heads = read_heads(tmp_path / "m")
    assert isinstance(heads, TopDownHeads)
    assert (heads.taxonomy.classes, heads.weights.shape[:2]) == (tuple(FLORA), (5, 4))
    assert (result["top_1_error"], "Acer rubrum" in result["notices"][0]) == (0, True)
    run("score", photos, "--model", tmp_path / "m", "--out", tmp_path / "s.npz")
    assert set(read_scores(tmp_path / "s.npz").label_rank) == {1}
