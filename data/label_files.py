"""Labels and class names that come in files of their own."""

from typing import Any

import numpy as np

from shortlist.core import InputError
from shortlist.core.names import name_key, some_of
from shortlist.core.validation import as_labels, as_names
from shortlist.data import limits
from shortlist.data.array_files import read_npy
from shortlist.data.draft import Draft
from shortlist.data.roles import HEADERS, OTHER_LABEL_HEADERS
from shortlist.data.source import Source
from shortlist.data.tables import header_key, read_table

_LABEL_HEADERS = (*HEADERS["label"], *OTHER_LABEL_HEADERS, "classes", "name", "y")


def read_class_names(source: Source, within: limits.ScoreLimits) -> Any:
    """In column order: an array, one name per line, or a table's column of names."""
    if source.suffix == ".npy":
        return read_npy(source, within)
    return _names_and_ids(source, within)[0]


def join_labels(draft: Draft, source: Source, within: limits.ScoreLimits, *, from_1: bool) -> None:
    """By id where the file has ids, and otherwise one label per row, in order."""
    ids = None
    if source.suffix == ".npy":
        array = read_npy(source, within)
        array = array[:, 0] if array.shape[1:] == (1,) else array
        labels = list(as_names(array, len(np.atleast_1d(array)), "labels", "row"))
    else:
        labels, ids, notices = _names_and_ids(source, within)
        draft.notices += [f"{source.name}: {notice}" for notice in notices]
    if from_1:
        labels = counted_from_1(draft, labels)
    if draft.lists is None and draft.n:
        # Checked here, so that a message gives the row in this file.
        as_labels(labels, _classes(draft), len(labels))
    if ids is not None:
        labels = _by_id(draft, ids, labels)
    elif len(labels) != draft.n:
        raise InputError(
            f"There are {len(labels):,} labels for {draft.n:,} samples. Give one for each, with "
            "-1 where it is missing, or add an id column."
        )
    if draft.labels is not None:
        draft.notices.append(f"The labels in {source.name} replace those in the score file.")
    draft.labels = labels


def counted_from_1(draft: Draft, labels: Any) -> list[str]:
    """Column numbers from 1, as the names of those columns or, where names repeat, from 0."""
    classes, shifted = _classes(draft), []
    distinct = len(set(classes)) == len(classes)
    for row, text in enumerate(as_names(labels, len(labels), "labels", "row"), start=1):
        number = text.removesuffix(".0")
        if number in ("", "-1"):
            shifted.append("")
        elif number.isdecimal() and 1 <= int(number) <= len(classes):
            shifted.append(classes[int(number) - 1] if distinct else str(int(number) - 1))
        else:
            raise InputError(
                f"Row {row} has the label “{text}”, but labels that count from 1 run from 1 to "
                f"{len(classes)}. Correct it, or do not say that they count from 1."
            )
    return shifted


def _classes(draft: Draft) -> tuple[str, ...]:
    if draft.classes is not None:
        return as_names(draft.classes, np.size(draft.classes), "class names", "column")
    shape = np.shape(draft.logits if draft.values is None else draft.values)
    return tuple(map(str, range(shape[-1] if shape else 0)))


def _names_and_ids(
    source: Source, within: limits.ScoreLimits
) -> tuple[list[str], list[str] | None, tuple[str, ...]]:
    """A table's column of names with its ids, or a plain list; and the reader's notices."""
    table = read_table(source, header=False, within=within)
    if len(table.names) > 1:
        table = read_table(source, within=within)
        if found := table.find(*_LABEL_HEADERS):
            ids = next(map(table.text, table.find(*HEADERS["id"], "")), None)
            return table.text(found[0]), ids, table.notices
        if source.suffix != ".txt":
            raise InputError(
                f"None of the columns {some_of(table.names)} is called label, class or species. "
                "Give the column of names one of those headers, or save a plain list as .txt."
            )
        table = read_table(source, header=False, whole_lines=True, within=within)
    cells = table.text(0)
    has_header = header_key(cells[0]) in map(header_key, _LABEL_HEADERS)
    return cells[has_header:], None, table.notices


def _by_id(draft: Draft, ids: list[str], labels: list[str]) -> list[str]:
    own = [str(name) for name in (range(draft.n) if draft.ids is None else draft.ids)]
    # Ids that differ only in case are told apart; otherwise case and accents do not matter.
    key = name_key if len({*map(name_key, own)}) == len(set(own)) else str
    label_of: dict[str, str] = {}
    for row, (sample, label) in enumerate(zip(ids, labels, strict=True), start=1):
        if label and name_key(label_of.setdefault(key(sample), label)) != name_key(label):
            raise InputError(f"Row {row} gives “{sample}” a second, different label. Keep one.")
    known = set(map(key, own))
    strangers = [sample for sample in ids if key(sample) not in known]
    if len(strangers) == len(ids) or (strangers and draft.ids is None):
        numbered = " The scores have no ids, so their rows count from 0." * (draft.ids is None)
        raise InputError(
            f"The id “{strangers[0]}” is not among the scores’ ids, which start with “{own[0]}”."
            f"{numbered} Use the same ids, or remove the id column to match by position."
        )
    if strangers:
        draft.notices.append(f"Labels not used, as no sample has that id: {some_of(strangers)}.")
    if unlabelled := [sample for sample in own if key(sample) not in label_of]:
        draft.notices.append(f"Samples that got no label: {some_of(unlabelled)}.")
    return [label_of.get(key(sample), "") for sample in own]
