"""A person's reviews of labels, from a table of ids and right labels."""

from shortlist.core import InputError
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.sample_ids import IdIndex
from shortlist.core.scores.validation import as_labels
from shortlist.data.dataset import Dataset
from shortlist.data.source import Source
from shortlist.data.store.reviews import Decision
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table import Table
from shortlist.data.tables.table_files import read_table

_ACTIONS = ("", "keep", "relabel", "drop", "skip")
_RIGHT_LABEL = ("new label", "right label", "correct label", *HEADERS["label"])


def read_reviews(source: Source, dataset: Dataset) -> dict[int, Decision]:
    with source.blamed():
        return decisions_in(read_table(source), dataset)


def decisions_in(table: Table, dataset: Dataset) -> dict[int, Decision]:
    """By row of the dataset. A line with neither a label nor a decision is a skip."""
    ids, names, actions = _columns(table)
    classes, labels = dataset.scores.classes, dataset.labels
    rows = _rows_of(ids, dataset)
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
        decision = _decision(line, action, name, is_own=is_own)
        if decisions.setdefault(rows[line], decision) != decision:
            raise InputError(
                f"Row {line + 1} gives “{ids[line]}” a second, different answer. Keep one."
            )
    if not decisions:
        raise InputError("It holds no review. Fill in the right label of each sample checked.")
    return decisions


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


def _rows_of(ids: list[str], dataset: Dataset) -> dict[int, int]:
    distinct = [*dict.fromkeys(ids)]
    row_of = {distinct[at]: row for at, row in IdIndex(dataset.scores.ids).match(distinct).items()}
    return {line: row_of[name] for line, name in enumerate(ids) if name in row_of}


def _decision(line: int, action: str, name: str, *, is_own: bool) -> Decision:
    if action == "drop":
        return Decision("drop")
    if is_own or (action == "keep" and not name):
        return Decision("keep")
    if action == "keep":
        raise InputError(f"Row {line + 1} says to keep the label, but gives another. Choose one.")
    if not name:
        raise InputError(f"Row {line + 1} says to relabel, but gives no label. Fill it in.")
    return Decision("relabel", name)
