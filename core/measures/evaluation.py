"""How long some sets are, and how often they miss."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, cast

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.intervals import Interval, share, share_interval
from shortlist.core.results import Result
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores
from shortlist.core.sets import Sets

Basis = Literal["held_out", "in_sample", "expected"]


@dataclass(frozen=True, repr=False)
class Evaluation(Result):
    """How long some sets are and how often they miss, as `evaluate` returns it.

    Measured figures are None without labels. Each measured rate has a 95% interval beside it, under
    its own name with `_interval` added.

    Attributes:
        n: The number of samples.
        n_labelled: How many of them have a label.
        mean_size: The number of names per set, on average.
        empty_rate: The share of sets that are empty.
        error: The share of labelled samples whose label is outside the set.
        expected_error: The error there would be if the model's probabilities were true.
        basis: "held_out" if measured on samples that set no cut, "in_sample" if some did, and
            "expected" if there are no labels.

    Examples:
        >>> evaluate(TopK(1).fit().predict([[0.75, 0.25]] * 2), [0, 1])
        Evaluation(n=2, mean_size=1.0, error=0.5, expected_error=0.25, basis='held_out')
    """

    n: int
    n_labelled: int
    mean_size: float
    empty_rate: float
    empty_rate_interval: Interval | None
    error: float | None
    error_interval: Interval | None
    expected_error: float
    basis: Basis

    _headline = ("n", "mean_size", "error", "expected_error", "basis")
    _derived = ("coverage", "coverage_interval")

    @property
    def coverage(self) -> float | None:
        """The share of labelled samples whose label is in the set: 1 − `error`."""
        return None if self.error is None else 1 - self.error

    @property
    def coverage_interval(self) -> Interval | None:
        """The 95% interval of `coverage`."""
        return self.error_interval and (1 - self.error_interval[1], 1 - self.error_interval[0])


def evaluate(sets: Sets, scores: ScoresLike | None = None) -> Evaluation:
    """Measure how long some sets are, and how often they miss the right class.

    Args:
        sets: The sets.
        scores: The scores that the sets were predicted from, or just a label for each sample. By
            default, the labels that the sets already have.

    Returns:
        The figures, with `coverage` and `error` among them.

    Examples:
        >>> sets = TopK(1).fit().predict([[0.75, 0.25]] * 4)
        >>> evaluate(sets, [0, 0, 0, 1]).coverage
        0.75
    """
    if scores is None or (not isinstance(scores, Scores) and np.ndim(scores) == 1):
        sets = sets.with_labels(cast("Iterable[Any] | None", scores))
        scores = sets.scores
    scores = as_scores(scores, classes=sets.scores.classes)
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
