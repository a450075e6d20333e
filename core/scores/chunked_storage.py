"""Private storage for a matrix that stays on disk, and is read a few megabytes at a time."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import map_blocks, row_blocks
from shortlist.core.scores.storage import DenseStorage

_HEAD = 32


@runtime_checkable
class RowSource(Protocol):
    @property
    def shape(self) -> tuple[int, int]: ...

    def read(self, rows: Ints) -> Floats:
        """A copy of those rows, in float32 or float64."""


class ChunkedStorage:
    """Each row's largest few values are kept, and answer most questions.

    Where they do not, the rows concerned are read again and put to a `DenseStorage` of their own.
    So every answer is the one that the whole matrix would give in memory.
    """

    def __init__(self, source: RowSource) -> None:
        self._source = source
        self._kept = min(_HEAD, source.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return self._source.shape

    @cached_property
    def precision(self) -> np.dtype[Any]:
        return self._source.read(np.zeros(1, np.intp)).dtype

    @property
    def depth(self) -> int:
        return self.shape[1]

    @cached_property
    def _head(self) -> DenseStorage:
        best = self._ask(
            np.arange(self.shape[0]), lambda chunk, at, _: chunk.ranked(at, slice(self._kept))
        )
        return DenseStorage(best)

    def _ask(self, rows: Ints, question: Callable[[DenseStorage, Ints, Ints], np.ndarray]) -> Any:
        """The question gets a block's storage, the rows in that, and their places among `rows`."""
        places = np.argsort(rows, kind="stable")

        def answer(block: slice) -> np.ndarray:
            chunk = DenseStorage(self._source.read(rows[places[block]]))
            return question(chunk, np.arange(chunk.shape[0]), places[block])

        in_file_order = np.concatenate(map_blocks(answer, len(rows), self.shape[1]))
        answers = np.empty_like(in_file_order)
        answers[places] = in_file_order
        return answers

    def _completed(
        self,
        answers: np.ndarray,
        deep: np.ndarray,
        rows: Ints,
        question: Callable[[DenseStorage, Ints, Ints], np.ndarray],
    ) -> Any:
        """The head's answers, with those of the `deep` rows read from the file."""
        if len(again := np.flatnonzero(deep)):
            answers[again] = self._ask(
                rows[again], lambda chunk, at, places: question(chunk, at, again[places])
            )
        return answers

    def dense(self, rows: Ints) -> Floats:
        return self._source.read(rows)

    def entries(self, rows: Ints, columns: Ints) -> Floats:
        return np.asarray(
            self._ask(rows, lambda chunk, at, places: chunk.entries(at, columns[places]))
        )

    def ranks(self, rows: Ints, columns: Ints) -> Ints:
        return np.asarray(
            self._ask(rows, lambda chunk, at, places: chunk.ranks(at, columns[places]))
        )

    def top_columns(self, rows: Ints, k: int) -> Ints:
        return np.asarray(self._ask(rows, lambda chunk, at, _: chunk.top_columns(at, k)))

    def ranked(self, rows: Ints, ranks: slice | Ints) -> Floats:
        if isinstance(ranks, slice):
            if max(range(self.depth)[ranks], default=0) < self._kept:
                return self._head.ranked(rows, ranks)
            return np.asarray(self._ask(rows, lambda chunk, at, _: chunk.ranked(at, ranks)))
        values = self._head.ranked(rows, np.minimum(ranks, self._kept - 1))
        return np.asarray(
            self._completed(
                values,
                ranks >= self._kept,
                rows,
                lambda chunk, at, places: chunk.ranked(at, ranks[places]),
            )
        )

    def count(self, rows: Ints, threshold: float, *, strict: bool) -> Ints:
        counts = self._head.count(rows, threshold, strict=strict)
        return np.asarray(
            self._completed(
                counts,
                counts == self._kept,
                rows,
                lambda chunk, at, _: chunk.count(at, threshold, strict=strict),
            )
        )

    def mass(self, rows: Ints, sizes: Ints) -> Floats:
        masses = self._head.mass(rows, np.minimum(sizes, self._kept))
        return np.asarray(
            self._completed(
                masses,
                sizes > self._kept,
                rows,
                lambda chunk, at, places: chunk.mass(at, sizes[places]),
            )
        )

    def size_for_mass(self, rows: Ints, target: float) -> Ints:
        sizes = self._head.size_for_mass(rows, target)
        return np.asarray(
            self._completed(
                sizes,
                sizes >= self._kept,
                rows,
                lambda chunk, at, _: chunk.size_for_mass(at, target),
            )
        )

    def largest(self, rows: Ints, count: int, max_rank: int) -> Floats:
        shallow = min(max_rank, self._kept)
        pool = self._head.largest(rows, min(count, shallow * len(rows)), shallow)
        if max_rank == shallow or count == 0:
            return pool
        floor = pool[-1] if len(pool) == count else -1
        deep = np.sort(rows[self._head.ranked(rows, np.full(len(rows), shallow - 1)) > floor])
        parts = [pool]
        for block in row_blocks(len(deep), self.depth):
            chunk = DenseStorage(self._source.read(deep[block]))
            tail = chunk.ranked(np.arange(chunk.shape[0]), slice(shallow, max_rank))
            parts.append(tail[tail > floor])
            if sum(map(len, parts)) > 2 * count:
                parts = [np.sort(np.concatenate(parts))[-count:]]
                floor = parts[0][0]
        return np.sort(np.concatenate(parts))[::-1][:count]
