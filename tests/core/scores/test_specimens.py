import numpy as np
import pandas as pd
import pytest
from problems import problem, smooth

from shortlist.core import Scores
from shortlist.data import read_scores, write_scores
from shortlist.data.scores.score_files import read_stored

PROBS, LABELLED = problem(smooth, 0, 300, 5)
ROWS = np.arange(300)


def table(groups, labels=LABELLED.labels, header="group"):
    frame = pd.DataFrame(PROBS, columns=list("abcde")).assign(**{header: [f"g{n}" for n in groups]})
    return frame if labels is None else frame.assign(label=np.array(list("abcde"))[labels])


@pytest.mark.parametrize(
    ("frame", "are_specimens"),
    [
        (table(ROWS % 6), False),
        (table(ROWS % 6, None), False),
        (table(ROWS % 30), False),
        (table(ROWS % 2, ROWS % 2), False),
        (table(ROWS // 3, None), True),
        (table(ROWS // 10, ROWS // 10 % 5), True),
        (table(ROWS // 10, np.where(ROWS % 40, ROWS // 10 % 5, 0)), True),
    ],
)
def test_sites_are_not_taken_for_specimens(tmp_path, frame, are_specimens):
    frame.to_csv(tmp_path / "s.csv", index=False)
    for scores in read_scores(tmp_path / "s.csv"), Scores(frame):
        assert (scores.groups is not None) == are_specimens
        assert any("not taken for specimens" in each for each in scores.notices) != are_specimens


def test_what_is_called_a_specimen_or_was_stored_stays_one(tmp_path):
    table(ROWS % 6, header="specimen").to_csv(tmp_path / "named.csv", index=False)
    table(ROWS % 6).to_csv(tmp_path / "s.csv", index=False)
    write_scores(given := Scores(PROBS, groups=ROWS % 6), tmp_path / "s.npz")
    chosen = read_scores(tmp_path / "s.csv", columns={"group": "group"})
    for scores in (
        read_scores(tmp_path / "named.csv"),
        chosen,
        given,
        read_stored(tmp_path / "s.npz"),
    ):
        assert len(set(scores.groups)) == 6
    assert read_scores(tmp_path / "s.npz").groups is None
