"""Files as other programs really export them."""

import csv
import json

import numpy as np
import pytest

from shortlist.core import adaptive_gain
from shortlist.data import read_scores, write_scores
from shortlist.data.source import Source
from shortlist.data.tables.table_files import read_table


def test_plantnet_lists_stay_sparse_and_are_not_renormalised(real_data, tmp_path):
    path = real_data / "exports/plantnet_candidate_lists.csv"
    scores, lists = read_scores(path), {}
    for row in csv.DictReader(path.read_text("utf-8").splitlines()):
        lists.setdefault(row["observation_id"], {})[row["species"]] = float(row["score"])
    assert (scores.cut_short, scores.ids, scores.n_classes) == (True, tuple(lists), 9517)
    assert [notice[:4] for notice in scores.notices] == ["120 "]
    columns, probs = scores.top(97)
    for row, given in enumerate(lists.values()):
        total = max(1, sum(given.values()))
        read = {
            scores.classes[c]: p * total for c, p in zip(columns[row], probs[row], strict=True) if p
        }
        assert read == pytest.approx(given)
    assert np.median(scores.unlisted) == pytest.approx(0.1, abs=0.01)
    write_scores(scores, tmp_path / "x.npz")
    assert (tmp_path / "x.npz").stat().st_size < 2000 * 9517 / 3
    restored = read_scores(tmp_path / "x.npz")
    assert (restored.digest, restored.notices) == (scores.digest, scores.notices)


def test_plantnet_replies_alone_in_a_folder_and_in_a_list(real_data, tmp_path):
    one = read_scores(real_data / "exports/plantnet_api_identify_1.json")
    assert one.ids == ("DJI_20250405090025_0008_V_121zoom.JPG",)
    assert (one.classes[one.top(1)[0][0, 0]], one.ordered(1)[0]) == (
        "Richeria grandis Vahl",
        0.01268,
    )
    assert one.unlisted[0] == pytest.approx(0.97484)
    replies = [json.loads(path.read_bytes()) for path in sorted(real_data.glob("exports/*.json"))]
    (tmp_path / "all.json").write_text(json.dumps(replies))
    assert read_scores(tmp_path / "all.json").digest == read_scores(real_data / "exports").digest


def test_pybioclip(real_data):
    scores = read_scores(real_data / "exports/pybioclip_predictions.csv")
    assert (scores.ids, scores.labels) == (("Ursus-arctos.jpeg", "Felis-catus.jpeg"), None)
    assert [scores.classes[c] for c in scores.top(1)[0][:, 0]] == [
        "Ursus arctos",
        "Felis silvestris",
    ]


def test_human_votes(real_data, expected):
    case = expected["cifar10/cifar10h-counts.npy"]["gain"][1]
    gain = adaptive_gain(read_scores(real_data / "cifar10/cifar10h-counts.npy"), case["k"])
    assert gain.expected_top_k_error == pytest.approx(case["expected_top_k_error"], abs=1e-6)


@pytest.mark.parametrize(
    "name",
    [
        "exports/plantnet_project_species_list.csv",
        "taxonomies/leaves.csv",
        "taxonomies/inat21_table.csv",
        "taxonomies/imagenet1k_wordnet_edges.csv",
    ],
)
def test_checklists_and_taxonomies_go_through_the_same_reader(real_data, name):
    rows = [
        [cell.strip() for cell in row]
        for row in csv.reader((real_data / name).read_text("utf-8").splitlines())
    ]
    assert read_table(Source.at(real_data / name), header=False).cells.to_numpy().tolist() == rows
