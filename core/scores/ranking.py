"""The part of `Scores` that answers the questions that rules ask about each row's ranking."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.numerics.blocks import map_blocks
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.scores.samples import Samples
from shortlist.core.scores.sparse_storage import SparseStorage

# The pool behind average-K is kept up to this many entries per row, so a slider move is a lookup.
_POOL_PER_ROW = 101


class Ranking(Samples):
    _pools: dict[int, Floats]

    # Questions about each row's values in falling order, p(1) ≥ p(2) ≥ …

    def top(self, k: int) -> tuple[Ints, Floats]:
        """The columns and probabilities of each row's k best classes. Ties go by column.

        Past the end of a candidate list, the column is −1.
        """
        return self._storage.top_columns(self._rows, min(k, self.n_classes)), self.top_probs(k)

    @cached_property
    def best(self) -> Ints:
        """The column of each row's best class; −1 for an empty candidate list."""
        return frozen(self._storage.top_columns(self._rows, 1)[:, 0])

    def top_probs(self, k: int) -> Floats:
        """p(1)…p(k) for each row, without the cost of finding their columns."""
        return self._storage.ranked(self._rows, slice(k))

    def at_rank(self, ranks: Ints) -> Floats:
        """p(rank) in float64, with a rank from 1 for each row."""
        return self._storage.ranked(self._rows, ranks - 1).astype(np.float64)

    def ordered(self, rank: int) -> Floats:
        """p(rank) for each row, in float64. Ranks start at 1."""
        if not 1 <= rank <= self.n_classes:
            raise InputError(f"A rank must be from 1 to {self.n_classes}, not {rank}.")
        return self.at_rank(np.full(len(self), rank))

    def count_at_least(self, threshold: float) -> Ints:
        return self._storage.count(self._rows, threshold, strict=False)

    def count_above(self, threshold: float) -> Ints:
        return self._storage.count(self._rows, threshold, strict=True)

    def mass(self, sizes: Ints | int) -> Floats:
        """M(s) = p(1) + … + p(s), with one s for all rows or one for each."""
        sizes = np.broadcast_to(np.minimum(np.maximum(sizes, 0), self.n_classes), len(self))
        return self._storage.mass(self._rows, sizes)

    def size_for_mass(self, target: float) -> Ints:
        """The least s ≥ 1 with M(s) ≥ target; the number of non-zero classes if there is none."""
        return self._size_for_mass(target).copy()

    @remembered(2)  # For rules whose other slider is the one that moves.
    def _size_for_mass(self, target: float) -> Ints:
        sizes = self._storage.size_for_mass(self._rows, target - TOLERANCE)
        return np.minimum(sizes, self.support)

    def size_beyond_mass(self, limit: float) -> Ints:
        """The least s with M(s) > limit, with no tolerance; C if there is none."""
        sizes = self._storage.size_for_mass(self._rows, math.nextafter(limit, math.inf))
        return np.minimum(sizes, self.n_classes)

    def largest(self, count: int, *, max_rank: int | None = None) -> Floats:
        """The `count` largest entries of all rows together, falling; fewer if there are no more.

        With `max_rank`, only each row's first ranks take part.
        """
        max_rank = min(max_rank or self.n_classes, self.n_classes)
        available = len(self) * max_rank
        count, kept = min(count, available), min(_POOL_PER_ROW * len(self), available)
        pool = self._pools.get(max_rank)
        if pool is None or len(pool) < count:
            # A second question comes from a slider, and more will follow it.
            pool = self._storage.largest(
                self._rows, count if pool is None else max(count, kept), max_rank
            )
            uncapped = {
                rank: entries for rank, entries in self._pools.items() if rank == self.n_classes
            }
            self._pools = uncapped | {max_rank: frozen(pool[:kept].copy())}
        return pool[:count]

    @cached_property
    def total_mass(self) -> Floats:
        """M(C). Rows are never renormalised, so rounding can leave it under 1."""
        if self.cut_short:
            return frozen(self.mass(self.n_classes))
        return frozen(self.per_row(lambda block: block.sum(axis=1, dtype=np.float64)))

    @property
    def unlisted(self) -> Floats:
        """The mass that each candidate list leaves to the classes that it does not name."""
        return np.maximum(0, 1 - self.total_mass) if self.cut_short else np.zeros(len(self))

    @cached_property
    def mean_ordered(self) -> Floats:
        """The mean over rows of p(1), of p(2), and so on."""
        sums, depth = np.zeros(self.n_classes), self._storage.depth

        def add_up(rows: slice) -> Floats:
            return np.asarray(self.take(rows).top_probs(depth).sum(axis=0, dtype=np.float64))

        sums[:depth] = sum(map_blocks(add_up, len(self), 4 * depth))
        return frozen(sums / len(self))

    @cached_property
    def mean_by_class(self) -> Floats:
        """The mean over rows of each class's probability."""
        if self.cut_short:
            _, columns, probs = self.to_lists()
            return frozen(np.bincount(columns, probs, self.n_classes) / len(self))
        sums = [block.sum(axis=0, dtype=np.float64) for block in self.blocks()]
        means: Floats = np.sum(sums, axis=0) / len(self)
        return frozen(means)

    @cached_property
    def support(self) -> Ints:
        """How many classes of each row are above zero."""
        return frozen(self.count_above(0))

    # Questions about one class per row

    def prob_of(self, columns: Ints) -> Floats:
        """Each row's probability for its column, in float64; NaN where the column is −1."""
        values = self._storage.entries(self._rows, np.maximum(columns, 0)).astype(np.float64)
        return np.where(columns < 0, np.nan, values)

    def rank_of(self, columns: Ints) -> Ints:
        """Each row's rank, from 1, for its column; C + 1 where it is −1 or unlisted."""
        ranks = self._storage.ranks(self._rows, np.maximum(columns, 0)) + 1
        return np.where(columns < 0, self.n_classes + 1, ranks)

    @cached_property
    def label_prob(self) -> Floats:
        return frozen(self.prob_of(self._labels_or_missing()))

    @cached_property
    def label_rank(self) -> Ints:
        return frozen(self.rank_of(self._labels_or_missing()))

    def _labels_or_missing(self) -> Ints:
        return np.full(len(self), -1) if self.labels is None else self.labels

    def to_lists(self) -> tuple[Ints, Ints, Floats]:
        """Candidate lists as `from_lists` takes them."""
        if not isinstance(self._storage, SparseStorage):
            raise InputError("These scores are no candidate lists. Use to_dense.")
        _, columns, probs = self._storage.listed(self._rows)
        return self.support, columns, probs
