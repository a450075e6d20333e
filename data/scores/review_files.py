"""A person's reviews of labels, from a table of ids and right labels."""

from typing import get_args

from shortlist.core import InputError
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.sample_ids import IdIndex
from shortlist.core.scores.validation import as_labels
from shortlist.data.dataset import Dataset
from shortlist.data.source import Source
from shortlist.data.store.reviews import Decision, Place
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table import Table
from shortlist.data.tables.table_files import read_table

_ACTIONS = ("", "keep", "relabel", "drop", "skip")
_RIGHT_LABEL = ("new label", "right label", "correct label", *HEADERS["label"])


def read_reviews(source: Source, dataset: Dataset) -> list[Decision]:
    with source.blamed():
        return decisions_in(read_table(source), dataset)


def decisions_in(table: Table, dataset: Dataset) -> list[Decision]:
    """A line with neither a label nor a decision is a skip."""
    ids, names, actions = _columns(table)
    places, reviewed_as = _places(table, len(ids)), _text_of(table, "reviewed as", len(ids))
    decisions = _decisions(dataset, ids, names, actions, [each[-1] for each in places])
    # Two places mean that the label was reviewed before the picture was dropped.
    twice = [at for at, each in enumerate(places) if len(each) > 1 and actions[at] == "drop"]
    reviews = _decisions(
        dataset,
        [ids[at] for at in twice],
        [reviewed_as[at] for at in twice],
        ["relabel" if reviewed_as[at] else "drop" for at in twice],
        [places[at][0] for at in twice],
    )
    if not decisions:
        raise InputError("It holds no review. Fill in the right label of each sample checked.")
    return reviews + decisions


def _decisions(
    dataset: Dataset, ids: list[str], names: list[str], actions: list[str], places: list[Place]
) -> list[Decision]:
    if not ids:
        return []
    classes, labels, rows = dataset.scores.classes, dataset.labels, _rows_of(ids, dataset)
    # An unknown name is usually a slip, but not one that is said to be a relabelling.
    known = NameIndex(classes)
    new = [
        action == "relabel" and not known.columns(name)
        for name, action in zip(names, actions, strict=True)
    ]
    old_names = ["" if is_new else name for name, is_new in zip(names, new, strict=True)]
    try:
        columns = as_labels(old_names, classes, len(names)).tolist()
    except InputError as error:
        raise InputError(
            f"{error} For a new name, put “relabel” in a column headed “decision”, and to leave a "
            "sample out, put “drop” there."
        ) from error
    decisions: dict[int, Decision] = {}
    for line, (action, column) in enumerate(zip(actions, columns, strict=True)):
        name = names[line] if new[line] else classes[column] if column >= 0 else ""
        if action == "skip" or not (name or action):
            continue
        if line not in rows:
            raise InputError(
                f"Row {line + 1} has the id “{ids[line]}”, which is not among the samples’ ids. "
                f"Use ids as the audit gives them, such as “{dataset.scores.ids[0]}”."
            )
        is_own = labels is not None and column >= 0 and column == labels[rows[line]]
        decision = _decision(line, rows[line], action, name, is_own=is_own).made_at(places[line])
        if decisions.setdefault(rows[line], decision) != decision:
            raise InputError(
                f"Row {line + 1} gives “{ids[line]}” a second, different answer. Keep one."
            )
    return list(decisions.values())


def _columns(table: Table) -> tuple[list[str], list[str], list[str]]:
    of_ids, of_labels = table.find(*HEADERS["id"]), table.find(*_RIGHT_LABEL)
    if not (of_ids and of_labels):
        raise InputError("Reviews need a column “id”, and a column “label” with the right label.")
    if table.overlong:
        raise InputError(
            f"Row {table.overlong[0] + 1} has more cells than the header. Put quotes around any "
            "name that holds a comma."
        )
    ids, names = table.text(of_ids[0]), table.text(of_labels[0])
    if not (found := table.find("decision")):
        return ids, names, [""] * len(ids)
    actions = [text.casefold() for text in table.text(found[0])]
    for line, action in enumerate(actions, start=1):
        if action not in _ACTIONS:
            raise InputError(
                f"Row {line} has the decision “{action}”. Use keep, relabel, drop or skip."
            )
    # The audit's own exports give every sample a label, whether or not anyone looked at it.
    if table.find("original label", "new label"):
        actions = [action or "skip" for action in actions]
    return ids, names, actions


def _places(table: Table, n_lines: int) -> list[list[Place]]:
    """A table cannot vouch for a random draw. That shows only in which samples it holds."""
    cards = {place: place for place in get_args(Place) if place not in ("spot check", "table")}
    cells = _text_of(table, "where", n_lines)
    return [[cards.get(it.strip().casefold(), "") for it in cell.split(";")] for cell in cells]


def _text_of(table: Table, header: str, n_lines: int) -> list[str]:
    return table.text(found[0]) if (found := table.find(header)) else [""] * n_lines


def _rows_of(ids: list[str], dataset: Dataset) -> dict[int, int]:
    distinct = [*dict.fromkeys(ids)]
    row_of = {distinct[at]: row for at, row in IdIndex(dataset.scores.ids).match(distinct).items()}
    return {line: row_of[name] for line, name in enumerate(ids) if name in row_of}


def _decision(line: int, row: int, action: str, name: str, *, is_own: bool) -> Decision:
    if action == "drop":
        return Decision(row, "drop")
    if is_own or (action == "keep" and not name):
        return Decision(row, "keep")
    if action == "keep":
        raise InputError(f"Row {line + 1} says to keep the label, but gives another. Choose one.")
    if not name:
        raise InputError(f"Row {line + 1} says to relabel, but gives no label. Fill it in.")
    return Decision(row, "relabel", name)
