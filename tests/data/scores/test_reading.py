import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from media import npy, parse_scores, zipped

from shortlist.core import InputError

PROBS = [[0.25, 0.75], [0.5, 0.5], [0.875, 0.125]]
WIDE = b"id,ash,elm\nA,0.25,0.75\nB,0.5,0.5\nC,0.875,0.125\n"


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_excel_with_a_title_and_several_sheets():
    rows = [
        ["My scores"],
        [],
        [None, "id", "label", "ash", 7],
        [None, 1, 7, 0.25, "75%"],
        [None, 2, None, 1, 0],
    ]
    data = workbook(Blank=[], Scores=rows, Notes=[["a", "b"], [0.5, 0.5]])
    scores = parse_scores(data, "x.xlsx")
    assert (scores.classes, scores.ids, scores.labels.tolist()) == (
        ("ash", "7"),
        ("1", "2"),
        [1, -1],
    )
    assert scores.to_dense().tolist() == [[0.25, 0.75], [1, 0]]
    assert [notice[:7] for notice in scores.notices] == ["Read th", "Skipped"]
    assert parse_scores(data, "x.xlsx", sheet="Notes").classes == ("a", "b")
    with pytest.raises(InputError, match="Choose from Blank, Scores, Notes"):
        parse_scores(data, "x.xlsx", sheet="Other")


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_parquet_keeps_its_index_and_precision(dtype):
    frame = pd.DataFrame(PROBS, columns=["ash", "elm"], index=list("ABC"), dtype=dtype)
    frame["label"] = pd.array([1, None, 0], dtype="Int64")
    scores = parse_scores(frame.to_parquet(), "x.parquet")
    assert (scores.ids, scores.labels.tolist()) == (("A", "B", "C"), [1, -1, 0])
    assert scores.to_dense().tolist() == PROBS
    assert scores.precision == np.promote_types(dtype, "float32")


@pytest.mark.parametrize(
    "name", ["x.xlsx", "x.parquet", "x.npy", "x.npz", "x.json", "x.zip", "x.xls"]
)
@pytest.mark.parametrize(
    "data", [b"", b"\x93NUMPY\x01\x00\x04\x00{'a", b'{"results": [1]}', zipped({"a": b""})]
)
def test_a_file_that_is_not_what_its_name_says_gets_a_message(name, data):
    with pytest.raises(InputError, match=name):
        parse_scores(data, name)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("year", [1999, 2004, 2020]),
        ("fold", [0, 1, 1]),
        ("leaf area", [0.31, 0.12, 0.77]),
        ("altitude", [-3.5, 120.2, 88]),
        ("confidence", [0.75, 0.5, 0.875]),
        ("drift", [0.001, 0.004, 0.002]),
    ],
)
def test_an_extra_numeric_column_is_left_out_and_named(header, cells):
    frame = pd.DataFrame(PROBS, columns=["ash", "elm"]).assign(**{header: cells})
    scores = parse_scores(frame.to_csv(index=False).encode(), "x.csv")
    assert (scores.classes, scores.to_dense().tolist()) == (("ash", "elm"), PROBS)
    assert header in scores.notices[0]


def test_where_no_sum_can_tell_the_user_is_told_which_columns_are_classes():
    logits = parse_scores(
        b"ash,elm,plot,area\n1.5,-2.1,4,0.3\n0.2,0.1,7,0.9\n", "x.csv", values="logits"
    )
    assert logits.classes == ("ash", "elm", "area")
    assert "plot" in logits.notices[0]
    assert "Check that these are all classes: ash, elm, area" in logits.notices[1]
    votes = parse_scores(b"ash,elm,raters\n3,1,4\n2,6,8\n", "x.csv")
    assert votes.to_dense().tolist() == [[0.75, 0.25], [0.25, 0.75]]
    assert "Check that these are all classes: ash, elm." in votes.notices[1]


def test_the_user_can_correct_the_roles():
    data = b"who,guess,p,truth\nA,ash,0.5,ash\nA,elm,0.25,\nB,oak,0.75,elm\n"
    with pytest.raises(InputError, match="fewer than two hold scores"):
        parse_scores(data, "x.csv")
    scores = parse_scores(data, "x.csv", columns={"Who": "id", 1: "candidate", "p": "score"})
    assert scores.to_dense().tolist() == [[0.5, 0.25, 0], [0, 0, 0.75]]
    assert scores.labels.tolist() == [0, 1]


