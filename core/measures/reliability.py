"""How well probabilities match the labels."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.intervals import Interval, wilson
from shortlist.core.results import Result, Results
from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.core.steps.scaling import LEAST_PROBABILITY

if TYPE_CHECKING:
    import pandas as pd

_BINS = 15


@dataclass(frozen=True, repr=False)
class ReliabilityBin(Result):
    n: int
    confidence: float
    """The mean of p(1)."""
    accuracy: float
    accuracy_interval: Interval | None

    _headline = ("n", "confidence", "accuracy")


@dataclass(frozen=True, repr=False)
class Reliability(Result):
    """How well probabilities match the labels, as `reliability` returns it. Lower is better.

    Attributes:
        n_labelled: The number of labelled samples.
        log_loss: The mean of −log of the label's probability.
        brier: The mean squared distance between the probabilities and the label.
        ece: The mean gap between the best name's probability and how often it is right, over 15
            equal bins.
        bins: The bins that hold a sample, each with `n`, `confidence` and `accuracy`.

    Examples:
        >>> reliability(Scores([[0.75, 0.25]] * 2, labels=[0, 1]))
        Reliability(n_labelled=2, ece=0.25, log_loss=0.837, brier=0.625)
    """

    n_labelled: int
    log_loss: float
    brier: float
    ece: float
    bins: tuple[ReliabilityBin, ...]

    _headline = ("n_labelled", "ece", "log_loss", "brier")

    def to_frame(self) -> "pd.DataFrame":
        """A pandas table with a row for each bin of the reliability diagram."""
        return Results(self.bins).to_frame()


def reliability(scores: ScoresLike) -> Reliability:
    """Check whether a name that is given 80% is right 80% of the time.

    Args:
        scores: Scores with labels, or a table with a `label` column.

    Returns:
        Three measures of calibration, and the bins of the reliability diagram.

    Examples:
        >>> result = reliability(Scores([[0.75, 0.25]] * 2, labels=[0, 1]))
        >>> result.brier, result.ece
        (0.625, 0.25)
    """
    scores = as_scores(scores)
    if scores.labels is None:
        raise InputError("Calibration is measured against labels, and there are none. Add labels.")
    scores = scores.labelled_part
    confidence, right = scores.ordered(1), scores.label_rank == 1
    bin_of = np.clip(np.ceil(confidence * _BINS), 1, _BINS)
    bins = []
    for number in np.unique(bin_of):
        inside = bin_of == number
        n, count = int(inside.sum()), int(right[inside].sum())
        bins.append(
            ReliabilityBin(n, float(confidence[inside].mean()), count / n, wilson(count, n))
        )
    squares = float(scores.per_row(lambda rows: np.vecdot(rows, rows)).sum(dtype=np.float64))
    return Reliability(
        n_labelled=len(scores),
        log_loss=float(-np.log(np.maximum(scores.label_prob, LEAST_PROBABILITY)).mean()),
        brier=squares / len(scores) + 1 - 2 * float(scores.label_prob.mean()),
        ece=sum(b.n * abs(b.accuracy - b.confidence) for b in bins) / len(scores),
        bins=tuple(bins),
    )
