"""Passes over a large matrix, some rows at a time."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from shortlist.core.numerics.arrays import Bools, Ints

_BLOCK_ENTRIES = 1 << 21
_MOST_THREADS = 4
_Result = TypeVar("_Result")

OnStep = Callable[[str, int, int], None]
"""Hears what a long pass is doing, how many rows it has done, and how many there are."""


def unheard(doing: str, done: int, total: int) -> None:
    """The `OnStep` for work that nobody watches."""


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


def map_rows(work: Callable[[slice], np.ndarray], n: int, width: int) -> np.ndarray:
    """An answer for each row, from blocks so small that they stay in the processor's cache."""

    def in_turn(rows: slice) -> list[np.ndarray]:
        parts = row_blocks(rows.stop - rows.start, 4 * width)
        return [work(slice(rows.start + part.start, rows.start + part.stop)) for part in parts]

    return np.concatenate([part for parts in map_blocks(in_turn, n, width) for part in parts])


def places_by(keys: Ints) -> list[Ints]:
    """The places of each distinct key, in rising order of key.

    >>> places_by(np.array([7, 2, 7]))
    [array([1]), array([0, 2])]
    """
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


def how_many(holds: Bools) -> Ints:
    """In each row. Counting bits is several times faster than adding booleans."""
    counts: Ints = np.bitwise_count(np.packbits(holds, axis=1)).sum(axis=1, dtype=np.intp)
    return counts
