"""Private storage for candidate lists, which name only a few of the classes."""

from functools import cached_property
from typing import Any

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints


class SparseStorage:
    """Each row's listed entries, best first, laid end to end.

    An unlisted class counts as probability zero, but has no rank: its true place is unknown.
    """

    def __init__(self, shape: tuple[int, int], rows: Ints, columns: Ints, probs: Floats) -> None:
        order = np.lexsort((columns, -probs, rows))
        order = order[probs[order] > 0]
        self._shape = shape
        self.lengths = np.bincount(rows[order], minlength=shape[0])
        self._starts = self.lengths.cumsum() - self.lengths
        # One spare entry at the end stands for whatever is not listed.
        self._columns = np.append(columns[order], -1)
        self._probs = np.append(probs[order], probs.dtype.type(0))

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    @property
    def precision(self) -> np.dtype[Any]:
        return self._probs.dtype

    @cached_property
    def depth(self) -> int:
        return int(self.lengths.max())

    @cached_property
    def _running(self) -> Floats:
        running = self._probs.astype(np.float64)
        rows = np.arange(self._shape[0])
        for rank in range(1, self.depth):
            rows = rows[self.lengths[rows] > rank]
            running[self._starts[rows] + rank] += running[self._starts[rows] + rank - 1]
        return running

    def _at(self, rows: Ints, ranks: Ints) -> Ints:
        listed = (ranks >= 0) & (ranks < self.lengths[rows])
        return np.where(listed, self._starts[rows] + ranks, -1)

    def listed(self, rows: Ints, max_rank: int | None = None) -> tuple[Ints, Ints, Floats]:
        """For each listed entry: its row's position in `rows`, its column and its probability."""
        lengths = np.minimum(self.lengths[rows], max_rank or self.depth)
        owner = np.repeat(np.arange(len(rows)), lengths)
        at = np.arange(len(owner)) + (self._starts[rows] - lengths.cumsum() + lengths)[owner]
        return owner, self._columns[at], self._probs[at]

    def dense(self, rows: Ints) -> Floats:
        matrix = np.zeros((len(rows), self._shape[1]), self.precision)
        owner, columns, probs = self.listed(rows)
        matrix[owner, columns] = probs
        return matrix

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        return self.ranked(rows, self.ranks(rows, columns))

    def ranks(self, rows: Ints, columns: Ints) -> Ints:
        ranks = np.full(len(rows), self._shape[1])
        looking = np.arange(len(rows))
        for rank in range(self.depth):
            looking = looking[self.lengths[rows[looking]] > rank]
            found = self._columns[self._starts[rows[looking]] + rank] == columns[looking]
            ranks[looking[found]] = rank
            looking = looking[~found]
        return ranks

    def top_columns(self, rows: Ints, k: int) -> Ints:
        return self._columns[self._at(rows[:, None], np.arange(k))]

    def ranked(self, rows: Ints, ranks: slice | Ints) -> Floats:
        if isinstance(ranks, slice):
            rows, ranks = rows[:, None], np.arange(self._shape[1])[ranks]
        return self._probs[self._at(rows, ranks)]

    def count(self, rows: Ints, threshold: float, *, strict: bool) -> Ints:
        level = self.precision.type(threshold)
        return self._how_many(rows, self._probs > level if strict else self._probs >= level)

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        return self._running[self._at(rows, np.minimum(sizes, self.lengths[rows]) - 1)]

    def size_for_mass(self, rows: Ints, target: float) -> Ints:
        return self._how_many(rows, self._running < target) + 1

    def largest(self, rows: Ints, count: int, max_rank: int) -> Floats:
        return np.sort(self.listed(rows, max_rank)[2])[::-1][:count]

    def _how_many(self, rows: Ints, holds: np.ndarray[Any, Any]) -> Ints:
        before = np.concatenate([[0], holds.cumsum()])
        counts: Ints = before[self._starts[rows] + self.lengths[rows]] - before[self._starts[rows]]
        return counts
