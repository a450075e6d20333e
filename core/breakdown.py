"""Error by class and by set size: where an average hides a broken promise."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.arrays import Ints
from shortlist.core.intervals import Interval, wilson
from shortlist.core.sets import Sets

_SINGLE_SIZES = 10


@dataclass(frozen=True)
class Group:
    """Figures are None, never zero, for a group with no labelled sample."""

    name: str
    n_labelled: int
    error: float | None
    error_interval: Interval | None
    mean_size: float | None


def by_class(sets: Sets) -> list[Group]:
    """One group per class, in column order, of the samples that have it as their label."""
    labels = sets.scores.labels
    return _groups(
        sets, np.zeros(len(sets), int) if labels is None else labels, sets.scores.classes
    )


def by_size(sets: Sets) -> list[Group]:
    """One group per band of `size_bands`."""
    return _groups(sets, *size_bands(sets.sizes))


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


def _groups(sets: Sets, group_of: Ints, names: tuple[str, ...]) -> list[Group]:
    labelled = sets.scores.labelled
    counts, misses, sizes = (
        np.bincount(group_of[labelled], values[labelled], len(names)).astype(int).tolist()
        for values in (labelled, sets.missed, sets.sizes)
    )
    return [
        Group(name, n, missed / n if n else None, wilson(missed, n), size / n if n else None)
        for name, n, missed, size in zip(names, counts, misses, sizes, strict=True)
    ]
