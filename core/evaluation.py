"""How long some sets are, and how often they miss."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shortlist.core.arrays import Bools, Floats, Ints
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
    if scores is sets.scores:
        return evaluate_rows(sets, slice(None), in_sample=sets.in_sample)
    missed = np.empty(0, dtype=bool)
    if scores.labels is not None:
        missed = ~sets.contains(scores.labels)[scores.labelled]
    return _evaluation(sets.sizes, sets.mass, missed, basis_of(scores, in_sample=sets.in_sample))


def evaluate_rows(sets: Sets, rows: Ints | slice, *, in_sample: bool) -> Evaluation:
    """Some of the sets, against the labels of their own scores."""
    missed = sets.missed[rows][sets.scores.labelled[rows]]
    basis = basis_of(sets.scores, in_sample=in_sample)
    return _evaluation(sets.sizes[rows], sets.mass[rows], missed, basis)


def _evaluation(sizes: Ints, mass: Floats, missed: Bools, basis: Basis) -> Evaluation:
    return Evaluation(
        n=len(sizes),
        n_labelled=len(missed),
        mean_size=float(sizes.mean()),
        empty_rate=float((sizes == 0).mean()),
        empty_rate_interval=share_interval(sizes == 0),
        error=share(missed),
        error_interval=share_interval(missed),
        expected_error=mean_outside(mass),
        basis=basis,
    )


def basis_of(scores: Scores, *, in_sample: bool) -> Basis:
    if scores.labels is None:
        return "expected"
    return "in_sample" if in_sample else "held_out"


def mean_outside(mass: Floats) -> float:
    # Rounding can leave a full set's mass a little over 1.
    return max(0.0, 1 - float(mass.mean()))
