"""What a `Scores` and all its views share, and how it is built from a caller's input. Private."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core.errors import InputError
from shortlist.core.numerics import draws
from shortlist.core.numerics.arrays import Floats, Ints, Keys, frozen
from shortlist.core.numerics.blocks import row_blocks
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.scores import inputs, validation
from shortlist.core.scores.chunked_storage import ChunkedStorage, RowSource
from shortlist.core.scores.columns import Column
from shortlist.core.scores.sparse_storage import SparseStorage
from shortlist.core.scores.storage import DenseStorage, Storage

_PER_ROW = ("ids", "groups", "draw_keys")


@dataclass(frozen=True, eq=False)
class SampleData:
    storage: Storage
    classes: tuple[str, ...]
    labels: Ints | None
    ids: tuple[str, ...] | None
    groups: tuple[str, ...] | None
    draw_keys: tuple[str, ...] | None
    notices: tuple[str, ...]
    logits: Floats | RowSource | None = None
    members: Floats | None = None
    out_of_fold: bool = False
    own_columns: Mapping[str, Column] = field(default_factory=dict)
    features: Floats | None = None
    token: str = field(default_factory=lambda: uuid.uuid4().hex)

    @cached_property
    def keys(self) -> Keys:
        if texts := self.draw_keys or self.ids:
            return draws.keys_from_text(texts)
        n = self.storage.shape[0]
        rows = np.arange(n)
        if isinstance(self.storage, SparseStorage):
            return draws.keys_from_lists(n, *self.storage.listed(rows), self.classes)
        return draws.keys_from_values(lambda at: self.storage.dense(rows[at]), n, self.classes)

    def logits_of(self, rows: Ints) -> Floats | None:
        if self.logits is None or isinstance(self.logits, np.ndarray):
            return None if self.logits is None else self.logits[..., rows, :]
        return self.logits.read(rows)


def from_matrix(probs: ArrayLike | None, logits: ArrayLike | None, **given: Any) -> SampleData:
    (probs, from_probs), (logits, from_logits) = map(inputs.unframed, (probs, logits))
    described = from_logits | from_probs | {k: v for k, v in given.items() if v is not None}
    described["own_columns"] = {
        **from_probs.get("own_columns", {}),
        **(given.get("own_columns") or {}),
    }
    kept_logits = None if logits is None else validation.as_matrix(logits, "logits")[0]
    if probs is not None:
        matrix, is_checked = validation.as_matrix(probs, "probabilities")
    elif kept_logits is not None:
        matrix, is_checked = validation.softmax(kept_logits), True
    else:
        raise InputError("There are no scores. Give either probabilities or logits.")
    if kept_logits is not None and kept_logits.shape != matrix.shape:
        raise InputError(
            f"The probabilities have shape {matrix.shape} and the logits {kept_logits.shape}. "
            "Give both in one shape, or only one of them."
        )
    width = matrix.shape[-1]
    names = validation.as_names(
        described.get("classes", range(width)), width, "class names", "column"
    )
    if not is_checked:
        validation.check_probabilities(matrix, names)
    members = matrix if matrix.ndim == 3 else None
    mean = matrix if members is None else frozen(members.mean(axis=0, dtype=np.float64))
    return _described(DenseStorage(mean), names, described, logits=kept_logits, members=members)


@dataclass(frozen=True)
class _Softmax:
    logits: RowSource

    @property
    def shape(self) -> tuple[int, int]:
        return self.logits.shape

    def read(self, rows: Ints) -> Floats:
        return validation.softmax(self.logits.read(rows), first_row=int(rows[0]))


def from_chunks(probs: RowSource | None, logits: RowSource | None, **described: Any) -> SampleData:
    source = probs or (logits and _Softmax(logits))
    if source is None or (logits is not None and logits.shape != source.shape):
        raise InputError("Give probabilities, logits, or both in one shape.")
    n, width = source.shape
    classes = described.get("classes")
    names = validation.as_names(
        range(width) if classes is None else classes, width, "class names", "column"
    )
    for block in row_blocks(n, width):
        validation.check_probabilities(
            source.read(np.arange(block.start, block.stop)), names, block.start
        )
    return _described(ChunkedStorage(source), names, described, logits=logits)


def from_lists(
    lengths: ArrayLike,
    columns: ArrayLike,
    probs: ArrayLike,
    classes: Iterable[Any],
    **described: Any,
) -> SampleData:
    names = tuple(classes)
    names = validation.as_names(names, len(names), "class names", "column")
    n, rows, where, values = validation.as_lists(lengths, columns, probs, names)
    sums = np.bincount(rows, values, n)
    if over := int((sums > 1 + TOLERANCE).sum()):
        values = values / np.where(sums > 1 + TOLERANCE, sums, 1)[rows]
        notice = f"{over:,} of the lists added up to more than 1, and were scaled down to 1."
        described["notices"] = [*described["notices"], notice]
    storage: Storage = SparseStorage((n, len(names)), rows, where, values)
    if len(values) == n * len(names) and sums.min() > 1 - 1e-3:  # Nothing was cut after all.
        storage = DenseStorage(frozen(storage.dense(np.arange(n))))
    return _described(storage, names, described)


def from_step(probs: Floats | SparseStorage, **described: Any) -> SampleData:
    """What a step made of scores that were validated already."""
    if isinstance(probs, SparseStorage):
        return SampleData(probs, **described)
    if probs.ndim == 2:
        return SampleData(DenseStorage(frozen(probs)), **described)
    mean = frozen(probs.mean(axis=0, dtype=np.float64))
    return SampleData(DenseStorage(mean), members=frozen(probs), **described)


def _described(
    storage: Storage, classes: tuple[str, ...], given: dict[str, Any], **matrices: Any
) -> SampleData:
    n, notices = storage.shape[0], list(given["notices"])
    ids, groups, draw_keys = (
        None if given.get(what) is None else validation.as_names(given[what], n, what, "row")
        for what in _PER_ROW
    )
    labels = None
    if given.get("labels") is not None:
        texts = inputs.untensored(given["labels"])
        if not (isinstance(texts, np.ndarray) and texts.dtype.kind in "iu"):
            texts = validation.as_names(texts, n, "labels", "row")
        labels = validation.as_labels(texts, classes, n)
        notices += validation.suspect_shift(texts, labels, storage)
    return SampleData(
        storage,
        classes,
        labels,
        ids,
        groups,
        draw_keys,
        tuple(dict.fromkeys(notices)),
        out_of_fold=bool(given.get("out_of_fold")),
        own_columns=as_columns(given.get("own_columns") or {}, n),
        features=as_features(given.get("features"), n),
        **matrices,
    )


def as_columns(given: Mapping[str, Iterable[Any]], n: int) -> dict[str, Column]:
    return {str(name): Column.of(values, n, name) for name, values in given.items()}


def as_features(given: ArrayLike | None, n: int) -> Floats | None:
    if given is None:
        return None
    features = np.asarray(inputs.untensored(given))
    if features.ndim > 2 and set(features.shape[2:]) == {1}:  # As a network's pooling gives them.
        features = features.reshape(features.shape[:2])
    if (
        features.ndim != 2
        or len(features) != n
        or features.dtype.kind not in "fiu"
        or not features.size
    ):
        raise InputError(
            f"The features have shape {features.shape}, for {n:,} samples. Give a row of numbers "
            "for each sample."
        )
    if not np.isfinite(features).all():
        row = int(np.isfinite(features).all(axis=1).argmin()) + 1
        raise InputError(f"The features of row {row} are not all numbers. Correct them.")
    return frozen(features.astype(np.float32))
