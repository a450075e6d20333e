"""Labels that come in a file of their own."""

import re
from typing import Any

import numpy as np

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.sample_ids import IdIndex, are_file_names
from shortlist.core.scores.chunked_storage import RowSource
from shortlist.core.scores.validation import as_labels, as_names, means_missing
from shortlist.data import limits
from shortlist.data.botany.species_tables import names_in
from shortlist.data.scores.array_files import read_npy
from shortlist.data.scores.draft import Draft
from shortlist.data.scores.name_lists import table_of_names
from shortlist.data.source import Source
from shortlist.data.tables.one_hot import hot_columns
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table import Table
from shortlist.data.tables.table_files import FOLDER_HEADER

_LABEL_STUDIO_UPLOAD = re.compile(r"^/data/upload/\d+/[0-9a-f]{8}-")


def join_labels(
    draft: Draft, source: Source, within: limits.ScoreLimits, *, from_1: bool, logits: bool
) -> None:
    """By id where the file has ids, and otherwise one label per row, in order."""
    ids, may_have_moved, own = None, True, dict[str, list[str]]()
    if source.suffix == ".npy":
        labels = _from_array(draft, read_npy(source, within))
    else:
        table, columns = table_of_names(source, "samples", within)
        labels, ids = _labels_in(table, columns, draft), _ids_in(table, columns[0], draft)
        draft.notices += [f"{source.name}: {notice}" for notice in table.notices]
        _add_new_classes(draft, table, labels, logits)
        own = _own_columns(table, columns[0], ids)
        may_have_moved = not table.find(FOLDER_HEADER)  # There, another folder is another camera.
    if ids is not None:
        labels = [label if sample else "" for sample, label in zip(ids, labels, strict=True)]
    if from_1:
        labels = counted_from_1(draft, labels)
    if draft.lists is None and draft.n:
        # Checked here, so that a message gives the row in this file.
        as_labels(labels, draft.class_names, len(labels))
    if ids is not None:
        labels, rows = _by_id(draft, ids, labels, may_have_moved)
        own = {name: [cells[at] if at >= 0 else "" for at in rows] for name, cells in own.items()}
    elif len(labels) != draft.n:
        raise InputError(
            f"There are {len(labels):,} labels for {draft.n:,} samples. Give one for each, with "
            "-1 where it is missing, or add an id column."
        )
    else:
        draft.notices.append(
            f"No column of {source.name} holds the samples’ ids, so its labels are taken in row "
            "order. Check that both files have the same order."
        )
    if draft.labels is not None:
        draft.notices.append(f"The labels in {source.name} replace those in the score file.")
    draft.labels = labels
    draft.columns |= own


def _own_columns(table: Table, label_column: int, ids: list[str] | None) -> dict[str, list[str]]:
    """All but the label, the ids, and what an audit's own export adds."""
    known = {label_column, *table.find(*HEADERS["id"], *HEADERS["label"], "")}
    if table.find("original label", "new label"):
        return {}
    found = {name: table.text(at) for at, name in enumerate(table.names) if at not in known}
    return {name: cells for name, cells in found.items() if cells != ids}


def _from_array(draft: Draft, array: np.ndarray) -> list[str]:
    classes = draft.class_names
    if (
        array.shape[1:] == (len(classes),)
        and array.dtype.kind in "fiub"
        and np.isin(array, (0, 1)).all()
    ):
        columns, notices = hot_columns(array == 1)
        draft.notices += notices
        return _as_labels(columns.tolist(), classes)
    array = array[:, 0] if array.shape[1:] == (1,) else array
    return list(as_names(array, len(np.atleast_1d(array)), "labels", "row"))


def _labels_in(table: Table, columns: list[int], draft: Draft) -> list[str]:
    """A column headed as the label; else, of names at several ranks, those that the model has."""
    if table.find(*HEADERS["label"]) or len(table.names) == 1:
        return table.text(columns[0])
    known = NameIndex(draft.class_names)

    def share_known(names: list[str]) -> int:
        return sum(bool(known.columns(name)) for name in names[:1000])

    return max([*map(table.text, columns), names_in(table) or []], key=share_known)


def _add_new_classes(draft: Draft, table: Table, labels: list[str], logits: bool) -> None:
    """An unknown label is usually a slip, but not one that a review chose by relabelling."""
    if draft.lists is not None or not (found := table.find("decision")):
        return
    classes, decided = draft.class_names, zip(labels, table.text(found[0]), strict=True)
    known = NameIndex(classes)
    chosen = {label for label, decision in decided if decision == "relabel" and label}
    if new := sorted(label for label in chosen if not known.columns(label)):
        draft.classes = [*classes, *new]
        draft.values = _widened(draft.values, len(new), -np.inf if logits else 0)
        draft.logits = _widened(draft.logits, len(new), -np.inf)
        draft.notices.append(
            f"The model has no score for these new labels, so they count as misses: {some_of(new)}."
        )


