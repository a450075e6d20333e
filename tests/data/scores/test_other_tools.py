"""Made-up files in the layouts that other tools write."""

import json

import pytest
from media import write_files

from shortlist.data import read_scores, write_scores


def reply(image, candidates):
    results = [
        {
            "score": score,
            "species": {"scientificName": name, "scientificNameWithoutAuthor": name[:-3]},
        }
        for name, score in candidates.items()
    ]
    return {"predictedOrgans": [{"filename": image, "organ": "leaf"}], "results": results}


REPLIES = [
    reply("one.jpg", {"Acer rubrum L.": 0.5, "Acer negundo L.": 0.25}),
    reply("two.jpg", {"Quercus alba L.": 0.125}),
]


def test_plantnet_replies_alone_in_a_folder_and_in_a_list(tmp_path):
    files = {f"{at}.json": json.dumps(one).encode() for at, one in enumerate(REPLIES)}
    folder = write_files(tmp_path / "replies", files)
    one = read_scores(folder / "0.json")
    assert (one.ids, one.classes[one.top(1)[0][0, 0]]) == (("one.jpg",), "Acer rubrum L.")
    (tmp_path / "all.json").write_text(json.dumps(REPLIES))
    both = read_scores(tmp_path / "all.json")
    assert both.unlisted == pytest.approx([0.25, 0.875])
    assert both.digest == read_scores(folder).digest


def test_candidate_lists_stay_sparse_and_only_those_over_one_are_scaled(tmp_path):
    rows = ["7,Acer rubrum,0.5", "7,Acer negundo,0.25", "9,Ulmus minor,0.75", "9,Acer rubrum,0.75"]
    (tmp_path / "lists.csv").write_text("\n".join(["observation_id,species,score", *rows]))
    scores = read_scores(tmp_path / "lists.csv")
    assert (scores.cut_short, scores.ids) == (True, ("7", "9"))
    assert scores.top(2)[1].tolist() == [[0.5, 0.25], [0.5, 0.5]]
    write_scores(scores, tmp_path / "x.npz")
    restored = read_scores(tmp_path / "x.npz")
    assert (restored.digest, restored.notices[0][:2]) == (scores.digest, "1 ")


def test_pybioclip_with_a_column_for_each_rank(tmp_path):
    header = "file_name,kingdom,phylum,class,order,family,genus,species_epithet,species"
    header += ",common_name,score"
    ranks = "Plantae,Tracheophyta,Magnoliopsida,Sapindales,Sapindaceae,Acer"
    rows = [
        f"a.jpg,{ranks},rubrum,Acer rubrum,Red maple,0.5",
        f"a.jpg,{ranks},negundo,Acer negundo,,0.25",
    ]
    (tmp_path / "predictions.csv").write_text("\n".join([header, *rows]))
    scores = read_scores(tmp_path / "predictions.csv")
    assert (scores.ids, scores.labels) == (("a.jpg",), None)
    assert scores.to_frame().to_dict("records") == [{"Acer rubrum": 0.5, "Acer negundo": 0.25}]
