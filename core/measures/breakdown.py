"""Error by class, by how common it is and by set size: where an average hides a broken promise."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from shortlist.core.field.shift import columns_in
from shortlist.core.numerics.arrays import Ints
from shortlist.core.numerics.intervals import Interval, wilson
from shortlist.core.results import Result, Results
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets

_SINGLE_SIZES = 10
FREQUENCIES = ("common", "middling", "rare")


@dataclass(frozen=True, repr=False)
class Group(Result):
    """The figures for some of the samples, as `by_class`, `by_frequency` and `by_size` give them.

    They are None, never zero, for a group with no labelled sample.

    Attributes:
        name: The class, how common the classes are, or the list lengths.
        n_labelled: The number of labelled samples in the group.
        error: The share of them that were missed.
        error_interval: Its 95% interval.
        mean_size: Their number of names per set, on average.

    Examples:
        >>> by_class(TopK(1).fit().predict([[0.75, 0.25]] * 2), [0, 1])[1]
        Group(name='1', n_labelled=1, error=1.0, mean_size=1.0)
    """

    name: str
    n_labelled: int
    error: float | None
    error_interval: Interval | None
    mean_size: float | None

    _headline = ("name", "n_labelled", "error", "mean_size")


def by_class(sets: Sets, labels: Iterable[Any] | None = None) -> Results[Group]:
    """Measure the sets for each class on its own. A good average can hide a class that fails.

    Args:
        sets: The sets.
        labels: A class name or column number for each sample, if the scores have no labels of their
            own.

    Returns:
        A list with a `Group` for each class, in column order. It also has `to_frame()`.

    Examples:
        >>> sets = TopK(1).fit().predict([[0.75, 0.25]] * 2)
        >>> by_class(sets, [0, 1]).to_frame()[["name", "error"]]
          name  error
        0    0    0.0
        1    1    1.0
    """
    sets = sets.with_labels(labels)
    known, classes = sets.scores.labels, sets.scores.classes
    return _groups(sets, np.zeros(len(sets), int) if known is None else known, classes)


def by_value(sets: Sets, column: str, labels: Iterable[Any] | None = None) -> Results[Group]:
    """Measure the sets for each value of one of your own columns, such as each site.

    Args:
        sets: The sets.
        column: Its name. A column of many numbers is cut into four bands.
        labels: A class name or column number for each sample, if the scores have no labels of their
            own.

    Returns:
        A list with a `Group` for each value. It also has `to_frame()`.

    Examples:
        >>> scores = Scores([[0.75, 0.25]] * 2, labels=[0, 1], columns={"site": ["fen", "wood"]})
        >>> [(it.name, it.error) for it in by_value(TopK(1).fit().predict(scores), "site")]
        [('fen', 0.0), ('wood', 1.0)]
    """
    return _groups(sets.with_labels(labels), *sets.scores.column(column).groups)


def by_frequency(
    sets: Sets, labels: Iterable[Any] | None = None, *, calibration: Scores | None = None
) -> Results[Group]:
    """Measure the sets for the commonest third of the classes, the middle third and the rarest.

    Args:
        sets: The sets.
        labels: A class name or column number for each sample, if the scores have no labels of their
            own.
        calibration: The scores whose labels say how common each class is. By default, the sets'.

    Returns:
        A list with a `Group` for "common", "middling" and "rare". It also has `to_frame()`.

    Examples:
        >>> sets = TopK(1).fit().predict([[0.5, 0.3, 0.2]] * 6)
        >>> [(group.name, group.error) for group in by_frequency(sets, [0, 0, 0, 1, 1, 2])]
        [('common', 0.0), ('middling', 1.0), ('rare', 1.0)]
    """
    scores = (sets := sets.with_labels(labels)).scores
    if scores.labels is None:
        return _groups(sets, np.zeros(len(sets), int), FREQUENCIES)
    return _groups(sets, frequency_bands(scores, calibration)[scores.labels], FREQUENCIES)


def frequency_bands(scores: Scores, calibration: Scores | None) -> Ints:
    """Each class's place in `FREQUENCIES`; −1 for one that is no sample's label."""
    own = known = scores.label_counts
    if calibration is not None:
        known = np.append(calibration.label_counts, 0)[columns_in(calibration, scores)]
    present = np.flatnonzero(own + known)
    bands = np.full(scores.n_classes, -1)
    commonest_first = present[np.lexsort((-own[present], -known[present]))]
    bands[commonest_first] = (np.arange(len(present)) + 0.5) * len(FREQUENCIES) // len(present)
    return bands


def by_size(sets: Sets, labels: Iterable[Any] | None = None) -> Results[Group]:
    """Measure short and long sets apart, to see whether either kind misses too often.

    Args:
        sets: The sets.
        labels: A class name or column number for each sample, if the scores have no labels of their
            own.

    Returns:
        A list with a `Group` for each length up to ten, and then for bands that double in width. It
        also has `to_frame()`.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> sets = Threshold(0.3).fit().predict(scores)
        >>> [(group.name, group.error) for group in by_size(sets)]
        [('1', 0.5), ('2', 0.0)]
    """
    return _groups(sets.with_labels(labels), *size_bands(sets.sizes))


def size_bands(sizes: Ints) -> tuple[Ints, tuple[str, ...]]:
    """Each size's band, and the bands' names: one per size up to ten, then doubling in width.

    >>> bands, names = size_bands(np.array([2, 15, 30]))
    >>> [names[band] for band in bands]
    ['2', '11–20', '21–40']
    """
    edges = list(range(min(1, int(sizes.min())), _SINGLE_SIZES + 2))
    while edges[-1] <= sizes.max():
        edges.append(2 * edges[-1] - 1)
    bands = np.searchsorted(edges, sizes, side="right") - 1
    ends = [(edges[band], edges[band + 1] - 1) for band in range(bands.max() + 1)]
    return bands, tuple(str(low) if low == high else f"{low}–{high}" for low, high in ends)


def _groups(sets: Sets, group_of: Ints, names: tuple[str, ...]) -> Results[Group]:
    labelled = sets.scores.labelled
    counts, misses, sizes = (
        np.bincount(group_of[labelled], values[labelled], len(names)).astype(int).tolist()
        for values in (labelled, sets.missed, sets.sizes)
    )
    return Results(
        Group(name, n, missed / n if n else None, wilson(missed, n), size / n if n else None)
        for name, n, missed, size in zip(names, counts, misses, sizes, strict=True)
    )
