"""The class is the classifier: its votes on a few digits, beside the model's scores for them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shortlist.charts import style
from shortlist.charts.lists.overlap import ordered_probabilities
from shortlist.charts.teaching import lessons as charts
from shortlist.charts.teaching.lesson_html import lists_html
from shortlist.core import AverageK, Gain, Overlap, Scores, adaptive_gain, overlap
from shortlist.data.dataset import Dataset
from shortlist.workflows.lessons.lesson import Scene
from shortlist.workflows.wording.formatting import counted, percent

ID, TITLE = "class", "The class is the classifier"
QUESTION = "Would our own lists gain from varying in length?"
TASK = "For each picture, pick every digit that it could be. Your vote is shared among your picks."
SOURCE = (
    "Real handwriting (UCI digits; Alpaydin and Kaynak). The model learnt from 80 other digits."
)
K = 2
# Places among the digits, from the model's least sure to its surest. Adapting needs easy ones too.
_PLACES = (0, 0.6, 0.003, 0.01, 0.9, 0.02)
N_PICTURES = len(_PLACES)

Ballots = Sequence[Sequence[Sequence[int]]]
"""For each picture, each student's picks."""


@dataclass(frozen=True, eq=False)
class Study:
    rows: list[int]
    """Of the pictures that got a vote."""
    votes: Scores
    model: Scores
    gain: Gain
    model_gain: Gain
    overlap: Overlap


def rows_of(digits: Dataset) -> list[int]:
    by_doubt = np.argsort(digits.scores.ordered(1), kind="stable")
    return [int(by_doubt[int(place * len(by_doubt))]) for place in _PLACES]


def study(digits: Dataset, ballots: Ballots) -> Study | None:
    """None until somebody has voted."""
    shares = np.zeros((N_PICTURES, digits.scores.n_classes))
    for picture, cast in enumerate(ballots):
        for picks in cast:
            shares[picture, list(picks)] += 1 / len(picks) / len(cast)
    if not (voted := shares.any(axis=1)).any():
        return None
    rows = np.array(rows_of(digits))[voted].tolist()
    votes, model = Scores(shares[voted]), Scores(digits.scores.take(rows).to_dense())
    gains = adaptive_gain(votes, K), adaptive_gain(model, K)
    return Study(rows, votes, model, *gains, overlap(votes, K))


def _lists(scores: Scores) -> list[dict[str, float]]:
    """A tie is not broken, or one name of four that had equal votes would seem to be the choice."""
    sets, lists = AverageK(K).fit(scores).predict(scores).keep_top(), []
    for columns, shares in zip(sets, scores.to_dense(), strict=True):
        least = shares[columns][shares[columns] > 0].min() * (1 - 1e-6)
        falling = np.argsort(-shares, kind="stable")
        lists.append({str(at): float(shares[at]) for at in falling if shares[at] >= least})
    return lists


def scene(digits: Dataset, found: Study) -> Scene:
    gain = found.gain
    lists = zip(found.rows, _lists(found.votes), _lists(found.model), strict=True)
    labels = np.asarray(digits.scores.labels)
    bars = [
        ("Top-2 leaves out", gain.expected_top_k_error, style.ORANGE),
        ("Average-2 leaves out", gain.expected_average_k_error, style.BLUE),
        ("The class’s gain", gain.expected_gain, style.GREEN),
        ("The model’s gain", found.model_gain.expected_gain, style.GREY),
    ]
    conclusion = (
        "No picture’s third name has more votes than another’s second. With no overlap, lists that "
        "vary gain nothing on the class’s votes."
    )
    if found.overlap.exists:
        conclusion = (
            f"One picture’s third name has {percent(found.overlap.high, 0)} of its votes, and "
            f"another’s second only {percent(found.overlap.low, 0)}. With that overlap, lists that "
            f"vary hold {100 * gain.expected_gain:.1f} points more of the class’s votes."
        )
    return Scene(
        conclusion,
        int(found.overlap.exists),
        (
            ordered_probabilities(found.votes, found.overlap),
            charts.bars(bars, "Share of the votes", ".1%", 0.2),
        ),
        html=lists_html(
            [
                (digits.pictures.get(row) or b"", str(labels[row]), ours, its)
                for row, ours, its in lists
            ]
        ),
        caption=f"Both sides’ lists hold up to {counted(K, 'name')} on average, and any that tie.",
    )
