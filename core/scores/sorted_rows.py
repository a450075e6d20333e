"""Whole rows of a matrix in falling order, for the few questions that go past a row's best."""

import threading
from collections.abc import Callable

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.blocks import map_blocks

# Running sums are kept for every eighth rank: in float64 they would otherwise be twice the size of
# a float32 matrix.
_STRIDE = 8


class SortedRows:
    """A row is sorted when it is first asked about, into the next free line.

    The lines that are never filled take no memory.
    """

    def __init__(self, probs: Floats) -> None:
        n, self._width = probs.shape
        self._probs = probs
        self._values = np.empty(probs.shape, probs.dtype)
        self._checkpoints = np.empty((n, self._width // _STRIDE + 1))
        """Column j is the mass of a line's j·STRIDE largest entries."""
        self._line_of = np.full(n, -1)
        self._n_sorted = self._n_summed = 0
        self._lock = threading.Lock()

    def _lines(self, rows: Ints) -> Ints:
        with self._lock:
            if len(new := np.unique(rows[self._line_of[rows] < 0])):
                free = self._values[self._n_sorted :]

                def sort(at: slice) -> None:
                    free[at] = falling(self._probs[new[at]], self._width)

                map_blocks(sort, len(new), 4 * self._width)
                self._line_of[new] = self._n_sorted + np.arange(len(new))
                self._n_sorted += len(new)
        return self._line_of[rows]

    def _summed_lines(self, rows: Ints) -> Ints:
        lines = self._lines(rows)
        with self._lock:
            values, sums = self._values[self._n_summed :], self._checkpoints[self._n_summed :]

            def add_up(at: slice) -> None:
                running = np.cumsum(values[at], axis=1, dtype=np.float64)
                sums[at, 0], sums[at, 1:] = 0, running[:, _STRIDE - 1 :: _STRIDE]

            map_blocks(add_up, self._n_sorted - self._n_summed, 4 * self._width)
            self._n_summed = self._n_sorted
        return lines

    def ranked(self, rows: Ints, ranks: slice | Ints) -> Floats:
        return self._values[self._lines(rows), ranks]

    def count(self, rows: Ints, holds: Callable[[Floats], Bools]) -> Ints:
        return leading(self._values, self._lines(rows), holds)

    def _masses_from(self, lines: Ints, checkpoints: Ints) -> Floats:
        """Row j is the mass of j more entries than each line's checkpoint has."""
        ranks = np.minimum(
            checkpoints * _STRIDE + np.arange(-1, _STRIDE - 1)[:, None], self._width - 1
        )
        masses: Floats = self._values.take(lines * self._width + ranks).astype(np.float64)
        masses[0] = self._checkpoints[lines, checkpoints]
        for more in range(1, _STRIDE):
            masses[more] += masses[more - 1]
        return masses

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        checkpoints, rest = np.divmod(sizes, _STRIDE)
        return self._masses_from(self._summed_lines(rows), checkpoints)[rest, np.arange(len(rows))]

    def size_for_mass(self, rows: Ints, target: float) -> Ints:
        lines = self._summed_lines(rows)
        checkpoints = np.maximum(leading(self._checkpoints, lines, lambda m: m < target) - 1, 0)
        short = (self._masses_from(lines, checkpoints)[1:] < target).sum(axis=0)
        return np.asarray(np.minimum(checkpoints * _STRIDE + short + 1, self._width))


def falling(block: Floats, depth: int) -> Floats:
    """Each row's `depth` largest values, from the largest."""
    # Numbers from 0 up are in the order of their bits, which sort faster.
    bits = block.view(f"i{block.itemsize}")
    if depth < block.shape[1]:
        bits = np.partition(bits, -depth, axis=1)[:, -depth:]
    return np.sort(bits, axis=1)[:, ::-1].view(block.dtype)


def leading(table: Floats, rows: Ints, holds: Callable[[Floats], Bools]) -> Ints:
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
