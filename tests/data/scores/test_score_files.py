import csv
import io

import numpy as np
import pytest
from media import parse_scores
from problems import problem, smooth

from shortlist.core import InputError, Scores, Threshold
from shortlist.data import read_scores, write_scores
from shortlist.data.set_files import sets_csv

CLEAN = "id,label,Érable,NA\n007,NA,0.25,0.75\nb,,1,0\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Herbarium scores\nExported:,2026\n\n" + CLEAN,
        "id,label,Érable,NA,\n007,NA,0.25,0.75,seen\nb,-1,1,0,twice\n",
        '"label"\t"Érable"\t"NA"\n"007"\t"NA"\t0.25\t0.75\n"b"\t-1\t1\t0\n',
        "id,label,Érable,NA\n007,NA,0.25,0.75,\nb,,1,0,\n",
        "id,label,true_label,Érable,NA\n007,Érable,NA,0.25,0.75\nb,Érable,,1,0\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r"),
        "File name;True label;Érable;NA\n007;na;25 %;75,0%\nb;;100%;0%\n",
        "id,label,Érable,NA\n007,NA,25.0,75.0\nb,,100,0\n",
        "id,label,Érable,NA,Remarks\n007,NA,0.25,0.75,seen twice\nb,,1,0,\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        "\n ID , Label ,Érable, NA,\n 007, NA, 0.25, 0.75,\n,,,,\n\nb,,1,0,\n",
        "Érable,label,NA,id\n0.25,1,0.75,007\n1,-1,0,b",
        ",label,Érable,NA\n007,NA,0.25,0.75\nb,,1,0\n",
        ",id,label,Érable,NA\n0,007,NA,0.25,0.75\n1,b,,1,0\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    scores = parse_scores(text.encode(), "scores.CSV")
    assert (scores.classes, scores.ids) == (("Érable", "NA"), ("007", "b"))
    assert scores.labels.tolist() == [1, -1]
    assert scores.to_dense().tolist() == [[0.25, 0.75], [1, 0]]


def test_logits_are_stated_and_never_guessed():
    data = b"a,b\n2,-1\n"
    with pytest.raises(InputError, match="logits"):
        parse_scores(data, "x.csv")
    assert parse_scores(data, "x.csv", values="logits").ordered(1) == pytest.approx(0.952574)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n0.5,\n0.5,0.5\n", "Row 1, column “b” is empty"),
        (b"a,b\n0.5,0.5\n0.5,#DIV/0!\n", "Row 2, column “b” holds “#DIV/0!”"),
        (b"a,b\n0.5,0.5\nNaN,0.5\n", "Row 2, column “a” holds “NaN”"),
        (b"a,b\n0.5,0.5\n-0.1,1.1\n", "Row 2, class “a” holds -0.1"),
        (b"a,b,c\n0.5,0.2,Kew\n", "sums to 0.7.*no scores: c"),
        (b"a,b\n" + b"0.5,0.5\n" * 99 + b"0.2,0.3,0.5\n", "line 101"),
        (b"0.5,0.5\n0.2,0.8\n", "Add a row of class names"),
        (b"id,a,b\nx,1,2\nTotal,1,2\n", "looks like totals"),
        (b"a,,b\n0.5,0.25,0.25\n", "Column 2 holds scores but has no name"),
        (b"a,b\n3,4\n0,0\n", "Row 2 has no votes"),
        (b"species,score\na,0.5\nb,0.2\n", "no column is its “id”"),
        (b"id,species,score\n1,a,0.5\n1,a,0.2\n", "Row 2 lists “a” a second time"),
        (b"id,species,score\n1,a,0.5\n1,b,-0.2\n", "Row 2, column “score” holds -0.2"),
        (b"id,species,score\n1,a,0.5\n,b,0.2\n", "Row 2, column “id” is empty"),
        (b"id,species,score\n1,a,50\n1,b,20\n", "If the scores are percentages, say so"),
        (b"id,species,score,label\n1,a,0.5,a\n1,b,0.2,b\n", "Row 2 gives “1” the label “b”"),
        (b"label,a,b\nc,0.5,0.5\n", "Row 1 has the label “c”"),
    ],
)
def test_a_bad_table_names_the_file_and_the_cause(data, message):
    with pytest.raises(InputError, match=f"^bad.csv: .*{message}"):
        parse_scores(data, "bad.csv")


def test_bytes_that_are_no_text_are_refused_with_the_remedy():
    with pytest.raises(InputError, match="CSV UTF-8"):
        parse_scores(bytes(range(256)) * 3, "x.csv")


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"classes": ["a", "b", "b"], "labels": [2, None, 0, 1], "groups": list("xxyy")},
        {"classes": ["2", "0", "1"], "labels": ["2", "0", "", "1"]},
        {"ids": list("wxyz"), "draw_keys": list("abcd")},
    ],
)
@pytest.mark.parametrize("key", ["probs", "logits"])
@pytest.mark.parametrize("members", [False, True])
def test_an_npz_comes_back_unchanged(tmp_path, arguments, key, members):
    probs = problem(smooth, 0, 8, 3)[0].astype(np.float32)
    scores = Scores(**{key: probs.reshape(2, 4, 3) if members else probs[:4]}, **arguments)
    write_scores(scores, tmp_path / "x.npz")
    restored = read_scores(tmp_path / "x.npz")
    assert restored.digest == scores.digest
    assert (restored.draws() == scores.draws()).all()


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a pickle was run",)


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "x.npz", probs=np.eye(2), classes=np.array([Trap(), Trap()]))
    with pytest.raises(InputError, match="“classes” holds Python objects"):
        read_scores(tmp_path / "x.npz")


def test_a_bad_npz_names_the_cause(tmp_path):
    np.savez(tmp_path / "keys.npz", scores=np.eye(2), others=np.eye(2))
    (tmp_path / "cut.npz").write_bytes((tmp_path / "keys.npz").read_bytes()[:60])
    (tmp_path / "x.pkl").touch()
    messages = {
        "keys.npz": "only: scores, others",
        "cut.npz": "damaged",
        "none.npz": "no file at",
        "x.pkl": "pickle.*numpy.savez",
    }
    for name, message in messages.items():
        with pytest.raises(InputError, match=message):
            read_scores(tmp_path / name)


def test_exported_sets_keep_names_as_text():
    scores = Scores(
        [[0.625, 0.375, 0], [0, 0, 1]],
        classes=["=SUM(A1)", "Rosa × alba", 'a,"b"'],
        labels=[0, None],
        ids=["@x", "2"],
    )
    text = sets_csv(Threshold(0.1).fit().predict(scores), np.array([True, False]))
    assert list(csv.reader(io.StringIO(text))) == [
        ["id", "rejected", "size", "mass", "set", "probabilities", "label", "covered"],
        ["'@x", "true", "2", "1", "'=SUM(A1); Rosa × alba", "0.625; 0.375", "'=SUM(A1)", "true"],
        ["2", "false", "1", "1", 'a,"b"', "1", "", ""],
    ]