def test_a_class_may_have_a_name_that_usually_announces_a_role():
    scores = parse_scores(b"target,file,total,score\n0.4,0.3,0.2,0.1\n", "x.csv")
    assert scores.classes == ("target", "file", "total", "score")


def test_classes_with_one_name_stay_distinct():
    assert parse_scores(b"crane,crane\n0.25,0.75\n", "x.csv").classes == ("crane", "crane")
    lists = parse_scores(b"id,species,species_id,score\n1,Rosa,7,0.5\n1,Rosa,8,0.25\n", "x.csv")
    assert (lists.classes, lists.to_dense().tolist()) == (("Rosa", "Rosa"), [[0.5, 0.25]])


@pytest.mark.parametrize(
    "text",
    [
        "id,species,score,label\n1,Érable,0.5,Yew\n2,ash,0.333,NA\n1,ash,0.25,Yew\n",
        "Report\n\nScore (%);ID ;Species;rank;Label\n"
        "50;1;Érable;1;Yew\n25;1;ash;2;\n33,3;2;Ash ;1;\n",
    ],
)
def test_a_row_per_candidate(text):
    scores = parse_scores(text.encode(), "x.csv")
    assert (scores.classes, scores.ids) == (("ash", "Érable", "Yew"), ("1", "2"))
    assert scores.to_dense().tolist() == [[0.25, 0.5, 0], [0.333, 0, 0]]
    assert (scores.cut_short, scores.labels.tolist()) == (True, [2, -1])
    assert "in no candidate list" in scores.notices[-1]


def test_lists_that_name_every_class_are_a_plain_matrix():
    assert not parse_scores(b"id,class,prob\n1,a,0.5\n1,b,0.5\n", "x.csv").cut_short


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("y.npy", npy([1, -1, 0])),
        ("y.npy", npy([[1.0], [np.nan], [0.0]])),
        ("y.npy", npy(["elm", "", "ash"])),
        ("y.csv", b",Scan no.,label\n0,C,ash\n1,A,elm\n2,B,NA\n"),
        ("y.txt", b"elm\n-1\nash\n"),
        ("y.csv", b"Label\r\n1\r\n-1\r\n0\r\n"),
        ("y.csv", b"Checked by me\n\nSpecies;File name;Notes\nAsh;c;x\nELM;a;y\nelm;lost;z\n"),
        ("y.xlsx", workbook(One=[["id", "label"], ["C", "ash"], ["B", None], ["A", "elm"]])),
    ],
)
def test_labels_from_a_file_of_their_own(name, data):
    assert parse_scores(WIDE, "x.csv", labels=(name, data)).labels.tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"ash\nelm\n", "2 labels for 3 samples"),
        (b"id,label\nC,ash\nA,oak\n", "Row 2 has the label “oak”"),
        (b"id,label\nA,ash\nA,elm\n", "Row 2 gives “A” a second"),
        (b"id,label\nX,ash\nY,elm\n", "“X” is not among the scores’ ids"),
        (b"id,answer\nA,ash\n", "is called label"),
        (b"1\n2\n1\n", "count from 1"),
    ],
)
def test_a_bad_label_file_is_named_with_the_cause(data, message):
    with pytest.raises(InputError, match=f"^y.csv: .*{message}"):
        parse_scores(WIDE, "x.csv", labels=("y.csv", data))


def test_a_bare_array_takes_class_names_and_labels_from_1():
    scores = parse_scores(
        npy(np.float16(PROBS)),
        "x.npy",
        classes=("c.txt", "Acer rubrum L., 1753\nRosa × alba\n".encode()),
        labels=("y.npy", npy([2, 1, 2])),
        labels_from_1=True,
    )
    assert (scores.classes, scores.labels.tolist()) == (
        ("Acer rubrum L., 1753", "Rosa × alba"),
        [1, 0, 1],
    )


def test_percentages_are_not_renormalised():
    scores = parse_scores(npy([[33.3, 33.3, 33.3]]), "x.npy")
    assert scores.to_dense().tolist() == [[0.333] * 3]


def test_a_label_table_joined_by_position_says_so():
    scores = parse_scores(
        WIDE, "x.csv", labels=("y.csv", b"site,label\nKew,elm\nKew,ash\nKew,ash\n")
    )
    assert "row order" in scores.notices[0]


@pytest.mark.parametrize("text", ["id,name\n1,ash\n0,yew\n", ",label,class\n0,2,ash\n1,1,yew\n"])
def test_a_table_of_classes_goes_by_its_numbers(text):
    assert parse_scores(npy(PROBS), "x.npy", classes=("c.csv", text.encode())).classes == (
        "yew",
        "ash",
    )
