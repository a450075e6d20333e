"""Where the probabilities behind `Scores` live. Private: only `Scores` talks to a storage.

A storage answers questions about each row's values in falling order. It is told which rows are
meant, so that splits share one storage and one sort. Nothing but `dense` has the width of the
class list, so a storage can be sparse, or larger than memory.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import how_many, map_rows, row_blocks
from shortlist.core.scores.sorted_rows import SortedRows, falling, leading

# For so few of a row's best, taking the maximum again and again beats a partition.
_FEW = 4
# More than half of the most that a row may add up to, which coarse rounding can take to 1.25.
_SURELY_THE_BEST = 0.63


class Storage(Protocol):
    """Ranks start at 0 here. Equal values in a row are ordered by column."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def precision(self) -> np.dtype[Any]: ...

    @property
    def depth(self) -> int:
        """The most entries that any row holds."""

    def dense(self, rows: Ints) -> Floats:
        """The rows, with a column per class."""

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        """One entry of each row."""

    def ranks(self, rows: Ints, columns: Ints) -> Ints:
        """The rank of one entry in each row."""

    def top_columns(self, rows: Ints, k: int) -> Ints:
        """The columns of each row's k largest entries, best first."""

    def ranked(self, rows: Ints, ranks: slice | Ints) -> Floats:
        """Each row's values at a slice of ranks, or its value at a rank of its own."""

    def count(self, rows: Ints, threshold: float, *, strict: bool) -> Ints:
        """How many entries of each row are at least the threshold or, if strict, above it."""

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        """The sum, in float64, of each row's `size` largest entries."""

    def size_for_mass(self, rows: Ints, target: float) -> Ints:
        """The least size ≥ 1 whose mass is at least the target; if none is, at least all."""

    def largest(self, rows: Ints, count: int, max_rank: int) -> Floats:
        """The `count` largest values among every row's first `max_rank`, falling."""


