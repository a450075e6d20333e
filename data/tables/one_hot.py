"""Labels given as a 1 in the right class's column, and 0 in the others."""

from dataclasses import replace

import numpy as np

from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.data.tables.table import Table, header_key

_ON, _OFF = ("1", "1.0", "true"), ("0", "0.0", "false", "")
# Roboflow gives the photos that nobody labelled a column too.
_NO_CLASS = ("unlabeled", "unlabelled")


def hot_columns(marks: Bools) -> tuple[Ints, list[str]]:
    """Each row's marked column, or −1 unless there is just one, and any notice."""
    counts = marks.sum(axis=1)
    several = (np.flatnonzero(counts > 1) + 1).tolist()
    notices = [f"Rows that mark several classes, and so got no label: {some_of(several)}."]
    return np.where(counts == 1, marks.argmax(axis=1), -1), notices * bool(several)


def from_one_hot(table: Table) -> Table | None:
    """The table with a column “label” in place of its one-hot columns, if it has any."""
    cells = [np.strings.lower(table.text(at)) for at in range(len(table.names))]
    hot = [
        at
        for at, column in enumerate(cells)
        if table.names[at] and np.isin(column, _ON + _OFF).all()
    ]
    if len(hot) < 2:
        return None
    columns, notices = hot_columns(np.column_stack([np.isin(cells[at], _ON) for at in hot]))
    if 2 * (columns >= 0).sum() <= len(columns):
        return None
    classes = ["" if header_key(table.names[at]) in _NO_CLASS else table.names[at] for at in hot]
    others = [at for at in range(len(cells)) if at not in hot]
    return replace(
        table,
        names=[*(table.names[at] for at in others), "label"],
        cells=table.cells.iloc[:, others].assign(one_hot=np.array([*classes, ""])[columns]),
        notices=(*table.notices, *notices),
    )
