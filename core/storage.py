"""Where the probabilities behind `Scores` live. Private: only `Scores` talks to a storage.

A storage answers questions about each row's values in falling order. It is told which rows are
meant, so that splits share one storage and one sort. Nothing but `dense` has the width of the
class list, so a storage can be sparse, or larger than memory.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Protocol, TypeVar

import numpy as np

from shortlist.core.arrays import Bools, Floats, Ints

_BLOCK_ENTRIES = 1 << 21
_MOST_THREADS = 4
_Result = TypeVar("_Result")


def row_blocks(n: int, width: int) -> Iterator[slice]:
    """Slices of n rows, each small enough for a temporary copy not to matter."""
    step = max(1, _BLOCK_ENTRIES // max(width, 1))
    for start in range(0, n, step):
        yield slice(start, min(start + step, n))


def map_blocks(work: Callable[[slice], _Result], n: int, width: int) -> list[_Result]:
    """`work` for each of `row_blocks`, on a few threads, which NumPy lets run side by side."""
    blocks = list(row_blocks(n, width))
    if len(blocks) < 2:
        return list(map(work, blocks))
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        return list(pool.map(work, blocks))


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
    def _head_masses(self) -> Floats:
        """Column j is the mass of each row's j largest entries, up to the size of most sets."""
        head = self._sorted[:, : self._HEAD]
        sums = np.zeros((len(head), head.shape[1] + 1))
        np.cumsum(head, axis=1, dtype=np.float64, out=sums[:, 1:])
        return sums

    @cached_property
    def _checkpoints(self) -> Floats:
        """Column j is the mass of each row's j·STRIDE largest entries."""
        n, width = self.shape
        sums = np.zeros((n, width // self._STRIDE + 1))

        def add_up(rows: slice) -> None:
            running = np.cumsum(self._sorted[rows], axis=1, dtype=np.float64)
            sums[rows, 1:] = running[:, self._STRIDE - 1 :: self._STRIDE]

        map_blocks(add_up, len(self._sorted), width)
        return sums

    def _worth_a_pass(self, rows: Ints) -> bool:
        self._rows_passed += len(rows)
        within = self._rows_passed <= self._PASSES * self.shape[0]
        return within and len(rows) > 0 and "_sorted" not in vars(self)

    def _by_pass(self, rows: Ints, answer: Callable[[Floats, slice], np.ndarray]) -> np.ndarray:
        """`answer` gets a copy of some of the rows, and their places among `rows`."""
        # Blocks of an eighth the usual size stay in the processor's cache.
        return np.concatenate(
            map_blocks(lambda at: answer(self._probs[rows[at]], at), len(rows), 8 * self.depth)
        )

    def dense(self, rows: Ints) -> Floats:
        return self._probs[rows]

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        return self._probs[rows, columns]

    def ranks(self, rows: Ints, columns: Ints) -> Ints:
        values = self.entries(rows, columns)
        width = self.shape[1]
        if self._worth_a_pass(rows):
            ranks, reached = self._by_pass(
                rows, lambda block, at: _above_and_at_least(block, values[at, None])
            ).T
            tied = np.flatnonzero(reached > ranks + 1)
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
            return self._sorted[rows, ranks]
        return self._sorted.take(rows * self.shape[1] + ranks)

    def count(self, rows: Ints, threshold: float, *, strict: bool) -> Ints:
        # Compared in the matrix's own precision, so that a float32 0.7 is at least 0.7.
        level = self._probs.dtype.type(threshold)
        passes = np.greater if strict or (level == 0 and threshold > 0) else np.greater_equal
        if self._worth_a_pass(rows):
            return self._by_pass(rows, lambda block, _: _how_many(passes(block, level)))
        return _leading(self._sorted, rows, lambda entry: passes(entry, level))

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        head = self._head_masses
        mass: Floats = head.ravel()[rows * head.shape[1] + np.minimum(sizes, head.shape[1] - 1)]
        if len(deep := np.flatnonzero(sizes >= head.shape[1])):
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
        width = self.shape[1]
        checkpoint = np.maximum(_leading(self._checkpoints, rows, lambda m: m < target) - 1, 0)
        mass = self._checkpoints[rows, checkpoint]
        sizes = checkpoint * self._STRIDE
        short = np.flatnonzero(sizes < width)
        while len(short):
            mass[short] += self._sorted[rows[short], sizes[short]]
            sizes[short] += 1
            short = short[(mass[short] < target) & (sizes[short] < width)]
        return sizes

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


def _how_many(holds: Bools) -> Ints:
    """In each row. Counting bits is several times faster than adding booleans."""
    counts: Ints = np.bitwise_count(np.packbits(holds, axis=1)).sum(axis=1, dtype=np.intp)
    return counts


def _above_and_at_least(block: Floats, levels: Floats) -> Ints:
    return np.column_stack([_how_many(block > levels), _how_many(block >= levels)])


def _best(block: Floats, depth: int) -> Floats:
    block.partition(-depth, axis=1)
    return np.sort(block[:, -depth:], axis=1)[:, ::-1]


def _leading(table: Floats, rows: Ints, holds: Callable[[Floats], Bools]) -> Ints:
    """Bisect all rows at once for the number of leading entries of which `holds` is true."""
    width = table.shape[1]
    flat = table.reshape(-1)
    before_row = rows * width - 1
    counts = np.zeros(len(rows), dtype=np.intp)
    step = 1 << (width.bit_length() - 1)
    while step:
        trial = np.minimum(counts + step, width)
        counts = np.where(holds(flat[before_row + trial]), trial, counts)
        step >>= 1
    return counts
