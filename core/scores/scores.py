"""`Scores`: a classifier's probabilities for some samples, and the steps that they went through."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core.errors import InputError
from shortlist.core.memo import remembered
from shortlist.core.numerics import draws
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.numerics.blocks import row_blocks
from shortlist.core.results import PREVIEWED, frame, preview
from shortlist.core.scores import sample_data, validation
from shortlist.core.scores.chunked_storage import RowSource
from shortlist.core.scores.fitted_rows import RANKS_HASHED, FittedRows
from shortlist.core.scores.ranking import Ranking
from shortlist.core.scores.sample_data import SampleData
from shortlist.core.scores.sparse_storage import SparseStorage
from shortlist.core.scores.specimens import without_false_specimens

if TYPE_CHECKING:
    import pandas as pd


class Step(Protocol):
    """A change from `Scores` to `Scores`, such as a scaling. Equal steps do the same thing."""

    @property
    def seen(self) -> FittedRows | None: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    def apply(self, scores: Scores) -> Scores: ...


class _Change(NamedTuple):
    step: Step
    before: Scores
    same_rows: bool
    """If so, their ids, draws and identity carry over."""
    same_classes: bool


class Scores(Ranking):
    """A classifier's probabilities for some samples, with their labels if you have them.

    Scores are checked once, and never change. A pandas table's header names the classes, and its
    `id`, `label` and `group` columns are used as such. A writable array is copied, and a read-only
    one is used in place.

    Args:
        probs: A samples × classes array, tensor or table whose rows add up to 1. An ensemble is
            members × samples × classes.
        classes: A name for each column. By default, the column numbers.
        labels: The right class of each sample, by name or column number. None, NaN, "" and −1 mean
            that it is not known.
        ids: A name for each sample. By default, the row numbers.
        groups: The specimen of each sample. A split keeps a specimen whole.
        logits: Raw outputs, in place of `probs`. If both are given, `probs` decide.
        draw_keys: A text for each sample that fixes its random draws. By default its id, or else
            its row's values.
        notices: Sentences about how the scores were read, to keep with them.
        out_of_fold: Whether each sample was scored by a copy of the model that was trained without
            it. A guarantee set on such scores is called approximate.
        columns: Your own values for each sample, by name, such as `{"site": [...]}`. A table's
            other columns of text are kept as such too.
        features: An embedding of each sample, for the audit's map and odd samples.

    Examples:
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
        columns: Mapping[str, Any] | None = None,
        features: ArrayLike | None = None,
    ) -> None:
        per_row: dict[str, Any] = {"labels": labels, "ids": ids, "groups": groups}
        per_row |= {"draw_keys": draw_keys, "own_columns": columns, "features": features}
        self._point_at(
            sample_data.from_matrix(
                probs, logits, classes=classes, notices=notices, out_of_fold=out_of_fold, **per_row
            )
        )
        if groups is None:
            self._data = without_false_specimens(self._data)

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
        return cls._of(sample_data.from_lists(lengths, columns, probs, classes, **described))

    @classmethod
    def from_chunks(
        cls, probs: RowSource | None, logits: RowSource | None, **described: Any
    ) -> Scores:
        """For a reader to call: a matrix that is read some rows at a time, and never held whole."""
        return cls._of(sample_data.from_chunks(probs, logits, **described))

    @classmethod
    def _of(
        cls, shared: SampleData, rows: Ints | None = None, made_by: _Change | None = None
    ) -> Self:
        scores = object.__new__(cls)
        scores._point_at(shared, rows, made_by)
        return scores

    def _point_at(
        self, shared: SampleData, rows: Ints | None = None, made_by: _Change | None = None
    ) -> None:
        self._data = shared
        self._storage = shared.storage
        self._rows = frozen(np.arange(shared.storage.shape[0]) if rows is None else rows)
        self._made_by = made_by
        self._pools: dict[int, Floats] = {}

    def _view(self, rows: Ints) -> Self:
        return self._of(self._data, rows, self._made_by)

    def __repr__(self) -> str:
        return f"<Scores: {len(self)} samples, {self.n_classes} classes>"

    def with_labels(self, labels: Iterable[Any]) -> Self:
        """The same samples with these labels, which are class names or column numbers."""
        known = np.full(self._storage.shape[0], -1)
        texts = validation.as_names(labels, len(self), "labels", "row")
        known[self._rows] = validation.as_labels(texts, self.classes, len(self))
        return self._of(replace(self._data, labels=frozen(known)), self._rows, self._made_by)

    def with_columns(self, columns: Mapping[str, Any], features: ArrayLike | None = None) -> Self:
        """The same samples with these columns of your own too, and any `features`."""
        n, places = len(self), np.zeros(self._storage.shape[0], np.intp)
        places[self._rows] = np.arange(n)
        given = {key: it.take(places) for key, it in sample_data.as_columns(columns, n).items()}
        data = replace(self._data, own_columns={**self._data.own_columns, **given})
        if (vectors := sample_data.as_features(features, n)) is not None:
            data = replace(data, features=vectors[places])
        return self._of(data, self._rows, self._made_by)

    def _repr_html_(self) -> str:
        first = self.take(slice(PREVIEWED))
        table = first.to_frame()
        table = table.assign(
            **{k: it.tolist() for k, it in first.columns.items() if k not in table}
        )
        return preview(table, f"Scores: {len(self):,} samples, {self.n_classes:,} classes")

    def anonymised(self, ids: Iterable[str]) -> Self:
        """Stored scores under other ids, with numbers for groups, and no own columns."""
        numbers = {name: f"specimen {n}" for n, name in enumerate(dict.fromkeys(self.groups or ()))}
        groups = self.groups and tuple(name and numbers[name] for name in self.groups)
        data = replace(self._data, ids=tuple(ids), groups=groups, notices=(), own_columns={})
        return self._of(data, self._rows, self._made_by)

    def with_plausible_specimens(self) -> Self:
        """For a reader to call: without the groups, and with a notice, if they are no specimens."""
        return self._of(without_false_specimens(self._data), self._rows, self._made_by)

    def noting(self, notices: Iterable[str]) -> Self:
        noted = replace(self._data, notices=tuple(dict.fromkeys([*self.notices, *notices])))
        return self._of(noted, self._rows, self._made_by)

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with a column for each class, indexed by id, and a `label` if any."""
        table = frame(self.to_dense(), columns=self.classes, index=self.ids)
        if self.labels is not None:
            table.insert(0, "label", self.label_names, allow_duplicates=True)
        return table.rename_axis("id")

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
        if "ids" not in changes:
            described |= {"own_columns": self.columns, "features": self.features}
        made_by = _Change(step, self, "ids" not in changes, "classes" not in changes)
        return self._of(sample_data.from_step(probs, **described | changes), made_by=made_by)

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

    # Identity

    @cached_property
    def ids(self) -> tuple[str, ...]:
        """The ids given, or else the row numbers from 0. A view keeps its rows' ids."""
        if (original := self.original) is not self:
            return original.ids
        return self._pick(self._data.ids) or tuple(map(str, self._rows.tolist()))

    @cached_property
    def digest(self) -> str:
        """A hash of the content: equal digests mean the same scores, names and labels."""
        labels = None if self.labels is None else self.labels.tolist()
        described = [self.classes, self.ids, labels, self.groups, self.draw_keys]
        described += [repr(step) for step in self.steps]
        described += [(name, column.tolist()) for name, column in self.columns.items()]
        digest = hashlib.sha256(json.dumps(described).encode())
        if (features := self.features) is not None:
            digest.update(features.data)
        for block in self.to_lists() if self.cut_short else self.blocks():
            digest.update(block.data)
        for rows in row_blocks(len(self), self.n_classes):
            if (logits := self._data.logits_of(self._rows[rows])) is not None:
                digest.update(np.ascontiguousarray(logits).data)
        if (members := self._data.members) is not None:
            for rows in row_blocks(len(self), self.n_classes):
                digest.update(np.take(members, self._rows[rows], axis=-2).data)
        return digest.hexdigest()

    @remembered(1)
    def draws(self, seed: int = 0) -> Floats:
        """One uniform number per sample, the same whatever batch or view the sample is in."""
        original = self.original
        return frozen(draws.uniform(original._data.keys[original._rows], seed))

    @cached_property
    def seen(self) -> FittedRows:
        if (original := self.original) is not self:
            return original.seen
        return FittedRows.of(self.top_probs(RANKS_HASHED), self._data.token, self._rows)

    @property
    def scaled_on_itself(self) -> bool:
        """Whether any of these rows, or of the rows pooled into them, went into their scaling."""
        pooling = self.original._made_by
        since = self.steps[len(self.original.steps) :]
        return any(self._overlaps(step.seen) for step in since) or (
            pooling is not None and pooling.before.scaled_on_itself
        )

    def is_in_sample(self, fitted_on: FittedRows | None) -> bool:
        """Whether any of these rows went into that fit, or into their own scaling."""
        return self.scaled_on_itself or self._overlaps(fitted_on)

    def _overlaps(self, seen: FittedRows | None) -> bool:
        if seen is None:
            return False
        original = self.original
        exact = seen.overlaps_rows(original._data.token, original._rows)
        return self._overlaps_by_value(seen) if exact is None else exact

    @remembered(4)
    def _overlaps_by_value(self, seen: FittedRows) -> bool:
        return seen.overlaps(self.seen)


ScoresLike: TypeAlias = Scores | ArrayLike


def as_scores(
    given: ScoresLike, labels: Iterable[Any] | None = None, classes: Sequence[str] | None = None
) -> Scores:
    """What a caller passed, as `Scores`. `classes` name the columns of a plain array that fits."""
    if isinstance(given, Scores):
        return given if labels is None else given.with_labels(labels)
    scores = Scores(given, labels=labels)
    fits = classes is not None and len(classes) == scores.n_classes
    if fits and classes != scores.classes and validation.are_numbered(scores.classes):
        return Scores(given, labels=labels, classes=classes)
    return scores
