"""`Scores`: a classifier's probabilities for some samples, and the questions rules ask of them."""

from __future__ import annotations

import hashlib
import json
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core import draws, validation
from shortlist.core.arrays import Bools, Floats, Ints, Keys, frozen
from shortlist.core.errors import InputError
from shortlist.core.exact import TOLERANCE, floor_count
from shortlist.core.storage import DenseStorage, Storage, row_blocks

# The pool behind average-K is kept up to this many entries per row, so a slider move is a lookup.
_POOL_PER_ROW = 32


@dataclass(frozen=True, eq=False)
class _Source:
    """All that a `Scores` and its views share."""

    storage: Storage
    classes: tuple[str, ...]
    labels: Ints | None
    ids: tuple[str, ...] | None
    groups: tuple[str, ...] | None
    draw_keys: tuple[str, ...] | None
    logits: Floats | None
    members: Floats | None
    parent: Scores | None = None
    """The same rows before `step`. Their ids, draws and identity carry over."""
    step: Step | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def keys(self) -> Keys:
        if self.parent is not None:
            return self.parent._source.keys[self.parent._rows]
        if texts := self.draw_keys or self.ids:
            return draws.keys_from_text(texts)
        n, width = self.storage.shape
        rows = np.arange(n)
        blocks = (self.storage.dense(rows[block]) for block in row_blocks(n, width))
        return draws.keys_from_values(blocks, self.classes)


@dataclass(frozen=True)
class Seen:
    """Which rows something was fitted on: enough to tell, later, if a result is in sample."""

    fingerprint: str
    token: str | None = field(default=None, compare=False, repr=False)
    rows: Ints | None = field(default=None, compare=False, repr=False)

    def overlaps(self, other: Seen) -> bool:
        if self.token == other.token and self.rows is not None and other.rows is not None:
            return bool(np.isin(self.rows, other.rows, kind="table").any())
        return self.fingerprint == other.fingerprint


class Step(Protocol):
    """A change from `Scores` to `Scores`, such as a scaling. Equal steps do the same thing."""

    @property
    def seen(self) -> Seen | None: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    def apply(self, scores: Scores) -> Scores: ...


