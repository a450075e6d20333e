"""The part of `Scores` that says what its rows are, and takes some of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core.errors import InputError
from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Bools, Floats, Ints, frozen
from shortlist.core.numerics.blocks import map_rows, row_blocks
from shortlist.core.numerics.exact import floor_count
from shortlist.core.scores.columns import Column
from shortlist.core.scores.sample_data import SampleData
from shortlist.core.scores.sparse_storage import SparseStorage
from shortlist.core.scores.storage import DenseStorage, Storage


class Samples(ABC):
    _data: SampleData
    _storage: Storage
    _rows: Ints
    """Which rows of the shared data this view holds."""

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def classes(self) -> tuple[str, ...]:
        return self._data.classes

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def notices(self) -> tuple[str, ...]:
        """What was skipped, assumed or corrected as the scores were read."""
        return self._data.notices

    @property
    def out_of_fold(self) -> bool:
        """If so, a guarantee set on them is approximate for the model that saw every row."""
        return self._data.out_of_fold

    @property
    def cut_short(self) -> bool:
        """Whether these are candidate lists, naming only some classes. Sets stay within them."""
        return isinstance(self._storage, SparseStorage)

    @property
    def has_ids(self) -> bool:
        return self._data.ids is not None

    @cached_property
    def groups(self) -> tuple[str, ...] | None:
        return self._pick(self._data.groups)

    @cached_property
    def draw_keys(self) -> tuple[str, ...] | None:
        return self._pick(self._data.draw_keys)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """Your own columns, such as a site, by name. Each has `tolist()`."""
        return {name: each.take(self._rows) for name, each in self._data.own_columns.items()}

    def column(self, name: str) -> Column:
        """One of `columns`, whatever its capitals, or an error that lists them."""
        alike = (each for each in self._data.own_columns if each.casefold() == name.casefold())
        if (known := name if name in self._data.own_columns else next(alike, None)) is None:
            have = some_of(list(self._data.own_columns), 12)
            remedy = f"Choose from {have}." if have else "Add it to the score file or the labels."
            raise InputError(f"These scores have no column “{name}”. {remedy}")
        return self.columns[known]

    @property
    def has_features(self) -> bool:
        return self._data.features is not None

    @property
    def features(self) -> Floats | None:
        """A copy of the embeddings, a row for each sample, if any were given."""
        return None if self._data.features is None else self._data.features[self._rows]

    @cached_property
    def labels(self) -> Ints | None:
        """Column indices, −1 where missing; None if no row has a label."""
        labels = self._data.labels
        if labels is None or (labels[self._rows] < 0).all():
            return None
        return frozen(labels[self._rows])

    @cached_property
    def labelled(self) -> Bools:
        return frozen(np.zeros(len(self), bool) if self.labels is None else self.labels >= 0)

    @cached_property
    def label_counts(self) -> Ints:
        """How many samples have each class as their label."""
        labels = np.empty(0, np.intp) if self.labels is None else self.labels[self.labelled]
        return frozen(np.bincount(labels, minlength=self.n_classes))

    @cached_property
    def independent(self) -> Bools:
        """The first row of each specimen. A test must not take its other photos for evidence."""
        if self.groups is None:
            return frozen(np.ones(len(self), bool))
        named = np.array(self.groups)
        first: Bools = named == ""
        first[np.unique(named, return_index=True)[1]] = True
        return frozen(first)

    @property
    def label_names(self) -> list[str | None]:
        """Each sample's label as a class name; None where it is missing."""
        columns = [-1] * len(self) if self.labels is None else self.labels.tolist()
        return [self.classes[column] if column >= 0 else None for column in columns]

    @property
    def precision(self) -> np.dtype[Any]:
        return self._storage.precision

    @property
    def has_logits(self) -> bool:
        return self._data.logits is not None

    @property
    def n_members(self) -> int:
        return 1 if self._data.members is None else len(self._data.members)

    @property
    def logits(self) -> Floats | None:
        """A copy of the logits, in the shape they were given."""
        return self._data.logits_of(self._rows)

    @property
    def members(self) -> Floats | None:
        """A copy of an ensemble's probabilities, members × n × C."""
        return None if self._data.members is None else self._data.members[:, self._rows]

    def _pick(self, values: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return None if values is None else tuple(values[row] for row in self._rows.tolist())

    # Views

    def take(self, rows: ArrayLike | slice) -> Self:
        """A view of some rows, chosen by position, mask or slice. Nothing is copied."""
        index = rows if isinstance(rows, slice) else np.atleast_1d(rows)
        if not isinstance(index, slice) and index.size == 0:
            index = slice(0)
        chosen = self._rows[index]
        if len(chosen) == 0:
            raise InputError("No rows were selected. Select at least one.")
        return self._view(chosen)

    @property
    def labelled_part(self) -> Self:
        """The rows that have a label. If all do, it is these scores, with what they remember."""
        return self if self.labelled.all() else self.take(self.labelled)

    @abstractmethod
    def _view(self, rows: Ints) -> Self: ...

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

    def split(self, fraction: float = 0.5, *, seed: int = 0) -> tuple[Self, Self]:
        """Two random views, the first with about `fraction` of the rows. Groups stay whole."""
        first = self.split_mask(fraction, seed=seed)
        return self.take(first), self.take(~first)

    # Whole rows

    def blocks(self) -> Iterator[Floats]:
        """The matrix, a few megabytes of rows at a time."""
        for block in row_blocks(len(self), self.n_classes):
            yield self._storage.dense(self._rows[block])

    def per_row(self, measure: Callable[[Floats], np.ndarray]) -> np.ndarray:
        """One number for each row, measured on a few threads, in blocks that it must not change."""
        if isinstance(self._storage, DenseStorage):
            return self._storage.by_pass(self._rows, lambda block, _: measure(block))
        return map_rows(
            lambda at: measure(self._storage.dense(self._rows[at])), len(self), self.n_classes
        )

    def member_blocks(self) -> Iterator[Floats]:
        """An ensemble's members × rows × C, a few megabytes at a time."""
        if (members := self._data.members) is not None:
            for block in row_blocks(len(self), self.n_members * self.n_classes):
                yield members[:, self._rows[block]]

    def to_dense(self) -> Floats:
        """A copy of the whole matrix."""
        return self._storage.dense(self._rows)