def _widened(matrix: Any, n_columns: int, value: float) -> Any:
    if isinstance(matrix, RowSource):
        matrix = matrix.read(np.arange(matrix.shape[0]))
    if matrix is None or matrix.ndim < 2:
        return matrix
    columns = np.full((*matrix.shape[:-1], n_columns), value, np.float32)
    return np.concatenate([matrix, columns], axis=-1)


def counted_from_1(draft: Draft, labels: Any) -> list[str]:
    classes, columns = draft.class_names, []
    for row, text in enumerate(as_names(labels, len(labels), "labels", "row"), start=1):
        number = text.removesuffix(".0")
        if means_missing(text):
            columns.append(-1)
        elif number.isdecimal() and 1 <= int(number) <= len(classes):
            columns.append(int(number) - 1)
        else:
            raise InputError(
                f"Row {row} has the label “{text}”, but labels that count from 1 run from 1 to "
                f"{len(classes)}. Correct it, or do not say that they count from 1."
            )
    return _as_labels(columns, classes)


def _as_labels(columns: list[int], classes: tuple[str, ...]) -> list[str]:
    """By name, since a number might be another class's name. By number if names repeat."""
    names = classes if len(set(classes)) == len(classes) else [*map(str, range(len(classes)))]
    return ["" if column < 0 else names[column] for column in columns]


def _ids_in(table: Table, label_column: int, draft: Draft) -> list[str] | None:
    """The column that holds the most of the scores' ids, whatever it is called.

    If none holds any, it is one that is headed or written like ids, which then fails to join.
    """
    by_header = table.find(*HEADERS["id"], "")
    columns = {
        at: [_LABEL_STUDIO_UPLOAD.sub("", cell) for cell in table.text(at)]
        for at in dict.fromkeys([*by_header, *range(len(table.names))])
        if at != label_column
    }
    if draft.ids is None or not columns:
        return next((ids for at, ids in columns.items() if at in by_header), None)
    samples = {str(sample) for sample in draft.ids}
    index = IdIndex([*samples])
    found = {at: len(index.match_moved([*{*ids} - {""}])[0]) for at, ids in columns.items()}
    like_ids = [at for at, ids in columns.items() if at in by_header or are_file_names(ids)]
    best = max(found, key=found.__getitem__)
    # A few numbers match by chance, but names do not.
    worded = not all(cell.isdecimal() for cell in columns[best] if cell)
    if 2 * found[best] > min(len(samples), len(table.cells)) or (found[best] and worded):
        return columns[best]
    return columns[max(like_ids, key=found.__getitem__)] if like_ids else None


def _by_id(
    draft: Draft, ids: list[str], labels: list[str], may_have_moved: bool
) -> tuple[list[str], list[int]]:
    """Each sample's label, and its row in the file or −1."""
    samples = [str(name) for name in (range(draft.n) if draft.ids is None else draft.ids)]
    known, given = [*dict.fromkeys(samples)], [*dict.fromkeys(filter(None, ids))]
    if ids == samples and len(known) < len(samples):  # Photos from two cameras can share a name.
        return labels, [*range(len(ids))]
    index = IdIndex(known)
    matches, notices = index.match_moved(given) if may_have_moved else (index.match(given), [])
    sample_of = {given[theirs]: known[ours] for theirs, ours in matches.items()}
    strangers = [name for name in given if name not in sample_of]
    if not matches or (strangers and draft.ids is None):
        numbered = " The scores have no ids, so their rows count from 0." * (draft.ids is None)
        remedy = ", or remove the id column to match by position" * may_have_moved
        raise InputError(
            f"The id “{[*strangers, ''][0]}” is not among the scores’ ids, which start with "
            f"“{samples[0]}”.{numbered} Use the same ids{remedy}."
        )
    label_of: dict[str, str] = {}
    for row, (name, label) in enumerate(zip(ids, labels, strict=True), start=1):
        if (
            label
            and name in sample_of
            and name_key(label_of.setdefault(sample_of[name], label)) != name_key(label)
        ):
            raise InputError(f"Row {row} gives “{name}” a second, different label. Keep one.")
    draft.notices += notices
    if without_id := ids.count(""):
        draft.notices.append(f"Rows of labels not used, as they have no id: {without_id:,}.")
    if strangers:
        draft.notices.append(f"Labels not used, as no sample has that id: {some_of(strangers)}.")
    if unlabelled := [sample for sample in samples if sample not in label_of]:
        draft.notices.append(f"Samples that got no label: {some_of(unlabelled)}.")
    row_of = {sample_of[name]: row for row, name in enumerate(ids) if name in sample_of}
    return [label_of.get(it, "") for it in samples], [row_of.get(it, -1) for it in samples]