class Scores:
    """Probabilities for n samples over C classes. Immutable, and validated once.

    Give `probs` or `logits`, as n × C or, for an ensemble, members × n × C; with both, `probs`
    decide. Columns define the classes. `labels` are class names or column indices; None, NaN, ""
    and −1 mean missing. Rows with one value in `groups` stay together in a split. Random draws
    are keyed by `draw_keys`, else by `ids`, else by the row's values.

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
    ) -> None:
        kept_logits = None if logits is None else validation.as_matrix(logits, "logits")
        if probs is not None:
            matrix = validation.as_matrix(probs, "probabilities")
        elif kept_logits is not None:
            matrix = validation.softmax(kept_logits)
        else:
            raise InputError("There are no scores. Give either probabilities or logits.")
        if kept_logits is not None and kept_logits.shape != matrix.shape:
            raise InputError(
                f"The probabilities have shape {matrix.shape} and the logits {kept_logits.shape}. "
                "Give both in one shape, or only one of them."
            )
        n, width = matrix.shape[-2:]
        names = validation.as_names(
            range(width) if classes is None else classes, width, "class names", "column"
        )
        if probs is not None:
            validation.check_probabilities(matrix, names)
        members = matrix if matrix.ndim == 3 else None

        def per_row(values: Iterable[Any] | None, what: str) -> tuple[str, ...] | None:
            return None if values is None else validation.as_names(values, n, what, "row")

        source = _Source(
            storage=DenseStorage(
                matrix if members is None else frozen(members.mean(axis=0, dtype=np.float64))
            ),
            classes=names,
            labels=None if labels is None else validation.as_labels(labels, names, n),
            ids=per_row(ids, "ids"),
            groups=per_row(groups, "groups"),
            draw_keys=per_row(draw_keys, "draw keys"),
            logits=kept_logits,
            members=members,
        )
        self._point_at(source, np.arange(n))

    def _point_at(self, source: _Source, rows: Ints) -> None:
        self._source = source
        self._storage = source.storage
        self._rows = frozen(rows)
        self._pool: tuple[int, Floats] = (0, np.empty(0))

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<Scores: {len(self)} samples, {self.n_classes} classes>"

    # What the rows are

    @property
    def classes(self) -> tuple[str, ...]:
        return self._source.classes

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def has_ids(self) -> bool:
        return self._source.ids is not None

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """The ids given, or else the row numbers from 0. A view keeps its rows' ids."""
        if self.steps:
            return self.original.ids
        return self._pick(self._source.ids) or tuple(map(str, self._rows.tolist()))

    @cached_property
    def groups(self) -> tuple[str, ...] | None:
        return self._pick(self._source.groups)

    @cached_property
    def draw_keys(self) -> tuple[str, ...] | None:
        return self._pick(self._source.draw_keys)

    @cached_property
    def labels(self) -> Ints | None:
        """Column indices, −1 where missing; None if no row has a label."""
        labels = self._source.labels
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
        return self._source.logits is not None

    @property
    def n_members(self) -> int:
        return 1 if self._source.members is None else len(self._source.members)

    @property
    def logits(self) -> Floats | None:
        """A copy of the logits, in the shape they were given."""
        return None if self._source.logits is None else self._source.logits[..., self._rows, :]

    @property
    def members(self) -> Floats | None:
        """A copy of an ensemble's probabilities, members × n × C."""
        return None if self._source.members is None else self._source.members[:, self._rows]

    @cached_property
    def digest(self) -> str:
        """A hash of the content: equal digests mean the same scores, names and labels."""
        labels = None if self.labels is None else self.labels.tolist()
        described = [self.classes, self.ids, labels, self.groups, self.draw_keys]
        described += [repr(step) for step in self.steps]
        digest = hashlib.sha256(json.dumps(described).encode())
        for block in self.blocks():
            digest.update(block.data)
        for extra in (self._source.logits, self._source.members):
            if extra is not None:
                for rows in row_blocks(len(self), self.n_classes):
                    digest.update(np.take(extra, self._rows[rows], axis=-2).data)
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
        view = object.__new__(Scores)
        view._point_at(self._source, chosen)
        return view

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
        parent, step = self._source.parent, self._source.step
        return () if parent is None or step is None else (*parent.steps, step)

    @property
    def original(self) -> Scores:
        """The same rows before any step."""
        parent = self._source.parent
        return self if parent is None else parent.take(self._rows).original

    def after(self, step: Step, probs: Floats) -> Scores:
        """For a step to call: these samples, with the probabilities that it made."""
        source = _Source(
            storage=DenseStorage(frozen(probs)),
            classes=self.classes,
            labels=self.labels,
            ids=self.ids if self.has_ids else None,
            groups=self.groups,
            draw_keys=self.draw_keys,
            logits=None,
            members=None,
            parent=self,
            step=step,
        )
        changed = object.__new__(Scores)
        changed._point_at(source, np.arange(len(self)))
        return changed

    def through(self, steps: tuple[Step, ...]) -> Scores:
        """These scores after those steps, of which they may already have had the first."""
        if self.steps != steps[: len(self.steps)]:
            raise InputError(
                "These scores were scaled in another way than those that the rule was fitted on. "
                "Give the unscaled scores: the rule applies its own scaling."
            )
        scores = self
        for step in steps[len(self.steps) :]:
            scores = step.apply(scores)
        return scores

    # Questions about each row's values in falling order, p(1) ≥ p(2) ≥ …

    def top(self, k: int) -> tuple[Ints, Floats]:
        """The columns and probabilities of each row's k best classes. Ties go by column."""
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
        sizes = np.broadcast_to(np.clip(sizes, 0, self.n_classes), len(self))
        return self._storage.mass(self._rows, sizes)

    def size_for_mass(self, target: float) -> Ints:
        """The least s ≥ 1 with M(s) ≥ target; the number of non-zero classes if there is none."""
        sizes = self._storage.size_for_mass(self._rows, target - TOLERANCE)
        return np.minimum(sizes, self._support)

    def largest(self, count: int, *, max_rank: int | None = None) -> Floats:
        """The `count` largest entries of all rows together, falling; fewer if there are no more.

        With `max_rank`, only each row's first ranks take part.
        """
        max_rank = min(max_rank or self.n_classes, self.n_classes)
        available = len(self) * max_rank
        count = min(count, available)
        if count > _POOL_PER_ROW * len(self):
            return self._storage.largest(self._rows, count, max_rank)
        pooled_rank, pool = self._pool
        if pooled_rank != max_rank or len(pool) < count:
            pool = self._storage.largest(self._rows, min(2 * count, available), max_rank).copy()
            self._pool = max_rank, frozen(pool)
        return pool[:count]

    @cached_property
    def total_mass(self) -> Floats:
        """M(C). Rows are never renormalised, so rounding can leave it under 1."""
        return frozen(self.mass(self.n_classes))

    @cached_property
    def mean_ordered(self) -> Floats:
        """The mean over rows of p(1), of p(2), and so on."""
        sums = np.zeros(self.n_classes)
        for block in row_blocks(len(self), self.n_classes):
            sums += self._storage.ranked(self._rows[block], slice(None)).sum(0, dtype=np.float64)
        return frozen(sums / len(self))

    @cached_property
    def _support(self) -> Ints:
        return self.count_above(0)

    # Questions about one class per row

    def prob_of(self, columns: Ints) -> Floats:
        """Each row's probability for its column, in float64; NaN where the column is −1."""
        values = self._storage.entries(self._rows, np.maximum(columns, 0)).astype(np.float64)
        return np.where(columns < 0, np.nan, values)

    def rank_of(self, columns: Ints) -> Ints:
        """Each row's rank, from 1, for its column; C + 1 where the column is −1."""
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

    def member_blocks(self) -> Iterator[Floats]:
        """An ensemble's members × rows × C, a few megabytes at a time."""
        if (members := self._source.members) is not None:
            for block in row_blocks(len(self), self.n_members * self.n_classes):
                yield members[:, self._rows[block]]

    def to_dense(self) -> Floats:
        """A copy of the whole matrix."""
        return self._storage.dense(self._rows)

    # Identity

    def draws(self, seed: int = 0) -> Floats:
        """One uniform number per sample, the same whatever batch or view the sample is in."""
        return draws.uniform(self._source.keys[self._rows], seed)

    @cached_property
    def seen(self) -> Seen:
        if self.steps:
            return self.original.seen
        # The two best probabilities identify the rows without a pass over the whole matrix.
        best = self.top_probs(2).astype("<f4")
        fingerprint = hashlib.sha256(np.sort(best, axis=0).tobytes()).hexdigest()[:16]
        return Seen(fingerprint, self._source.token, self._rows)

    @property
    def scaled_on_itself(self) -> bool:
        return any(step.seen is not None and step.seen.overlaps(self.seen) for step in self.steps)

    def is_in_sample(self, fitted_on: Seen | None) -> bool:
        """Whether any of these rows went into that fit, or into their own scaling."""
        return self.scaled_on_itself or (fitted_on is not None and fitted_on.overlaps(self.seen))