class DenseStorage:
    """An n × C array, with each row's largest values picked out and sorted once.

    That costs several plain passes, so the first few questions that a pass can answer get one.
    """

    _HEAD = 32
    _PASSES = 2

    def __init__(self, probs: Floats) -> None:
        self._probs = probs
        self._rows_passed = 0
        self._few_best = np.empty((len(probs), min(_FEW, self.depth)), np.int32)
        self._has_few_best = np.zeros(len(probs), bool)

    def __getstate__(self) -> dict[str, Any]:
        """The sorted rows hold a lock, which cannot be copied or sent to another process."""
        return {name: value for name, value in vars(self).items() if name != "_deep"}

    @property
    def shape(self) -> tuple[int, int]:
        return self._probs.shape[0], self._probs.shape[1]

    @property
    def precision(self) -> np.dtype[Any]:
        return self._probs.dtype

    @property
    def depth(self) -> int:
        return self.shape[1]

    @cached_property
    def _head(self) -> Floats:
        """The ranks that most sets end in, a rank to a line, so that reading one is sequential."""
        best = map_rows(lambda rows: falling(self._probs[rows], self._HEAD), *self.shape)
        return np.ascontiguousarray(best.T)

    @cached_property
    def _head_masses(self) -> Floats:
        """Line j is the mass of each row's j largest entries."""
        sums = np.zeros((len(self._head) + 1, self.shape[0]))
        for rank, values in enumerate(self._head):
            np.add(sums[rank], values, out=sums[rank + 1])
        return sums

    @cached_property
    def _deep(self) -> SortedRows:
        return SortedRows(self._probs)

    @cached_property
    def _support(self) -> Ints:
        return map_rows(lambda rows: how_many(self._probs[rows] > 0), *self.shape)

    def _worth_a_pass(self, rows: Ints) -> bool:
        self._rows_passed += len(rows)
        within = self._rows_passed <= self._PASSES * self.shape[0]
        return within and len(rows) > 0 and "_head" not in vars(self)

    def by_pass(self, rows: Ints, answer: Callable[[Floats, slice], np.ndarray]) -> np.ndarray:
        """`answer` gets some of the rows, which it must not change, and their places in `rows`."""
        if (np.diff(rows) == 1).all():
            run = self._probs[rows[0] : rows[-1] + 1]
            return map_rows(lambda at: answer(run[at], at), len(rows), self.depth)
        return map_rows(lambda at: answer(self._probs[rows[at]], at), len(rows), self.depth)

    def dense(self, rows: Ints) -> Floats:
        return self._probs[rows]

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        return self._probs[rows, columns]

    def ranks(self, rows: Ints, columns: Ints) -> Ints:
        values = self.entries(rows, columns)
        ranks: Ints
        if self._worth_a_pass(rows):
            ranks, unsure = np.zeros(len(rows), np.intp), values <= _SURELY_THE_BEST
        else:
            head, last = self._head, len(self._head) - 1
            ranks = leading(head.T, rows, lambda entry: entry > values)
            unsure = (ranks >= last) | (head[np.minimum(ranks + 1, last), rows] == values)
        if unsure.any():
            wanted = columns[unsure]
            ranks[unsure] = self.by_pass(rows[unsure], lambda block, at: _ranks(block, wanted[at]))
        return ranks

    def top_columns(self, rows: Ints, k: int) -> Ints:
        if k <= _FEW:
            if len(new := rows[~self._has_few_best[rows]]):
                self._few_best[new] = self.by_pass(new, lambda block, _: _few_best(block))
                self._has_few_best[new] = True
            return self._few_best[rows, :k].astype(np.intp)
        if not len(rows):
            return np.empty((0, k), np.intp)
        lasts = self.ranked(rows, np.full(len(rows), k - 1))[:, None]
        return self.by_pass(rows, lambda block, at: _best_down_to(block, lasts[at], k))

    def ranked(self, rows: Ints, ranks: slice | Ints) -> Floats:
        if not isinstance(ranks, slice):
            values: Floats = self._head.take(
                np.minimum(ranks, self._HEAD - 1) * self.shape[0] + rows
            )
            if len(deep := np.flatnonzero(ranks >= self._HEAD)):
                values[deep] = self._deep.ranked(rows[deep], ranks[deep])
            return values
        depth = ranks.indices(self.depth)[1]
        if depth <= _FEW and self._worth_a_pass(rows):
            return self._probs[rows[:, None], self.top_columns(rows, depth)[:, ranks]]
        if depth <= self._HEAD:
            return self._head[ranks].take(rows, axis=1).T
        if ranks.indices(self.depth) == (0, self.depth, 1):  # Wanted once, so not worth keeping.
            return falling(self._probs[rows], depth)
        return self._deep.ranked(rows, ranks)

    def count(self, rows: Ints, threshold: float, *, strict: bool) -> Ints:
        if threshold <= 0 and not strict:
            return np.full(len(rows), self.depth)
        # Compared in the matrix's own precision, so that a float32 0.7 is at least 0.7.
        level = self._probs.dtype.type(threshold)
        if level == 0:
            return self._support[rows]
        passes = np.greater if strict else np.greater_equal
        if self._worth_a_pass(rows):
            return self.by_pass(rows, lambda block, _: how_many(passes(block, level)))
        counts = leading(self._head.T, rows, lambda entry: passes(entry, level))
        if len(deep := np.flatnonzero(counts == self._HEAD)):
            counts[deep] = self._deep.count(rows[deep], lambda entry: passes(entry, level))
        return counts

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        head = self._head_masses
        mass: Floats = head.take(np.minimum(sizes, len(head) - 1) * self.shape[0] + rows)
        if len(deep := np.flatnonzero(sizes >= len(head))):
            mass[deep] = self._deep.mass(rows[deep], sizes[deep])
        return mass

    def size_for_mass(self, rows: Ints, target: float) -> Ints:
        sizes = leading(self._head_masses[1:].T, rows, lambda mass: mass < target) + 1
        if len(deep := np.flatnonzero(sizes > len(self._head))):
            sizes[deep] = self._deep.size_for_mass(rows[deep], target)
        return sizes

    def largest(self, rows: Ints, count: int, max_rank: int) -> Floats:
        # The first few ranks give a floor under the answer; only rows that are still above that
        # floor at the last of those ranks can add to it.
        depth = min(max_rank, 2 * -(-count // len(rows)) + 2)
        pool = self.ranked(rows, slice(depth)).ravel(order="K")
        if depth < max_rank and count > 0:
            pool.partition(len(pool) - count)
            floor = pool[len(pool) - count]
            deep = rows[self.ranked(rows, np.full(len(rows), depth)) > floor]
            parts = [pool[len(pool) - count :]]
            for block in row_blocks(len(deep), max_rank):
                tail = self.ranked(deep[block], slice(depth, max_rank))
                parts.append(tail[tail > floor])
            pool = np.concatenate(parts)
        pool.sort()
        return pool[::-1][:count]


def _ranks(block: Floats, columns: Ints) -> Ints:
    values = np.take_along_axis(block, columns[:, None], axis=1)
    ranks, equal = how_many(block > values), block == values
    tied = how_many(equal) > 1
    ranks[tied] += how_many(equal[tied] & (np.arange(block.shape[1]) < columns[tied, None]))
    return ranks


def _few_best(block: Floats) -> Ints:
    left, rows = block.copy(), np.arange(len(block))
    columns = [left.argmax(axis=1)]
    while len(columns) < min(_FEW, block.shape[1]):
        left[rows, columns[-1]] = -1
        columns.append(left.argmax(axis=1))
    return np.column_stack(columns)


def _best_down_to(block: Floats, lasts: Floats, k: int) -> Ints:
    """The columns of each row's k best, given the value of the last of them."""
    kept = block >= lasts
    if np.count_nonzero(kept) > k * len(block):
        above, tied = block > lasts, block == lasts
        room = k - above.sum(axis=1, keepdims=True)
        kept = above | (tied & (tied.cumsum(axis=1) <= room))
    places = np.flatnonzero(kept).reshape(-1, k)
    order = np.argsort(-block.ravel()[places], axis=1, kind="stable")
    return np.take_along_axis(places % block.shape[1], order, axis=1)
