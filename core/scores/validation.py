"""Checks that turn what a caller passes to `Scores` into trusted arrays."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shortlist.core.errors import InputError
from shortlist.core.names.matching import NameIndex
from shortlist.core.numerics.arrays import Bools, Floats, Ints, frozen
from shortlist.core.numerics.blocks import map_blocks, map_rows, row_blocks
from shortlist.core.scores.inputs import untensored
from shortlist.core.scores.storage import Storage

_SUM_SLACK = 0.01
_ROWS_TO_TELL = 3
_MOST_LOST_TO_ROUNDING = 0.25
# Steps from 0 to 1, how exactly a value lies on one, and how much of a step it may have lost.
# Models for phones cut their scores to a byte, which a file may then round to four decimals.
_GRIDS = ((100, 1e-6, 0.5), (1_000, 1e-6, 0.5), (10_000, 1e-6, 0.5), (255, 6e-5, 1), (256, 6e-5, 1))


def as_matrix(values: ArrayLike, what: str) -> tuple[Floats, bool]:
    """A read-only float32 or float64 array of n × C or members × n × C.

    Also whether it was seen to hold plain probabilities, which costs little as it is copied.
    """
    try:
        array = np.asarray(untensored(values))
    except ValueError as error:
        raise InputError(
            f"The rows of {what} differ in length. Give every row one value per class."
        ) from error
    if array.dtype.kind not in "fiub":
        raise InputError(f"The {what} hold {array.dtype} values. Give numbers only.")
    if array.ndim not in (2, 3):
        raise InputError(
            f"The {what} have shape {array.shape}. Give a row per sample and a column per class, "
            "or members × samples × classes for an ensemble."
        )
    if 0 in array.shape[:-1] or array.shape[-1] < 2:
        raise InputError(
            f"The {what} have shape {array.shape}. Give at least one sample and two classes."
        )
    dtype = np.float32 if array.dtype in (np.float16, np.float32) else np.float64
    if not array.flags.writeable:
        return frozen(np.asarray(array, dtype, order="C")), False
    # It is copied, or its owner could change it under the cached sort.
    copy = np.empty(array.shape, dtype)

    def fill(rows: slice) -> Bools:
        copy[..., rows, :] = array[..., rows, :]
        return _plainly_valid(copy, rows)

    is_plain = bool(map_rows(fill, *array.shape[-2:]).all())
    return frozen(copy), is_plain


def as_names(values: Iterable[Any], count: int, what: str, per: str) -> tuple[str, ...]:
    values = untensored(values)
    whole = isinstance(values, np.ndarray) and values.dtype.kind in "iu"
    flat = _flat(values, what)
    names = tuple(map(str if whole or set(map(type, flat)) == {str} else _text, flat))
    if len(names) != count:
        raise InputError(f"There are {len(names)} {what} for {count} {per}s. Give one per {per}.")
    return names


def check_probabilities(probs: Floats, classes: Sequence[str], first_row: int = 0) -> None:
    for index, matrix in enumerate(probs if probs.ndim == 3 else [probs]):
        member = f" of member {index + 1}" if probs.ndim == 3 else ""
        if map_rows(partial(_plainly_valid, matrix), *matrix.shape).all():
            continue
        if not (matrix.min() >= 0 and matrix.max() <= 1 + _SUM_SLACK):
            row, column = np.argwhere(~((matrix >= 0) & (matrix <= 1 + _SUM_SLACK)))[0]
            value = matrix[row, column]
            remedy = (
                "Fill it in, or remove the row."
                if np.isnan(value)
                else "If these scores are logits, say so; if they are counts or percentages, "
                "divide each row by its total."
            )
            raise InputError(
                f"Row {first_row + row + 1}{member}, class “{classes[column]}” holds {value:g}, "
                f"which is not a probability between 0 and 1. {remedy}"
            )
        sums = matrix.sum(axis=1, dtype=np.float64)
        off = np.flatnonzero(np.abs(sums - 1) > _SUM_SLACK)
        for block in row_blocks(len(off), matrix.shape[1]):
            wrong = off[block][~_explained_by_rounding(matrix[off[block]], sums[off[block]])]
            if len(wrong):
                raise InputError(
                    f"Row {first_row + wrong[0] + 1}{member} sums to {sums[wrong[0]]:.4g}, not 1. "
                    "Check that there is a column for every class and for nothing else. If each "
                    "class has an independent (sigmoid) score, divide each row by its total."
                )


def _plainly_valid(matrix: Floats, rows: slice) -> Bools:
    """The quick check that nearly every file passes. NaN fails it."""
    block = matrix[..., rows, :]
    sums = np.einsum("...j->...", block).ravel()  # It is twice as quick as `sum`.
    return np.asarray((np.abs(sums - 1) < _SUM_SLACK / 2) & (block.min() >= 0))


def _explained_by_rounding(rows: Floats, sums: Floats) -> Bools:
    """Whether each row is rounded so coarsely that its sum may be this far from 1."""
    explained = np.zeros(len(rows), dtype=bool)
    # Only a non-zero entry can have been rounded up.
    entries = np.where(sums > 1, np.count_nonzero(rows, axis=1), rows.shape[1])
    for steps, precision, lost in _GRIDS:
        rounded = np.abs(rows - (rows * steps).round() / steps).max(axis=1) < precision
        slack = np.minimum(entries * lost / steps, _MOST_LOST_TO_ROUNDING)
        explained |= rounded & (np.abs(sums - 1) <= slack + 1e-6)
    return explained


def softmax(logits: Floats, first_row: int = 0) -> Floats:
    """Probabilities from logits, worked out in float64. A logit of −∞ is probability zero."""
    table = logits.reshape(-1, logits.shape[-1])
    probs = np.empty_like(table)

    def fill(block: slice) -> None:
        top = table[block].max(axis=1, keepdims=True).astype(np.float64)
        if not np.isfinite(top).all():
            row = block.start + int(np.argmin(np.isfinite(top)))
            raise InputError(
                f"Row {first_row + row % logits.shape[-2] + 1} of the logits, column "
                f"{table[row].argmax() + 1}, is missing or infinite. Fill it in, or remove the row."
            )
        weights = table[block] - top
        np.exp(weights, out=weights)
        np.divide(weights, weights.sum(axis=1, keepdims=True), out=probs[block])

    map_blocks(fill, *table.shape)
    return frozen(probs.reshape(logits.shape))


def as_labels(labels: Iterable[Any], classes: Sequence[str], n: int) -> Ints:
    """Column indices, −1 where a label is missing.

    Labels are class names if they all can be, and otherwise indices from 0. The two are never
    mixed, since that would shift some labels and not others.

    >>> as_labels(["b", None, "a"], ["a", "b"], 3), as_labels([1, -1, 0], ["a", "b"], 3)
    (array([ 1, -1,  0]), array([ 1, -1,  0]))
    """
    if isinstance(labels, np.ndarray) and labels.dtype.kind in "iu" and labels.shape == (n,):
        if are_numbered(classes) and labels.min() >= -1 and labels.max() < len(classes):
            return frozen(labels.astype(np.intp))
        distinct, places = np.unique_inverse(labels)
        with suppress(InputError):  # The long way round can say in which row.
            return frozen(as_labels(distinct.tolist(), classes, len(distinct))[places])
    texts = as_names(labels, n, "labels", "row")
    names = NameIndex(classes)
    numbers = {text: _whole_number(text) for text in set(texts) if text}
    # A spreadsheet writes the label 3 as 3.0 once a cell in its column is empty.
    found = {
        text: names.columns(text) or ([] if number is None else names.columns(str(number)))
        for text, number in numbers.items()
    }
    given = {text for text in numbers if found[text] or not means_missing(text)}
    unknown = {text for text in given if not found[text]}

    def first(among: set[str]) -> str:
        row = next(row for row, text in enumerate(texts) if text in among)
        return f"Row {row + 1} has the label “{texts[row]}”"

    if not unknown:
        if ambiguous := {text for text in given if len(found[text]) > 1}:
            raise InputError(
                f"{first(ambiguous)}, and several classes have that name. Rename them, or give "
                "labels as column numbers from 0."
            )
        index = {text: found[text][0] for text in given}
    else:
        index = {text: number for text in given if (number := numbers[text]) is not None}
        if len(index) < len(given):
            remedy = "Correct it, or leave it empty."
            if are_numbered(classes):
                remedy = (
                    "The classes have no names: give them in column order (--classes), which for "
                    "scikit-learn and cleanlab is alphabetical. Or number the labels from 0."
                )
            raise InputError(
                f"{first(unknown)}, which is not one of the {len(classes)} classes. {remedy}"
            )
        if outside := {text for text in given if not 0 <= index[text] < len(classes)}:
            raise InputError(
                f"{first(outside)}, but the classes are numbered 0 to {len(classes) - 1}. If the "
                "labels count from 1, say so, subtract 1, or give class names."
            )
    return frozen(np.fromiter(map(index.get, texts, repeat(-1)), np.intp, len(texts)))


def are_numbered(classes: Sequence[str]) -> bool:
    """Whether they are just the column numbers, as when no names were given."""
    return tuple(classes) == tuple(map(str, range(len(classes))))


def means_missing(text: str) -> bool:
    """How R, pandas and spreadsheets write a missing label. A class of that name comes first."""
    return text.casefold() in ("", "na", "n/a", "#n/a", "nan", "<na>") or _whole_number(text) == -1


def suspect_shift(texts: Sequence[str] | Ints, labels: Ints, storage: Storage) -> list[str]:
    """A warning for numbers that fit as indices from 0, but look as though they count from 1."""
    rows = np.flatnonzero(labels >= 0)
    if len(rows) < _ROWS_TO_TELL or labels[rows].min() == 0:
        return []
    if any(_whole_number(str(texts[row])) != labels[row] for row in rows[:_ROWS_TO_TELL]):
        return []
    as_given, shifted = (storage.entries(rows, labels[rows] - by).mean() for by in (0, 1))
    if shifted <= 2 * as_given:
        return []
    return [
        "No label is 0, and the scores fit far better with every label one lower. If the labels "
        "count from 1, say so: they were read as counting from 0."
    ]


def as_lists(
    lengths: ArrayLike, columns: ArrayLike, probs: ArrayLike, classes: Sequence[str]
) -> tuple[int, Ints, Ints, Floats]:
    """The number of samples, and each candidate's row, column and probability."""
    counts, where, values = (np.asarray(untensored(part)) for part in (lengths, columns, probs))
    flat = counts.ndim == where.ndim == values.ndim == 1 and values.dtype.kind in "fiu"
    whole = counts.dtype.kind in "iu" and where.dtype.kind in "iu"
    if not (
        flat
        and whole
        and 0 < len(where) == len(values) == sum(counts.tolist())
        and counts.min() >= 0
    ):
        raise InputError(
            "The lists do not fit together. Give a column and a probability for each candidate."
        )
    if len(classes) < 2 or where.min() < 0 or where.max() >= len(classes):
        raise InputError(
            "The lists need two or more classes, and columns among them. Give more candidates."
        )
    rows, where = np.repeat(np.arange(len(counts)), counts.astype(np.intp)), where.astype(np.intp)
    if not (valid := (values >= 0) & (values <= 1 + _SUM_SLACK)).all():
        at = int(valid.argmin())
        raise InputError(
            f"Sample {rows[at] + 1}, class “{classes[where[at]]}” has the score {values[at]:g}, "
            "which is not between 0 and 1. If the scores are percentages, say so."
        )
    if len(np.unique(rows * len(classes) + where)) < len(rows):
        raise InputError("A list names one class twice. Remove one of the two.")
    return len(counts), rows, where, values.astype(np.float64)


def _flat(values: Iterable[Any], what: str) -> list[Any]:
    array = np.asarray(values if hasattr(values, "shape") else list(values), dtype=object)
    if array.ndim != 1 or isinstance(values, str):
        raise InputError(f"The {what} have shape {array.shape}. Give a flat list.")
    return list(array.tolist())


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if (
        value is None
        or type(value).__name__ == "NAType"
        or (isinstance(value, float | np.floating) and np.isnan(value))
    ):
        return ""
    return str(value)


def _whole_number(text: str) -> int | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return int(number) if number.is_integer() else None
