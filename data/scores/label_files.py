"""Labels and class names that come in files of their own."""

from dataclasses import replace
from typing import Any

import numpy as np

from shortlist.core import InputError
from shortlist.core.names.class_names import ClassNames, name_key, some_of
from shortlist.core.scores.chunked_storage import RowSource
from shortlist.core.scores.validation import as_labels, as_names, means_missing
from shortlist.data import limits
from shortlist.data.scores.array_files import read_npy
from shortlist.data.scores.draft import Draft
from shortlist.data.source import Source
from shortlist.data.tables.roles import HEADERS, OTHER_LABEL_HEADERS
from shortlist.data.tables.table_files import Table, header_key, read_table

_LABEL_HEADERS = (*HEADERS["label"], *OTHER_LABEL_HEADERS, "classes", "name", "y")


def name_classes(draft: Draft, source: Source, within: limits.ScoreLimits) -> None:
    """From an array, one name per line, or a table, which may number its names."""
    if draft.lists is not None:
        raise InputError("Candidate lists name their own classes. Leave this file out.")
    if source.suffix == ".npy":
        draft.classes = read_npy(source, within)
        return
    table, columns = _table_of_names(source, within)
    worded = [at for at in columns if not all(map(str.isdecimal, table.text(at)))]
    draft.classes = names = table.text((worded or columns)[0])
    orders = set()
    for at in range(len(table.names)):
        numbers = [int(cell) for cell in table.text(at) if cell.isdecimal()]
        if table.text(at) != names and sorted(numbers) in (
            [*range(len(names))],
            [*range(1, len(names) + 1)],
        ):
            orders.add(tuple(np.argsort(numbers).tolist()))
    # A column that merely counts the lines says nothing.
    orders.discard(tuple(range(len(names))))
    if len(orders) > 1:
        raise InputError("Two of its columns number the classes differently. Keep one.")
    if orders:
        draft.classes = [names[row] for row in orders.pop()]
        draft.notices.append(f"The names in {source.name} were put in the order of their numbers.")


def join_labels(
    draft: Draft, source: Source, within: limits.ScoreLimits, *, from_1: bool, logits: bool
) -> None:
    """By id where the file has ids, and otherwise one label per row, in order."""
    ids = None
    if source.suffix == ".npy":
        array = read_npy(source, within)
        array = array[:, 0] if array.shape[1:] == (1,) else array
        labels = list(as_names(array, len(np.atleast_1d(array)), "labels", "row"))
    else:
        table, columns = _table_of_names(source, within)
        labels, ids = table.text(columns[0]), _ids_in(table, columns[0], draft)
        draft.notices += [f"{source.name}: {notice}" for notice in table.notices]
        _add_new_classes(draft, table, labels, logits)
        if ids is None and len(table.names) > 1:
            draft.notices.append(
                f"No column of {source.name} holds the samples’ ids, so its labels are taken in "
                "row order. Check that both files have the same order."
            )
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


def _add_new_classes(draft: Draft, table: Table, labels: list[str], logits: bool) -> None:
    """An unknown label is usually a slip, but not one that a review chose by relabelling."""
    if draft.lists is not None or not (found := table.find("decision")):
        return
    classes, decided = _classes(draft), zip(labels, table.text(found[0]), strict=True)
    known = ClassNames(classes)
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
    """Column numbers from 1, as the names of those columns or, where names repeat, from 0."""
    classes, shifted = _classes(draft), []
    distinct = len(set(classes)) == len(classes)
    for row, text in enumerate(as_names(labels, len(labels), "labels", "row"), start=1):
        number = text.removesuffix(".0")
        if means_missing(text):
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


def _table_of_names(source: Source, within: limits.ScoreLimits) -> tuple[Table, list[int]]:
    """The table, or a plain list as one, and the columns that may hold names, likeliest first."""
    table = read_table(source, header=False, within=within)
    if len(table.names) > 1:
        table = read_table(source, within=within)
        if found := table.find(*_LABEL_HEADERS):
            return table, found
        if source.suffix != ".txt":
            raise InputError(
                f"None of the columns {some_of(table.names)} is called label, class or species. "
                "Give the column of names one of those headers, or save a plain list as .txt."
            )
        table = read_table(source, header=False, whole_lines=True, within=within)
    if header_key(table.text(0)[0]) in map(header_key, _LABEL_HEADERS):
        table = replace(table, cells=table.cells.iloc[1:])
    return table, [0]


def _ids_in(table: Table, label_column: int, draft: Draft) -> list[str] | None:
    """The column that holds most of the scores' ids, whatever it is called; else by its header."""
    by_header = table.find(*HEADERS["id"], "")
    others = [
        at for at in dict.fromkeys([*by_header, *range(len(table.names))]) if at != label_column
    ]
    if draft.ids is not None and others:
        sample_keys = {name_key(str(sample)) for sample in draft.ids}
        found = {at: len(sample_keys & set(map(name_key, table.text(at)))) for at in others}
        best = max(others, key=found.__getitem__)
        if 2 * found[best] > min(len(sample_keys), len(table.cells)):
            return table.text(best)
    return next((table.text(at) for at in by_header if at != label_column), None)


def _by_id(draft: Draft, ids: list[str], labels: list[str]) -> list[str]:
    samples = [str(name) for name in (range(draft.n) if draft.ids is None else draft.ids)]
    if ids == samples and len(set(samples)) < len(
        samples
    ):  # Photos from two cameras can share a name.
        return labels
    # Ids that differ only in case are told apart; otherwise case and accents do not matter.
    key = name_key if len({*map(name_key, samples)}) == len(set(samples)) else str
    label_of: dict[str, str] = {}
    for row, (sample, label) in enumerate(zip(ids, labels, strict=True), start=1):
        if label and name_key(label_of.setdefault(key(sample), label)) != name_key(label):
            raise InputError(f"Row {row} gives “{sample}” a second, different label. Keep one.")
    known = set(map(key, samples))
    strangers = [sample for sample in ids if key(sample) not in known]
    if len(strangers) == len(ids) or (strangers and draft.ids is None):
        numbered = " The scores have no ids, so their rows count from 0." * (draft.ids is None)
        raise InputError(
            f"The id “{strangers[0]}” is not among the scores’ ids, which start with "
            f"“{samples[0]}”.{numbered} Use the same ids, or remove the id column to match by "
            "position."
        )
    if strangers:
        draft.notices.append(f"Labels not used, as no sample has that id: {some_of(strangers)}.")
    if unlabelled := [sample for sample in samples if key(sample) not in label_of]:
        draft.notices.append(f"Samples that got no label: {some_of(unlabelled)}.")
    return [label_of.get(key(sample), "") for sample in samples]
