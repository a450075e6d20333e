"""`Sets`: one set of classes per sample."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Bools, Floats, Ints, frozen
from shortlist.core.numerics.blocks import how_many, row_blocks
from shortlist.core.results import PREVIEWED, frame, preview
from shortlist.core.scores import validation
from shortlist.core.scores.entries import Entries, entries_reaching
from shortlist.core.scores.scores import Scores

if TYPE_CHECKING:
    import pandas as pd


class Sets(ABC):
    """A set of classes for each sample. A fitted rule's `predict` returns them.

    `sets[i]` is one sample's columns, best first, and `sets.names(i)` is their names. A slice, a
    mask or a list of rows gives the `Sets` of those samples.

    Attributes:
        scores: The scores that the sets were chosen from.
        sizes: The number of classes in each set.
        in_sample: Whether the rule was fitted on any of these samples.
        notes: Sentences on anything that the rule could not do.

    Examples:
        >>> scores = Scores([[0.1, 0.7, 0.2], [0.5, 0.3, 0.2]], classes=["ash", "elm", "oak"])
        >>> sets = TopK(2).fit().predict(scores)
        >>> sets.names(0), sets[0], sets[:1]
        (['elm', 'oak'], array([1, 2]), <Sets: 1 samples, mean size 2>)
    """

    def __init__(self, scores: Scores, sizes: Ints) -> None:
        self.scores = scores
        self.sizes = frozen(sizes)
        self.in_sample = False
        self.notes: tuple[str, ...] = ()

    @staticmethod
    def from_sizes(scores: Scores, sizes: ArrayLike) -> Sets:
        """Each row's most probable classes, as many as its size says and it lists."""
        counts = np.array(sizes, dtype=np.intp)
        if counts.shape != (len(scores),) or counts.min() < 0 or counts.max() > scores.n_classes:
            raise InputError(f"Give {len(scores)} sizes, each from 0 to {scores.n_classes}.")
        return _PrefixSets(
            scores, np.minimum(counts, scores.support) if scores.cut_short else counts
        )

    @staticmethod
    def from_indices(scores: Scores, indices: Iterable[Iterable[int]]) -> Sets:
        """Any classes at all: a list of columns for each row."""
        lists = [np.unique(np.fromiter(columns, np.intp)) for columns in indices]
        if len(lists) != len(scores):
            raise InputError(f"There are {len(lists)} sets for {len(scores)} rows. Give one each.")
        columns = np.concatenate(lists)
        if ((columns < 0) | (columns >= scores.n_classes)).any():
            raise InputError(f"A set may hold only columns from 0 to {scores.n_classes - 1}.")
        rows = np.repeat(np.arange(len(scores)), [len(members) for members in lists])
        probs = scores.take(rows).prob_of(columns) if len(rows) else np.empty(0)
        return _ListedSets(scores, Entries.ordered(rows, columns, probs))

    @staticmethod
    def from_thresholds(scores: Scores, thresholds: ArrayLike) -> Sets:
        """The classes that reach a threshold of their own."""
        levels = np.array(thresholds, dtype=np.float64)
        if levels.shape != (scores.n_classes,):
            raise InputError(f"Give {scores.n_classes} thresholds, one for each class.")
        if (levels == levels[0]).all() and levels[0] == scores.precision.type(levels[0]):
            return Sets.from_sizes(scores, scores.count_at_least(levels[0]))
        if (entries := entries_reaching(scores, levels)) is not None:
            return _ListedSets(scores, entries)
        return _ThresholdSets(scores, levels, with_top=False)

    @property
    @abstractmethod
    def mass(self) -> Floats:
        """The probability inside each set."""

    @abstractmethod
    def _columns_of(self, row: int) -> Ints: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Ints]: ...

    @abstractmethod
    def contains(self, columns: Ints | int) -> Bools:
        """Whether each set holds a column: one for all rows, or one for each. −1 is in no set."""

    @abstractmethod
    def _with_top(self) -> Sets: ...

    def _take(self, rows: Ints) -> Sets:
        return Sets.from_indices(self.scores.take(rows), map(self._columns_of, rows.tolist()))

    @overload
    def __getitem__(self, rows: int | np.integer[Any]) -> Ints: ...

    @overload
    def __getitem__(self, rows: slice | Ints | Bools | list[int]) -> Sets: ...

    def __getitem__(self, rows: Any) -> Ints | Sets:
        if not isinstance(rows, slice) and np.ndim(rows) == 0:
            return self._columns_of(rows)
        taken = self._take(np.arange(len(self))[rows])
        return taken.annotated(in_sample=self.in_sample, notes=self.notes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __repr__(self) -> str:
        return f"<Sets: {len(self)} samples, mean size {self.sizes.mean():.3g}>"

    def _repr_html_(self) -> str:
        title = f"Sets: {len(self):,} samples, {self.sizes.mean():.3g} names on average"
        return preview(self[:PREVIEWED].to_frame(), title)

    def covers(self, labels: Iterable[Any]) -> Bools:
        """Whether each set holds its label, given as `Scores` takes them. False where missing."""
        if labels is not self.scores.labels:
            labels = validation.as_labels(labels, self.scores.classes, len(self))
        return self.contains(np.asarray(labels))

    @cached_property
    def missed(self) -> Bools:
        """True where a sample has a label, and its set lacks it."""
        if self.scores.labels is None:
            return self.scores.labelled
        return frozen(self.scores.labelled & ~self.contains(self.scores.labels))

    def with_labels(self, labels: Iterable[Any] | None) -> Self:
        """The same sets, to be measured against these labels. None keeps the ones they have."""
        if labels is None:
            return self
        sets = copy.copy(self)
        sets.scores = self.scores.with_labels(labels)
        vars(sets).pop("missed", None)
        return sets

    def names(self, row: int) -> list[str]:
        """The class names in one sample's set, best first."""
        return [self.scores.classes[column] for column in self[row]]

    def keep_top(self) -> Sets:
        """The same sets with each row's best class added, so that none is empty."""
        return self._with_top().annotated(in_sample=self.in_sample, notes=self.notes)

    def annotated(self, *, in_sample: bool = False, notes: Iterable[str] = ()) -> Self:
        sets = copy.copy(self)
        sets.in_sample, sets.notes = in_sample, tuple(notes)
        return sets

    def to_frame(self) -> pd.DataFrame:
        """A pandas table, indexed by id: `set`, `size`, `mass`, and any `label` and `covered`."""
        scores = self.scores
        names = [[scores.classes[column] for column in columns] for columns in self]
        table = frame({"set": names, "size": self.sizes, "mass": self.mass}, index=scores.ids)
        if scores.labels is not None:
            table["label"], table["covered"] = scores.label_names, ~self.missed
            table["covered"] = table["covered"].astype("boolean").where(scores.labelled)
        return table.rename_axis("id")

    def to_mask(self) -> Bools:
        """A samples × classes array that is True where the class is in the sample's set."""
        mask = np.zeros((len(self), self.scores.n_classes), dtype=bool)
        for row, columns in enumerate(self):
            mask[row, columns] = True
        return mask


def joined(scores: Scores, parts: Sequence[tuple[Ints, Sets]]) -> Sets:
    """The sets of all rows, from those of some rows at a time."""
    order = np.argsort(np.concatenate([rows for rows, _ in parts]))
    if all(isinstance(sets, _PrefixSets) for _, sets in parts):
        return _PrefixSets(scores, np.concatenate([sets.sizes for _, sets in parts])[order])
    members = [columns for _, sets in parts for columns in sets]
    return Sets.from_indices(scores, map(members.__getitem__, order.tolist()))


class _PrefixSets(Sets):
    """Only the sizes are stored; columns are worked out for the rows that are asked for."""

    @cached_property
    def mass(self) -> Floats:
        return frozen(self.scores.mass(self.sizes))

    def _columns_of(self, row: int) -> Ints:
        columns: Ints = self.scores.take([row]).top(int(self.sizes[row]))[0][0]
        return columns

    def __iter__(self) -> Iterator[Ints]:
        for block in row_blocks(len(self), self.scores.n_classes):
            sizes = self.sizes[block]
            ranked, _ = self.scores.take(block).top(int(sizes.max()))
            for columns, size in zip(ranked, sizes, strict=True):
                yield columns[:size]

    def contains(self, columns: Ints | int) -> Bools:
        if columns is self.scores.labels:
            return self.scores.label_rank <= self.sizes
        return self.scores.rank_of(np.broadcast_to(columns, len(self))) <= self.sizes

    def _with_top(self) -> Sets:
        return Sets.from_sizes(self.scores, np.maximum(self.sizes, 1))

    def _take(self, rows: Ints) -> Sets:
        return _PrefixSets(self.scores.take(rows), self.sizes[rows])


class _ListedSets(Sets):
    """Distinct (row, column) pairs, for sets that skip a more probable class."""

    def __init__(self, scores: Scores, entries: Entries) -> None:
        super().__init__(scores, np.bincount(entries.rows, minlength=len(scores)))
        self._rows, self._columns, self._probs = (
            entries.rows,
            frozen(entries.columns),
            entries.probs,
        )
        self._ends = self.sizes.cumsum()

    @cached_property
    def mass(self) -> Floats:
        return frozen(np.bincount(self._rows, self._probs, len(self)).astype(np.float64))

    def _columns_of(self, row: int) -> Ints:
        return self._columns[self._ends[row] - self.sizes[row] : self._ends[row]]

    def __iter__(self) -> Iterator[Ints]:
        return (self[row] for row in range(len(self)))

    def contains(self, columns: Ints | int) -> Bools:
        wanted = np.broadcast_to(columns, len(self))[self._rows]
        return np.bincount(self._rows[self._columns == wanted], minlength=len(self)) > 0

    def _with_top(self) -> Sets:
        best = self.scores.best
        lacking = np.flatnonzero(~self.contains(best) & (best >= 0))
        starts = (self._ends - self.sizes)[lacking]
        return _ListedSets(
            self.scores,
            Entries(
                np.insert(self._rows, starts, lacking),
                np.insert(self._columns, starts, best[lacking]),
                np.insert(self._probs, starts, self.scores.ordered(1)[lacking]),
            ),
        )

    def _take(self, rows: Ints) -> Sets:
        sizes = self.sizes[rows]
        owners = np.repeat(np.arange(len(rows)), sizes)
        places = np.arange(len(owners)) + (self._ends[rows] - sizes.cumsum())[owners]
        entries = Entries(owners, self._columns[places], self._probs[places])
        return _ListedSets(self.scores.take(rows), entries)


class _ThresholdSets(Sets):
    """Kept as thresholds, since a list of pairs can be larger than the matrix itself."""

    def __init__(self, scores: Scores, levels: Floats, *, with_top: bool) -> None:
        # Rounded up to the matrix's precision, which changes no comparison and halves its cost.
        with np.errstate(over="ignore"):
            near = levels.astype(scores.precision)
        self._levels = np.where(near < levels, np.nextafter(near, np.inf), near)
        self._has_top = with_top
        super().__init__(scores, scores.per_row(lambda block: how_many(self._kept(block))))

    def _kept(self, block: Floats) -> Bools:
        kept = block >= self._levels
        if self._has_top:
            rows, best = np.arange(len(block)), block.argmax(axis=1)
            kept[rows, best] |= block[rows, best] > 0
        return kept

    def _members(self, block: Floats) -> Iterator[Ints]:
        for probs, kept in zip(block, self._kept(block), strict=True):
            yield np.flatnonzero(kept)[np.argsort(-probs[kept], kind="stable")]

    @cached_property
    def mass(self) -> Floats:
        def inside(block: Floats) -> Floats:
            at = np.flatnonzero(self._kept(block))
            return np.bincount(at // block.shape[1], block.take(at), len(block)).astype(np.float64)

        return frozen(self.scores.per_row(inside))

    def _columns_of(self, row: int) -> Ints:
        return next(self._members(self.scores.take([row]).to_dense()))

    def __iter__(self) -> Iterator[Ints]:
        for block in self.scores.blocks():
            yield from self._members(block)

    def contains(self, columns: Ints | int) -> Bools:
        columns = np.broadcast_to(columns, len(self))
        reached = self.scores.prob_of(columns) >= self._levels[columns]
        return reached | (columns == self.scores.best) if self._has_top else reached

    def _with_top(self) -> Sets:
        return _ThresholdSets(self.scores, self._levels, with_top=True)

    def _take(self, rows: Ints) -> Sets:
        return _ThresholdSets(self.scores.take(rows), self._levels, with_top=self._has_top)
