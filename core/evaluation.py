"""How long some sets are, and how often they miss."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shortlist.core.arrays import Floats
from shortlist.core.errors import InputError
from shortlist.core.intervals import Interval, share, share_interval
from shortlist.core.scores import Scores
from shortlist.core.sets import Sets

Basis = Literal["held_out", "in_sample", "expected"]


@dataclass(frozen=True)
class Evaluation:
    n: int
    n_labelled: int
    mean_size: float
    empty_rate: float
    empty_rate_interval: Interval | None
    error: float | None
    """The share of labelled samples whose label is outside the set."""
    error_interval: Interval | None
    expected_error: float
    """The mean mass outside the set: the error there would be if the probabilities were true."""
    basis: Basis


def evaluate(sets: Sets, scores: Scores) -> Evaluation:
    """Measure sets against the labels of the scores that they were predicted from.

    >>> scores = Scores([[0.75, 0.25], [0.75, 0.25]], labels=[0, 1])
    >>> result = evaluate(Sets.from_sizes(scores, [1, 1]), scores)
    >>> result.error, result.expected_error
    (0.5, 0.25)
    """
    if (len(sets), sets.scores.classes) != (len(scores), scores.classes):
        raise InputError(
            f"These sets are for {len(sets)} samples of {sets.scores.n_classes} classes, and the "
            f"scores for {len(scores)} of {scores.n_classes}, or for other classes. Evaluate sets "
            "on the scores that they were predicted from."
        )
    missed = np.empty(0, dtype=bool)
    if scores is sets.scores:
        missed = sets.missed[scores.labelled]
    elif scores.labels is not None:
        missed = ~sets.contains(scores.labels)[scores.labelled]
    return Evaluation(
        n=len(sets),
        n_labelled=len(missed),
        mean_size=float(sets.sizes.mean()),
        empty_rate=float((sets.sizes == 0).mean()),
        empty_rate_interval=share_interval(sets.sizes == 0),
        error=share(missed),
        error_interval=share_interval(missed),
        expected_error=mean_outside(sets.mass),
        basis=basis_of(scores, in_sample=sets.in_sample),
    )


def basis_of(scores: Scores, *, in_sample: bool) -> Basis:
    if scores.labels is None:
        return "expected"
    return "in_sample" if in_sample else "held_out"


def mean_outside(mass: Floats) -> float:
    # Rounding can leave a full set's mass a little over 1.
    return max(0.0, 1 - float(mass.mean()))
