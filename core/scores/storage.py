"""Where the probabilities behind `Scores` live. Private: only `Scores` talks to a storage.

A storage answers questions about each row's values in falling order. It is told which rows are
meant, so that splits share one storage and one sort. Nothing but `dense` has the width of the
class list, so a storage can be sparse, or larger than memory.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.blocks import how_many, map_blocks, map_rows, row_blocks

# For so few of a row's best, taking the maximum again and again beats a partition.
_FEW = 4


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
    """An n × C array, with its rows' values sorted once.

    The sort costs several plain passes, so the first few questions that a pass can answer get one.
    """

    # Running sums are kept for every eighth rank: in float64 they would otherwise be twice the
    # size of a float32 matrix.
    _STRIDE = 8
    _HEAD = 32
    _PASSES = 2

    def __init__(self, probs: Floats) -> None:
        self._probs = probs
        self._rows_passed = 0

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
    def _sorted(self) -> Floats:
        falling = np.empty(self.shape, self.precision)
        # Numbers from 0 up are in the order of their bits, which sort faster.
        bits = f"i{self.precision.itemsize}"

        def sort(rows: slice) -> None:
            block = np.invert(self._probs[rows].view(bits), out=falling[rows].view(bits))
            block.sort(axis=1)
            np.invert(block, out=block)

        map_blocks(sort, *self.shape)
        return falling

    @cached_property
    def _head(self) -> Floats:
        """The ranks that most sets end in, a rank to a line, so that reading one is sequential."""
        return np.ascontiguousarray(self._sorted[:, : self._HEAD].T)

    @cached_property
    def _head_masses(self) -> Floats:
        """Line j is the mass of each row's j largest entries."""
        sums = np.zeros((len(self._head) + 1, self.shape[0]))
        np.cumsum(self._head, axis=0, dtype=np.float64, out=sums[1:])
        return sums

    @cached_property
    def _checkpoints(self) -> Floats:
        """Column j is the mass of each row's j·STRIDE largest entries."""
        n, width = self.shape
        sums = np.zeros((n, width // self._STRIDE + 1))

        def add_up(rows: slice) -> None:
            running = np.cumsum(self._sorted[rows], axis=1, dtype=np.float64)
            sums[rows, 1:] = running[:, self._STRIDE - 1 :: self._STRIDE]

        map_blocks(add_up, len(self._sorted), 4 * width)
        return sums

    def _worth_a_pass(self, rows: Ints) -> bool:
        self._rows_passed += len(rows)
        within = self._rows_passed <= self._PASSES * self.shape[0]
        return within and len(rows) > 0 and "_sorted" not in vars(self)

    def _by_pass(self, rows: Ints, answer: Callable[[Floats, slice], np.ndarray]) -> np.ndarray:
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
        width = self.shape[1]
        ranks: Ints
        if self._worth_a_pass(rows):
            # Most entries are their row's best, so only the others need a second look for ties.
            ranks = self._by_pass(rows, lambda block, at: how_many(block >= values[at, None])) - 1
            if len(behind := np.flatnonzero(ranks)):
                levels = values[behind, None]
                above = self._by_pass(rows[behind], lambda block, at: how_many(block > levels[at]))
                is_tied, ranks[behind] = above < ranks[behind], above
                behind = behind[is_tied]
            tied = behind
        else:
            ranks = _leading(self._sorted, rows, lambda entry: entry > values)
            following = self._sorted[rows, np.minimum(ranks + 1, width - 1)]
            tied = np.flatnonzero((following == values) & (ranks + 1 < width))
        for block in row_blocks(len(tied), width):
            at = tied[block]
            equal = self._probs[rows[at]] == values[at, None]
            ranks[at] += (equal & (np.arange(width) < columns[at, None])).sum(axis=1)
        return ranks

    def top_columns(self, rows: Ints, k: int) -> Ints:
        columns = np.empty((len(rows), k), dtype=np.intp)
        if k == 0:
            return columns
        if k <= _FEW and len(rows):  # It needs no sort.
            return self._by_pass(rows, lambda block, _: _best_columns(block, k))
        lasts = self._sorted[rows, k - 1][:, None]

        def find(block: slice) -> None:
            values, last = self._probs[rows[block]], lasts[block]
            kept = values >= last
            if np.count_nonzero(kept) > k * len(values):
                above, tied = values > last, values == last
                room = k - above.sum(axis=1, keepdims=True)
                kept = above | (tied & (tied.cumsum(axis=1) <= room))
            places = np.flatnonzero(kept).reshape(-1, k)
            order = np.argsort(-values.ravel()[places], axis=1, kind="stable")
            columns[block] = np.take_along_axis(places % self.shape[1], order, axis=1)

        map_blocks(find, len(rows), self.shape[1])
        return columns

    def ranked(self, rows: Ints, ranks: slice | Ints) -> Floats:
        if isinstance(ranks, slice):
            depth = ranks.indices(self.depth)[1]
            if 0 < depth <= min(self._HEAD, self.depth // 2) and self._worth_a_pass(rows):
                return self._by_pass(rows, lambda block, _: _best(block, depth))[:, ranks]
            if depth <= self._HEAD:
                return self._head[ranks].take(rows, axis=1).T
            return self._sorted[rows, ranks]
        if ranks.max(initial=0) < self._HEAD:
            return self._head.take(ranks * self.shape[0] + rows)
        return self._sorted.take(rows * self.shape[1] + ranks)

    def count(self, rows: Ints, threshold: float, *, strict: bool) -> Ints:
        # Compared in the matrix's own precision, so that a float32 0.7 is at least 0.7.
        level = self._probs.dtype.type(threshold)
        passes = np.greater if strict or (level == 0 and threshold > 0) else np.greater_equal
        if self._worth_a_pass(rows):
            return self._by_pass(rows, lambda block, _: how_many(passes(block, level)))
        counts = _leading(self._head.T, rows, lambda entry: passes(entry, level))
        if len(deep := np.flatnonzero(counts == self._HEAD)):
            counts[deep] = _leading(self._sorted, rows[deep], lambda entry: passes(entry, level))
        return counts

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        head = self._head_masses
        mass: Floats = head.take(np.minimum(sizes, len(head) - 1) * self.shape[0] + rows)
        if len(deep := np.flatnonzero(sizes >= len(head))):
            mass[deep] = self._deep_mass(rows[deep], sizes[deep])
        return mass

    def _deep_mass(self, rows: Ints, sizes: Ints) -> Floats:
        checkpoint, rest = np.divmod(sizes, self._STRIDE)
        mass = self._checkpoints[rows, checkpoint]
        flat, starts = self._sorted.ravel(), rows * self.shape[1] + checkpoint * self._STRIDE
        for offset in range(int(rest.max())):
            mass += np.where(rest > offset, flat.take(starts + offset, mode="clip"), 0)
        return mass

    def size_for_mass(self, rows: Ints, target: float) -> Ints:
        sizes = _leading(self._head_masses[1:].T, rows, lambda mass: mass < target) + 1
        if len(deep := np.flatnonzero(sizes > len(self._head))):
            sizes[deep] = self._deep_size_for_mass(rows[deep], target)
        return sizes

    def _deep_size_for_mass(self, rows: Ints, target: float) -> Ints:
        width = self.shape[1]
        checkpoint = np.maximum(_leading(self._checkpoints, rows, lambda m: m < target) - 1, 0)
        mass = self._checkpoints[rows, checkpoint]
        sizes = checkpoint * self._STRIDE
        starts = rows * width + sizes
        for offset in range(self._STRIDE - 1):
            mass += self._sorted.take(starts + offset, mode="clip")
            sizes += mass < target
        return np.asarray(np.minimum(sizes + 1, width))

    def largest(self, rows: Ints, count: int, max_rank: int) -> Floats:
        # The first few ranks give a floor under the answer; only rows that are still above that
        # floor at the last of those ranks can add to it.
        depth = min(max_rank, 2 * -(-count // len(rows)) + 2)
        pool = self._sorted[rows, :depth].ravel()
        if depth < max_rank and count > 0:
            pool.partition(len(pool) - count)
            floor = pool[len(pool) - count]
            deep = rows[self._sorted[rows, depth] > floor]
            parts = [pool[len(pool) - count :]]
            for block in row_blocks(len(deep), max_rank):
                tail = self._sorted[deep[block], depth:max_rank]
                parts.append(tail[tail > floor])
            pool = np.concatenate(parts)
        pool.sort()
        return pool[::-1][:count]


def _best_columns(block: Floats, count: int) -> Ints:
    columns, rows = [block.argmax(axis=1)], np.arange(len(block))
    left = block.copy() if count > 1 else block
    while len(columns) < count:
        left[rows, columns[-1]] = -1
        columns.append(left.argmax(axis=1))
    return np.column_stack(columns)


def _best(block: Floats, depth: int) -> Floats:
    if depth <= _FEW:
        return np.take_along_axis(block, _best_columns(block, depth), axis=1)
    return np.sort(np.partition(block, -depth, axis=1)[:, -depth:], axis=1)[:, ::-1]


def _leading(table: Floats, rows: Ints, holds: Callable[[Floats], Bools]) -> Ints:
    """Bisect all rows at once for the number of leading entries of which `holds` is true."""
    width = table.shape[1]
    flat = table.ravel(order="K")
    between_rows, between_columns = (stride // table.itemsize for stride in table.strides)
    before_row = rows * between_rows - between_columns
    counts = np.zeros(len(rows), dtype=np.intp)
    step = 1 << (width.bit_length() - 1)
    while step:
        trial = np.minimum(counts + step, width)
        counts = np.where(holds(flat.take(before_row + trial * between_columns)), trial, counts)
        step >>= 1
    return counts
