"""How long some sets are, and how often they miss."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shortlist.core.arrays import Bools, Floats
from shortlist.core.errors import InputError
from shortlist.core.scores import Scores
from shortlist.core.sets import Sets

Basis = Literal["held_out", "in_sample", "expected"]

_Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Evaluation:
    n: int
    n_labelled: int
    mean_size: float
    empty_rate: float
    error: float | None
    """The share of labelled samples whose label is outside the set."""
    error_interval: tuple[float, float] | None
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
    if scores.labels is not None:
        missed = ~sets.contains(scores.labels)[scores.labelled]
    return Evaluation(
        n=len(sets),
        n_labelled=len(missed),
        mean_size=float(sets.sizes.mean()),
        empty_rate=float((sets.sizes == 0).mean()),
        error=share(missed),
        error_interval=wilson_interval(missed),
        expected_error=mean_outside(sets.mass),
        basis=basis_of(scores, in_sample=sets.in_sample),
    )


def basis_of(scores: Scores, *, in_sample: bool) -> Basis:
    if scores.labels is None:
        return "expected"
    return "in_sample" if in_sample else "held_out"


def share(events: Bools) -> float | None:
    """The share that are true; None, not zero, where there is nothing to count."""
    return float(events.mean()) if len(events) else None


def mean_outside(mass: Floats) -> float:
    # Rounding can leave a full set's mass a little over 1.
    return max(0.0, 1 - float(mass.mean()))


def wilson_interval(events: Bools) -> tuple[float, float] | None:
    """Wilson's 95% interval for a rate. It stays sensible at 0 and with few samples.

    >>> [round(end, 4) for end in wilson_interval(np.zeros(10, bool))]
    [0.0, 0.2775]
    """
    n = len(events)
    if n == 0:
        return None
    count = int(events.sum())
    centre = (count + _Z_95**2 / 2) / (n + _Z_95**2)
    half = _Z_95 * math.sqrt(count * (n - count) / n + _Z_95**2 / 4) / (n + _Z_95**2)
    return (centre - half if count else 0.0), (centre + half if count < n else 1.0)
