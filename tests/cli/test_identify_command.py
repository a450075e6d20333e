import csv
import json

import openpyxl
import pytest
from media import FLORA, plant, write_files

from shortlist.cli.main import main
from shortlist.core import FittedRule, Scores

PHOTOS = {
    "north/K1_leaf.jpg": plant("Acer rubrum", 50),
    "north/K1_bark.jpg": plant("Acer rubrum", 51),
    "south/K2_leaf.jpg": plant("Quercus alba", 50),
    "south/notes.txt": b"no photo",
}


@pytest.fixture
def identify(tmp_path, flora_model, capsys):
    folder = write_files(tmp_path / "trip", PHOTOS)

    def run(*flags, model=flora_model):
        status = main(["identify", str(folder), "--model", model, "--json", *map(str, flags)])
        printed = capsys.readouterr()
        return json.loads(printed.out) if status == 0 else (status, printed.err)

    return run


@pytest.mark.parametrize(
    ("grouping", "ids"),
    [("folder", ["north", "south"]), ("name", ["north/K1", "south/K2"])],
)
def test_each_specimen_gets_a_list_and_a_verdict(identify, grouping, ids):
    found = identify("--specimens", grouping, "--rule", "top-k", "--k", 1)
    assert (found["n"], found["n_photos"]) == (2, 3)
    assert [(s["id"], s["best_name"], s["set"], s["verdict"]) for s in found["specimens"]] == [
        (ids[0], "Acer rubrum", ["Acer rubrum"], "one"),
        (ids[1], "Quercus alba", ["Quercus alba"], "one"),
    ]
    assert [file["name"] for file in found["unreadable"]] == ["south/notes.txt"]


def test_a_checklist_and_both_kinds_of_table(identify, tmp_path):
    (tmp_path / "list.txt").write_text("Acer rubrum L.\nFagus sylvatica\nRosa canina")
    found = identify("--checklist", tmp_path / "list.txt", "--out", tmp_path / "lists.csv")
    assert found["unmatched_names"] == ["Rosa canina"]
    assert "not on the checklist" in found["specimens"][2]["cautions"][0]
    rows = csv.DictReader((tmp_path / "lists.csv").read_text("utf-8-sig").splitlines())
    assert [(row["id"], row["set"].split("; ")) for row in rows] == [
        (specimen["id"], specimen["set"]) for specimen in found["specimens"]
    ]
    identify("--out", tmp_path / "lists.xlsx")
    assert openpyxl.load_workbook(tmp_path / "lists.xlsx")["Darwin Core"].max_row == 4


def test_a_rule_that_was_asked_for_is_not_swapped(identify, tiny_model):
    assert identify(model=tiny_model)["rule"] == "top-k"
    for flags in (["--rule", "lac"], ["--mean-size", 2], ["--scaling", "temperature"]):
        status, message = identify(*flags, model=tiny_model)
        assert status == 2
        assert "calibrated" in message


def test_sets_scales_before_it_pools_as_identify_does(flora_model, tmp_path, capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        capsys.readouterr()

    def probabilities(name):
        rows = csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())
        return [(row["set"], [float(p) for p in row["probabilities"].split("; ")]) for row in rows]

    files = {f"Acer rubrum/K/{n}.jpg": plant(name, 50) for n, name in enumerate(FLORA)}
    files["Acer rubrum/K/3.jpg"] = plant("Acer rubrum", 51)
    photos, scores = write_files(tmp_path / "trip", files), tmp_path / "scores.npz"
    rule = ["--rule=top-k", "--k=3", "--scaling=temperature"]
    run("score", photos, "--model", flora_model, "--out", scores)
    run("sets", scores, *rule, "--pool", "--calibration", flora_model, "--out", tmp_path / "a.csv")
    run(
        "identify",
        photos,
        *rule,
        "--specimens=all",
        "--model",
        flora_model,
        "--out",
        tmp_path / "b.csv",
    )
    ((names, first),), ((same_names, second),) = probabilities("a.csv"), probabilities("b.csv")
    among_names = [each / sum(second) for each in second]  # The rest is for something else.
    assert (names, first) == (same_names, pytest.approx(among_names, abs=1e-5))


def test_a_rule_saved_to_pool_first_still_does():
    scaling = {"step": "scaling", "temperature": 0.5, "weights": [], "bias": [], "classes": None}
    document = {
        "format": 1,
        "rule": "top-k",
        "parameters": {"k": 1},
        "classes": ["0", "1"],
        "steps": [{"step": "pooling"}, scaling | {"on": None, "notes": []}],
        "learnt": None,
    }
    photos = Scores([[0.9, 0.1], [0.3, 0.7]], groups=["K", "K"])
    pooled = FittedRule.from_json(json.dumps(document)).predict(photos).scores.to_dense()
    assert pooled[0] == pytest.approx([0.36 / 0.52, 0.16 / 0.52])


def test_a_sites_photos_are_tested_for_a_shift_and_adapted_to(identify, tmp_path):
    assert identify()["shifted"] is None
    assert "Add 27 more" in identify("--adapt")[1]
    assert "Use lac" in identify("--adapt", "--rule", "top-k")[1]
    write_files(tmp_path / "trip", {f"{n}.jpg": plant("Acer rubrum", 100 + n) for n in range(45)})
    plain, adapted = identify(), identify("--adapt", "--mean-error", 0.1)
    assert (plain["shifted"], plain["over_represented"][0]["name"]) == (True, "Acer rubrum")
    assert any("Or adapt to this batch" in note for note in plain["notes"])
    assert (adapted["rule"], adapted["parameters"]) == ("lac", {"mean_error": 0.1})
    assert adapted["mix"][0]["share"] > 0.9
