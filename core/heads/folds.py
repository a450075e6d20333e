"""Cross-validation folds that never part a specimen's photos, or copies of one file."""

from collections.abc import Iterable, Sequence

import numpy as np

from shortlist.core.numerics.arrays import Ints


def linked(*keys: Sequence[str], pairs: Iterable[tuple[int, int]] = ()) -> Ints:
    """A number for each row, shared by rows that a chain of equal keys or `pairs` joins.

    An empty key joins nothing.

    >>> linked(["tree 1", "tree 1", "", ""], ["a.jpg", "b.jpg", "b.jpg", "c.jpg"])
    array([0, 0, 0, 1])
    """
    from scipy.cluster.hierarchy import DisjointSet

    rows = range(len(keys[0]))
    joined = DisjointSet(rows)
    for column in keys:
        first: dict[str, int] = {}
        for row, key in enumerate(column):
            if key:
                joined.merge(first.setdefault(key, row), row)
    for pair in pairs:
        joined.merge(*pair)
    numbers: dict[int, int] = {}
    return np.array([numbers.setdefault(joined[row], len(numbers)) for row in rows])


def assign_folds(labels: Ints, units: Ints, n_folds: int, seed: int = 0) -> Ints:
    """Each row's fold. A class's units are dealt in turn, so that two never share one needlessly.

    >>> assign_folds(labels=np.array([0, 0, 0, 1]), units=np.array([0, 0, 1, 2]), n_folds=5)
    array([1, 1, 0, 2])
    """
    _, first_rows, unit_of = np.unique(units, return_index=True, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(first_rows))
    dealt = np.empty(len(first_rows), dtype=np.intp)
    dealt[np.lexsort((shuffled, labels[first_rows]))] = np.arange(len(first_rows)) % n_folds
    folds: Ints = dealt[unit_of]
    return folds
