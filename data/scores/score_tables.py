"""Tables of scores: a column per class, or a row per candidate."""

import numpy as np
import pandas as pd

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.data.scores.draft import Draft
from shortlist.data.tables.numbers import from_percent, required_numbers
from shortlist.data.tables.roles import HEADERS, OTHER_LABEL_HEADERS, Layout
from shortlist.data.tables.table_files import Coded

_TOTALS = ("total", "totals", "sum", "mean", "average")


def draft_from_table(layout: Layout, *, logits: bool) -> Draft:
    if "id" in layout.roles and len(layout.table.cells) > 1:
        last = str(layout.table.cells.iloc[-1, layout.roles.index("id")])
        if name_key(last) in _TOTALS:
            raise InputError(f"The last row, “{last}”, looks like totals, not a sample. Remove it.")
    draft = _long(layout) if layout.is_long else _wide(layout, logits)
    draft.notices[:0] = layout.table.notices
    unused = [
        at
        for at in layout.table.find(*HEADERS["label"], *OTHER_LABEL_HEADERS * (not layout.is_long))
        if layout.roles[at] == "ignore"
    ]
    if unused and "label" in layout.roles:
        taken, other = (layout.table.names[at] for at in (layout.roles.index("label"), unused[0]))
        draft.notices.append(f"The labels are taken from “{taken}”, and not from “{other}”.")
    return draft


def _wide(layout: Layout, logits: bool) -> Draft:
    table = layout.table
    classes = [table.names[at] for at in layout.numbers]
    if len(classes) < 2:
        raise InputError(
            f"Among the columns {some_of(table.names)}, fewer than two hold scores. Give a column "
            "per class, or a row per candidate with the columns id, species and score."
        )
    header = pd.to_numeric(pd.Series(classes).str.replace(",", "."), errors="coerce")
    if header.notna().all() and ((header % 1 != 0).any() or header.duplicated().any()):
        raise InputError("The first row holds scores, not names. Add a row of class names.")
    if "" in classes:
        position = [*layout.numbers][classes.index("")] + 1
        raise InputError(f"Column {position} holds scores but has no name. Add it to the header.")
    columns = [required_numbers(table, at, values) for at, values in layout.numbers.items()]
    draft = Draft(
        frozen(np.column_stack(columns)),
        classes=classes,
        labels=layout.text("label"),
        ids=layout.text("id"),
        groups=layout.text("group"),
    )
    if layout.left_out:
        draft.notices.append(
            f"Columns not used, as they are no scores: {some_of(layout.left_out)}."
        )
    if logits:
        draft.notices.append(f"The numbers are read as logits.{draft.which_classes()}")
    return draft


def _long(layout: Layout) -> Draft:
    table, ids, names = layout.table, layout.coded("id"), layout.coded("candidate")
    if ids is None or names is None or "score" not in layout.roles:
        lacking = next(role for role in ("id", "candidate", "score") if role not in layout.roles)
        raise InputError(
            f"This looks like a row per candidate, but no column is its “{lacking}”. Call one "
            f"{lacking}, or give it that role."
        )
    for role, cells in (("id", ids), ("candidate", names)):
        if "" in cells.texts:
            header = table.names[layout.roles.index(role)]
            row = int((cells.codes == cells.texts.index("")).argmax())
            raise InputError(f"Row {row + 1}, column “{header}” is empty. Fill it in.")
    at = layout.roles.index("score")
    probs = required_numbers(table, at, layout.numbers[at])
    if "%" in table.names[at] and probs.max() > 1:
        probs = from_percent(probs)
    if (probs < 0).any():
        row = int(probs.argmin())
        raise InputError(
            f"Row {row + 1}, column “{table.names[at]}” holds {probs[row]:g}, which is not a "
            "probability. Correct it."
        )
    draft = draft_from_candidates(ids, names, probs, layout.coded("candidate-id"))
    draft.labels = _per_sample(ids, layout.coded("label"), "label")
    draft.groups = _per_sample(ids, layout.coded("group"), "specimen")
    return draft


def draft_from_candidates(
    ids: Coded, names: Coded, probs: Floats, keys: Coded | None = None
) -> Draft:
    """`keys` tell apart classes that have the same name."""
    identity = names.by_name().astype(np.int64)
    if keys is not None:
        ranks = np.argsort(np.argsort(np.array(keys.texts, object)))
        identity = identity * len(ranks) + ranks[keys.codes]
    _, first_rows, columns = np.unique(identity, return_index=True, return_inverse=True)
    if (
        twice := pd.Series(ids.codes.astype(np.int64) * len(first_rows) + columns).duplicated()
    ).any():
        row = int(twice.argmax())
        raise InputError(
            f"Row {row + 1} lists “{names[row]}” a second time for “{ids[row]}”. Remove one, or "
            "add a species id column if they are two classes."
        )
    order = np.argsort(ids.codes, kind="stable")
    return Draft(
        probs[order],
        lists=(np.bincount(ids.codes), columns[order]),
        classes=[names[row] for row in first_rows],
        ids=ids.texts,
    )


def _per_sample(ids: Coded, cells: Coded | None, what: str) -> list[str] | None:
    """One value for each id, which may stand on any or all of its rows."""
    if cells is None:
        return None
    filled = np.flatnonzero(np.array([*map(bool, cells.texts)])[cells.codes])
    first, names = np.full(len(ids.texts), len(ids.codes)), cells.by_name()
    np.minimum.at(first, ids.codes[filled], filled)
    if (differs := names[filled] != names[first[ids.codes[filled]]]).any():
        row = int(filled[differs.argmax()])
        raise InputError(
            f"Row {row + 1} gives “{ids[row]}” the {what} “{cells[row]}”, but an earlier row gave "
            f"“{cells[first[ids.codes[row]]]}”. Keep one."
        )
    return [cells[row] if row < len(ids.codes) else "" for row in first.tolist()]
