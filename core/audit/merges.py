"""Which classes to merge: chosen on one half of the samples, and measured on the other."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.measures.evaluation import Basis
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.intervals import Interval, wilson
from shortlist.core.results import Result, Results
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores

_RIVALS_COUNTED = 10


@dataclass(frozen=True, repr=False)
class Merge(Result):
    """One suggested merge of classes, as `suggest_merges` returns it.

    Attributes:
        columns: The columns of the whole group that this step makes.
        classes: Their names.
        error_removed: The further share of samples whose best name becomes right.
        error_removed_interval: Its 95% interval.
        beyond_chance: The share of those errors that groups of this size would not have had by
            chance.
        basis: "held_out" if measured on samples that set no cut, "in_sample" if some did, and
            "expected" if there are no labels.
        error_unmerged: The error before any merge, on the samples that this one was measured on.

    Examples:
        >>> probs, labels = [[0.6, 0.1, 0.3]] * 20, [0, 2] * 10
        >>> scores = Scores(probs, classes=["ash", "elm", "oak"], labels=labels)
        >>> suggest_merges(scores)[0].classes
        ('ash', 'oak')
    """

    columns: tuple[int, ...]
    classes: tuple[str, ...]
    error_removed: float
    error_removed_interval: Interval | None
    beyond_chance: float | None
    basis: Basis
    error_unmerged: float

    _headline = ("classes", "error_removed", "basis")


@dataclass(frozen=True, eq=False)
class _Errors:
    """Weighted pairs of a true class and the best name that was given in its place."""

    true: Ints
    given: Ints
    weights: Floats
    class_sizes: Floats

    @staticmethod
    def of(scores: Scores, rows: Bools) -> "_Errors":
        """Without labels, the errors that the model expects."""
        part, width = scores.take(rows), scores.n_classes
        columns, probs = part.top(1 if scores.labels is not None else _RIVALS_COUNTED)
        if part.labels is not None:
            columns, probs = np.column_stack([columns, part.labels]), np.ones((len(part), 2))
            sizes = np.bincount(part.labels, minlength=width).astype(float)
        else:
            sizes = np.bincount(columns[columns >= 0], probs[columns >= 0], width)
        given = np.broadcast_to(columns[:, :1], columns.shape)
        wrong = (columns != given) & (columns >= 0) & (given >= 0) & (probs > 0)
        return _Errors(columns[wrong], given[wrong], probs[wrong], sizes)

    def between(self, first: Bools, second: Bools) -> tuple[float, float]:
        """The errors between two groups; and as many if errors fell on classes by their size."""
        crossing = (first[self.true] & second[self.given]) | (second[self.true] & first[self.given])
        others = np.maximum(self.class_sizes.sum() - self.class_sizes[self.true], 1e-12)
        target = first[self.true] * self.class_sizes[second].sum()
        target = target + second[self.true] * self.class_sizes[first].sum()
        return float(self.weights[crossing].sum()), float((self.weights * target / others).sum())


def suggest_merges(
    scores: ScoresLike, steps: int = 10, order: Sequence[int] | None = None
) -> Results[Merge]:
    """Find the classes that are confused so often that merging them would help.

    Each step joins the two groups with the most errors between them. It is chosen on one half of
    the samples, and measured on the other.

    Args:
        scores: The scores, or an array or table of probabilities.
        steps: The most merges to suggest.
        order: Every column in order, if only neighbours may be merged, as growth stages may.

    Returns:
        A list with a `Merge` for each step. It also has `to_frame()`.

    Examples:
        >>> probs, labels = [[0.6, 0.1, 0.3]] * 20, [0, 2] * 10
        >>> [merge.columns for merge in suggest_merges(Scores(probs, labels=labels))]
        [(0, 2)]
    """
    scores = as_scores(scores)
    width = scores.n_classes
    if order is not None and sorted(order) != list(range(width)):
        raise InputError(f"The order must name each of the {width:,} classes once.")
    choosing, measuring, basis = _halves(scores)
    chosen_on, measured_on = _Errors.of(scores, choosing), _Errors.of(scores, measuring)
    # Groups are numbered along the order with no gaps, so neighbours differ by one.
    group = np.arange(width) if order is None else np.argsort(order)
    merges = Results[Merge]()
    for _ in range(min(steps, width - 2)):
        low, high = np.sort([group[chosen_on.true], group[chosen_on.given]], axis=0)
        open_pairs = high > low if order is None else high == low + 1
        if not open_pairs.any():
            break
        pairs, pair_of = np.unique_inverse((low * width + high)[open_pairs])
        best = pairs[np.bincount(pair_of, chosen_on.weights[open_pairs]).argmax()]
        first, second = divmod(int(best), width)
        errors, by_chance = measured_on.between(group == first, group == second)
        group = np.where(group == second, first, group - (group > second))
        columns = tuple(c for c in (order or range(width)) if group[c] == first)
        n = int(measuring.sum())
        merges.append(
            Merge(
                columns,
                tuple(scores.classes[column] for column in columns),
                errors / n,
                None if basis == "expected" else wilson(round(errors), n),
                max(0, 1 - by_chance / errors) if errors else None,
                basis,
                float(measured_on.weights.sum()) / n,
            )
        )
    return merges


def _halves(scores: Scores) -> tuple[Bools, Bools, Basis]:
    if scores.labels is None:
        return np.ones(len(scores), bool), np.ones(len(scores), bool), "expected"
    with suppress(InputError):  # One specimen cannot be split.
        first = scores.split_mask(0.5, seed=0)
        if scores.labelled[first].any() and scores.labelled[~first].any():
            return first & scores.labelled, ~first & scores.labelled, "held_out"
    return scores.labelled, scores.labelled, "in_sample"
