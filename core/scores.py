"""`Scores`: a classifier's probabilities for some samples, and the questions rules ask of them."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core import contents, draws
from shortlist.core.arrays import Bools, Floats, Ints, frozen
from shortlist.core.blocks import map_rows, row_blocks
from shortlist.core.chunked_storage import RowSource
from shortlist.core.contents import Contents
from shortlist.core.errors import InputError
from shortlist.core.exact import TOLERANCE, floor_count
from shortlist.core.memo import remembered
from shortlist.core.seen import RANKS_HASHED, Seen
from shortlist.core.sparse_storage import SparseStorage

# The pool behind average-K is kept up to this many entries per row, so a slider move is a lookup.
_POOL_PER_ROW = 101


class Step(Protocol):
    """A change from `Scores` to `Scores`, such as a scaling. Equal steps do the same thing."""

    @property
    def seen(self) -> Seen | None: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    def apply(self, scores: Scores) -> Scores: ...


class _Change(NamedTuple):
    step: Step
    before: Scores
    same_rows: bool
    """If so, their ids, draws and identity carry over."""
    same_classes: bool


class Scores:
    """Probabilities for n samples over C classes. Immutable, and validated once.

    Arrays, torch tensors and pandas frames are all taken; a frame's header names the classes.
    Give `probs` or `logits`, as n × C or, for an ensemble, members × n × C; with both, `probs`
    decide. Columns define the classes. `labels` are class names or column indices; None, NaN, ""
    and −1 mean missing. Rows with one value in `groups` stay together in a split. Random draws
    are keyed by `draw_keys`, else by `ids`, else by the row's values. `out_of_fold` says that
    each row was scored by a copy of the model that was trained without it.

    >>> scores = Scores([[0.1, 0.7, 0.2], [0.5, 0.3, 0.2]], classes=["ash", "elm", "oak"])
    >>> scores.count_at_least(0.25), scores.size_for_mass(0.9)
    (array([1, 2]), array([2, 3]))
    """

    def __init__(
        self,
        probs: ArrayLike | None = None,
        *,
        classes: Iterable[Any] | None = None,
        labels: Iterable[Any] | None = None,
        ids: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        logits: ArrayLike | None = None,
        draw_keys: Iterable[str] | None = None,
        notices: Iterable[str] = (),
        out_of_fold: bool = False,
    ) -> None:
        per_row = {"labels": labels, "ids": ids, "groups": groups, "draw_keys": draw_keys}
        self._point_at(
            contents.from_matrix(
                probs, logits, classes=classes, notices=notices, out_of_fold=out_of_fold, **per_row
            )
        )

    @classmethod
    def from_lists(
        cls,
        lengths: ArrayLike,
        columns: ArrayLike,
        probs: ArrayLike,
        *,
        classes: Iterable[Any],
        labels: Iterable[Any] | None = None,
        ids: Iterable[Any] | None = None,
        groups: Iterable[Any] | None = None,
        notices: Iterable[str] = (),
    ) -> Scores:
        """Candidate lists, end to end: how many each sample has, their columns and probabilities.

        They stay sparse, and the mass that a list lacks stays `unlisted`. One that adds up to
        more than 1 is scaled down.

        >>> Scores.from_lists([2, 1], [0, 2, 1], [0.5, 0.25, 0.5], classes=list("abc")).unlisted
        array([0.25, 0.5 ])
        """
        described = {"labels": labels, "ids": ids, "groups": groups, "notices": notices}
        return cls._of(contents.from_lists(lengths, columns, probs, classes, **described))

    @classmethod
    def from_chunks(
        cls, probs: RowSource | None, logits: RowSource | None, **described: Any
    ) -> Scores:
        """For a reader to call: a matrix that is read some rows at a time, and never held whole."""
        return cls._of(contents.from_chunks(probs, logits, **described))

    @classmethod
    def _of(
        cls, shared: Contents, rows: Ints | None = None, made_by: _Change | None = None
    ) -> Scores:
        scores = object.__new__(cls)
        scores._point_at(shared, rows, made_by)
        return scores

    def _point_at(
        self, shared: Contents, rows: Ints | None = None, made_by: _Change | None = None
    ) -> None:
        self._contents = shared
        self._storage = shared.storage
        self._rows = frozen(np.arange(shared.storage.shape[0]) if rows is None else rows)
        self._made_by = made_by
        self._pools: dict[int, Floats] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Scores: {len(self)} samples, {self.n_classes} classes>"

    # What the rows are

    @property
    def classes(self) -> tuple[str, ...]:
        return self._contents.classes

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def notices(self) -> tuple[str, ...]:
        """What was skipped, assumed or corrected as the scores were read."""
        return self._contents.notices

    @property
    def out_of_fold(self) -> bool:
        """If so, a guarantee set on them is approximate for the model that saw every row."""
        return self._contents.out_of_fold

    @property
    def cut_short(self) -> bool:
        """Whether these are candidate lists, naming only some classes. Sets stay within them."""
        return isinstance(self._storage, SparseStorage)

    @property
    def unlisted(self) -> Floats:
        """The mass that each candidate list leaves to the classes that it does not name."""
        return np.maximum(0, 1 - self.total_mass) if self.cut_short else np.zeros(len(self))

    @property
    def has_ids(self) -> bool:
        return self._contents.ids is not None

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """The ids given, or else the row numbers from 0. A view keeps its rows' ids."""
        if (original := self.original) is not self:
            return original.ids
        return self._pick(self._contents.ids) or tuple(map(str, self._rows.tolist()))

    @cached_property
    def groups(self) -> tuple[str, ...] | None:
        return self._pick(self._contents.groups)

    @cached_property
    def draw_keys(self) -> tuple[str, ...] | None:
        return self._pick(self._contents.draw_keys)

    @cached_property
    def labels(self) -> Ints | None:
        """Column indices, −1 where missing; None if no row has a label."""
        labels = self._contents.labels
        if labels is None or (labels[self._rows] < 0).all():
            return None
        return frozen(labels[self._rows])

    @cached_property
    def labelled(self) -> Bools:
        return frozen(np.zeros(len(self), bool) if self.labels is None else self.labels >= 0)

    @property
    def precision(self) -> np.dtype[Any]:
        return self._storage.precision

    @property
    def has_logits(self) -> bool:
        return self._contents.logits is not None

    @property
    def n_members(self) -> int:
        return 1 if self._contents.members is None else len(self._contents.members)

    @property
    def logits(self) -> Floats | None:
        """A copy of the logits, in the shape they were given."""
        return self._contents.logits_of(self._rows)

    @property
    def members(self) -> Floats | None:
        """A copy of an ensemble's probabilities, members × n × C."""
        return None if self._contents.members is None else self._contents.members[:, self._rows]

    @cached_property
    def digest(self) -> str:
        """A hash of the content: equal digests mean the same scores, names and labels."""
        labels = None if self.labels is None else self.labels.tolist()
        described = [self.classes, self.ids, labels, self.groups, self.draw_keys]
        described += [repr(step) for step in self.steps]
        digest = hashlib.sha256(json.dumps(described).encode())
        for block in self.to_lists() if self.cut_short else self.blocks():
            digest.update(block.data)
        for rows in row_blocks(len(self), self.n_classes):
            if (logits := self._contents.logits_of(self._rows[rows])) is not None:
                digest.update(np.ascontiguousarray(logits).data)
        if (members := self._contents.members) is not None:
            for rows in row_blocks(len(self), self.n_classes):
                digest.update(np.take(members, self._rows[rows], axis=-2).data)
        return digest.hexdigest()

    def _pick(self, values: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if values is None else tuple(values[row] for row in self._rows.tolist())

    # Views

    def take(self, rows: ArrayLike | slice) -> Scores:
        """A view of some rows, chosen by position, mask or slice. Nothing is copied."""
        index = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        if not isinstance(index, slice) and index.size == 0:
            index = slice(0)
        chosen = self._rows[index]
        if len(chosen) == 0:
            raise InputError("No rows were selected. Select at least one.")
        return self._of(self._contents, chosen, self._made_by)

    def split_mask(self, fraction: float = 0.5, *, seed: int = 0) -> Bools:
        """Which rows `split` puts in its first part."""
        if not 0 < fraction < 1:
            raise InputError(f"A split's fraction must lie between 0 and 1, not {fraction}.")
        unit: Ints = np.arange(len(self))
        if self.groups is not None:
            # A row without a group is a specimen of its own.
            named = np.array(self.groups)
            unit = np.where(named == "", len(self) + unit, np.unique_inverse(named)[1])
            unit = np.unique_inverse(unit)[1]
        sizes = np.bincount(unit)
        if len(sizes) < 2:
            raise InputError("A split needs at least two samples from different specimens.")
        order = np.random.default_rng(seed).permutation(len(sizes))
        units = np.searchsorted(sizes[order].cumsum(), floor_count(len(self), fraction), "right")
        return np.isin(unit, order[: np.clip(units, 1, len(sizes) - 1)])

    def split(self, fraction: float = 0.5, *, seed: int = 0) -> tuple[Scores, Scores]:
        """Two random views, the first with about `fraction` of the rows. Groups stay whole."""
        first = self.split_mask(fraction, seed=seed)
        return self.take(first), self.take(~first)

    # Steps

    @property
    def steps(self) -> tuple[Step, ...]:
        made_by = self._made_by
        return () if made_by is None else (*made_by.before.steps, made_by.step)

    @property
    def original(self) -> Scores:
        """The same rows before any step, or as pooling made them."""
        made_by = self._made_by
        if made_by is None or not made_by.same_rows:
            return self
        return made_by.before.take(self._rows).original

    @property
    def unscaled(self) -> Scores:
        """The same rows and classes before any scaling, so with their members and logits."""
        made_by = self._made_by
        if made_by is None or not (made_by.same_rows and made_by.same_classes):
            return self
        return made_by.before.take(self._rows).unscaled

    def after(self, step: Step, probs: Floats | SparseStorage, **changes: Any) -> Scores:
        """For a step to call: these samples, with the probabilities that it made.

        `changes` are new `classes` and `labels` or, for other rows, new `ids` and all that is
        known per row.
        """
        ids = self.ids if self.has_ids else None
        described: dict[str, Any] = {"classes": self.classes, "labels": self.labels, "ids": ids}
        described |= {"groups": self.groups, "draw_keys": self.draw_keys}
        described |= {"notices": self.notices, "out_of_fold": self.out_of_fold}
        made_by = _Change(step, self, "ids" not in changes, "classes" not in changes)
        return self._of(contents.from_step(probs, **described | changes), made_by=made_by)

    def through(self, steps: tuple[Step, ...]) -> Scores:
        """These scores after those steps, of which they may already have had the first."""
        if self.steps != steps[: len(self.steps)]:
            raise InputError(
                "These scores were scaled in another way than those that the rule was fitted on, "
                "or regrouped. Give the scores as they were: the rule applies its own steps."
            )
        scores = self
        for step in steps[len(self.steps) :]:
            scores = step.apply(scores)
        return scores

    # Questions about each row's values in falling order, p(1) ≥ p(2) ≥ …

    def top(self, k: int) -> tuple[Ints, Floats]:
        """The columns and probabilities of each row's k best classes. Ties go by column.

        Past the end of a candidate list, the column is −1.
        """
        return self._storage.top_columns(self._rows, min(k, self.n_classes)), self.top_probs(k)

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
            uncapped = {rank: own for rank, own in self._pools.items() if rank == self.n_classes}
            self._pools = uncapped | {max_rank: frozen(pool[:kept].copy())}
        return pool[:count]

    @cached_property
    def total_mass(self) -> Floats:
        """M(C). Rows are never renormalised, so rounding can leave it under 1."""
        return frozen(self.mass(self.n_classes))

    @cached_property
    def mean_ordered(self) -> Floats:
        """The mean over rows of p(1), of p(2), and so on."""
        sums, depth = np.zeros(self.n_classes), self._storage.depth
        for block in row_blocks(len(self), depth):
            sums[:depth] += self.take(block).top_probs(depth).sum(axis=0, dtype=np.float64)
        return frozen(sums / len(self))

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

    # Whole rows

    def blocks(self) -> Iterator[Floats]:
        """The matrix, a few megabytes of rows at a time."""
        for block in row_blocks(len(self), self.n_classes):
            yield self._storage.dense(self._rows[block])

    def per_row(self, measure: Callable[[Floats], np.ndarray]) -> np.ndarray:
        """One number for each row, measured on blocks of rows and on a few threads."""
        return map_rows(
            lambda at: measure(self._storage.dense(self._rows[at])), len(self), self.n_classes
        )

    def member_blocks(self) -> Iterator[Floats]:
        """An ensemble's members × rows × C, a few megabytes at a time."""
        if (members := self._contents.members) is not None:
            for block in row_blocks(len(self), self.n_members * self.n_classes):
                yield members[:, self._rows[block]]

    def to_lists(self) -> tuple[Ints, Ints, Floats]:
        """Candidate lists as `from_lists` takes them."""
        if not isinstance(self._storage, SparseStorage):
            raise InputError("These scores are no candidate lists. Use to_dense.")
        _, columns, probs = self._storage.listed(self._rows)
        return self.support, columns, probs

    def to_dense(self) -> Floats:
        """A copy of the whole matrix."""
        return self._storage.dense(self._rows)

    # Identity

    @remembered(1)
    def draws(self, seed: int = 0) -> Floats:
        """One uniform number per sample, the same whatever batch or view the sample is in."""
        original = self.original
        return frozen(draws.uniform(original._contents.keys[original._rows], seed))

    @cached_property
    def seen(self) -> Seen:
        if (original := self.original) is not self:
            return original.seen
        return Seen.of(self.top_probs(RANKS_HASHED), self._contents.token, self._rows)

    @property
    def scaled_on_itself(self) -> bool:
        """Whether any of these rows, or of the rows pooled into them, went into their scaling."""
        pooling = self.original._made_by
        since = self.steps[len(self.original.steps) :]
        return any(self._overlaps(step.seen) for step in since) or (
            pooling is not None and pooling.before.scaled_on_itself
        )

    def is_in_sample(self, fitted_on: Seen | None) -> bool:
        """Whether any of these rows went into that fit, or into their own scaling."""
        return self.scaled_on_itself or self._overlaps(fitted_on)

    def _overlaps(self, seen: Seen | None) -> bool:
        if seen is None:
            return False
        original = self.original
        exact = seen.overlaps_rows(original._contents.token, original._rows)
        return self._overlaps_by_value(seen) if exact is None else exact

    @remembered(4)
    def _overlaps_by_value(self, seen: Seen) -> bool:
        return seen.overlaps(self.seen)
