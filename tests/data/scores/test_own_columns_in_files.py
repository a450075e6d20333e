"""A file's own columns and embeddings, on the way in and out."""

import io

import numpy as np
import pandas as pd
import pytest
from media import parse_scores

from shortlist.data import read_scores, write_scores, write_table


def own(scores):
    return {name: column.tolist() for name, column in scores.columns.items()}


@pytest.mark.parametrize(
    "text",
    [
        "id,site,year,ash,elm,emb_0,emb_1\na,Fen,2020,.5,.5,1,2\nb,,2021,.2,.8,3,.5",
        "id,site,year,rank,species,score,emb0,emb1\n"
        "a,Fen,2020,1,ash,.5,1,2\na,Fen,2020,2,elm,.5,1,2\nb,,2021,1,elm,.8,3,.5",
    ],
)
def test_they_are_kept_and_stored(text, tmp_path):
    write_scores(scores := parse_scores(text.encode(), "s.csv"), tmp_path / "s.npz")
    for each in scores, read_scores(tmp_path / "s.npz"):
        assert own(each) == {"site": ["Fen", ""], "year": ["2020", "2021"]}
        assert (each.classes, each.features.tolist()) == (("ash", "elm"), [[1, 2], [3, 0.5]])


def test_a_label_tables_columns_go_by_id(tmp_path):
    (tmp_path / "s.csv").write_text("id,ash,elm\na,1,0\nb,0,1\nc,0,1")
    (tmp_path / "l.csv").write_text("file,label,site\nb,elm,Wood\na,ash,Fen")
    scores = read_scores(tmp_path / "s.csv", labels=tmp_path / "l.csv")
    assert own(scores) == {"site": ["Fen", "Wood", ""]}


def test_an_npz_may_hold_anything_beside_them():
    def read(**more):
        np.savez(file := io.BytesIO(), probs=np.eye(2), **more)
        return parse_scores(file.getvalue(), "s.npz")

    scores = read(site=["x", "y"], losses=[1, 2, 3], notes=np.array([{}, {}]), embeddings=np.eye(2))
    assert (own(scores), scores.has_features) == ({"site": ["x", "y"]}, True)
    assert read(features=np.ones((2, 3, 1, 1))).features.shape == (2, 3)
    for unusable in np.ones((3, 2)), np.ones((2, 2, 2)), np.full((2, 2), np.nan):
        scores = read(features=unusable)
        assert not scores.has_features
        assert any("embeddings are not used" in notice for notice in scores.notices)


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
@pytest.mark.parametrize("second", [[3, 0.5], None])
def test_an_embedding_may_be_a_list_in_each_row(tmp_path, ending, second):
    table = pd.DataFrame({"ash": [0.75, 0.5], "elm": [0.25, 0.5], "embedding": [[1, 2], second]})
    table.to_json(tmp_path / "s.jsonl", orient="records", lines=True)
    table.to_parquet(tmp_path / "s.parquet")
    scores = read_scores(tmp_path / f"s.{ending}")
    assert (scores.classes, scores.has_features) == (("ash", "elm"), bool(second))
    if second:
        assert scores.features.tolist() == [[1, 2], second]
    else:
        assert any("row 2" in notice for notice in scores.notices)


def test_a_tables_text_stays_text(tmp_path):
    table = pd.DataFrame({"a_b %": ["=1", "[x] \\input{y} & ε < 5"], "n": [0.123456, None]})
    for ending in "csv", "tex":
        write_table(table, tmp_path / f"t.{ending}")
    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()[1] == "'=1,0.123456"
    assert (tmp_path / "t.tex").read_text().splitlines()[2:6:3] == [
        r"a\_b \% & n \\",
        r"{[}x] \textbackslash input\{y\} \& $\varepsilon$ $<$ 5 &  \\",
    ]
