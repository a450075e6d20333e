"""How well probabilities match the labels."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.intervals import Interval, wilson
from shortlist.core.scaling import LEAST_PROBABILITY
from shortlist.core.scores import Scores

_BINS = 15


@dataclass(frozen=True)
class ReliabilityBin:
    n: int
    confidence: float
    """The mean of p(1)."""
    accuracy: float
    accuracy_interval: Interval | None


@dataclass(frozen=True)
class Reliability:
    n_labelled: int
    log_loss: float
    brier: float
    """The mean of Σ(1[y = c] − p_c)²."""
    ece: float
    """The mean gap between confidence and accuracy, over 15 equal bins of p(1)."""
    bins: tuple[ReliabilityBin, ...]
    """Those that hold a sample."""


def reliability(scores: Scores) -> Reliability:
    """Log loss, Brier score, ECE and the reliability diagram, on the labelled rows.

    >>> result = reliability(Scores([[0.75, 0.25]] * 2, labels=[0, 1]))
    >>> result.brier, result.ece
    (0.625, 0.25)
    """
    if scores.labels is None:
        raise InputError("Calibration is measured against labels, and there are none. Add labels.")
    scores = scores.take(scores.labelled)
    confidence, right = scores.ordered(1), scores.label_rank == 1
    bin_of = np.clip(np.ceil(confidence * _BINS), 1, _BINS)
    bins = []
    for number in np.unique(bin_of):
        inside = bin_of == number
        n, count = int(inside.sum()), int(right[inside].sum())
        bins.append(
            ReliabilityBin(n, float(confidence[inside].mean()), count / n, wilson(count, n))
        )
    squares = sum(float(np.square(block, dtype=np.float64).sum()) for block in scores.blocks())
    return Reliability(
        n_labelled=len(scores),
        log_loss=float(-np.log(np.maximum(scores.label_prob, LEAST_PROBABILITY)).mean()),
        brier=squares / len(scores) + 1 - 2 * float(scores.label_prob.mean()),
        ece=sum(b.n * abs(b.accuracy - b.confidence) for b in bins) / len(scores),
        bins=tuple(bins),
    )
