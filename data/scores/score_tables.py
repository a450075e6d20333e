"""Tables of scores: a column per class, a row per candidate, or the best few on each row."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from shortlist.core import InputError
from shortlist.core.names.class_names import TIDYMODELS_PREFIX, name_key, some_of
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.core.scores.validation import means_missing
from shortlist.data.other_formats import refuse_lists_in_cells
from shortlist.data.scores.draft import Draft
from shortlist.data.tables.numbers import from_percent, numbers_in, required_numbers
from shortlist.data.tables.roles import HEADERS, OTHER_LABEL_HEADERS, Layout
from shortlist.data.tables.table import Coded, Table

_TOTALS = ("total", "totals", "sum", "mean", "average")
_NO_AND_YES = (("0", "1"), ("false", "true"), ("no", "yes"), ("negative", "positive"))
_WINDOW_STARTS = ("start (s)", "begin time (s)")


def draft_from_table(layout: Layout, *, logits: bool) -> Draft:
    if "id" in layout.roles and len(layout.table.cells) > 1:
        last = str(layout.table.cells.iloc[-1, layout.roles.index("id")])
        if name_key(last) in _TOTALS:
            raise InputError(f"The last row, “{last}”, looks like totals, not a sample. Remove it.")
    if layout.roles.count("score") > 1:
        draft = _ranked(layout)
    else:
        draft = _long(layout) if layout.is_long else _wide(layout, logits)
    draft.notices[:0] = layout.table.notices
    _add_own_columns(draft, layout)
    unused = [
        at
        for at in layout.table.find(*HEADERS["label"], *OTHER_LABEL_HEADERS * (not layout.is_long))
        if layout.roles[at] in ("column", "ignore")
    ]
    if unused and "label" in layout.roles:
        taken, other = (layout.table.names[at] for at in (layout.roles.index("label"), unused[0]))
        draft.notices.append(f"The labels are taken from “{taken}”, and not from “{other}”.")
    return draft


def _add_own_columns(draft: Draft, layout: Layout) -> None:
    """With a row for each candidate, only a column that is the same on all a sample's rows."""
    table, own, features = layout.table, layout.columns("column"), layout.columns("feature")
    firsts = first_of = np.arange(len(table.cells))
    if (own or features) and draft.n < len(firsts) and (ids := _samples(layout)):
        firsts = np.unique(ids.codes, return_index=True)[1]
        first_of = firsts[ids.codes]
    for at in own:
        cells = table.coded(at)
        if (cells.codes == cells.codes[first_of]).all():
            draft.columns[table.names[at]] = [cells[row] for row in firsts.tolist()]
    if features:
        vectors = [numbers_in(table, at) for at in features]
        draft.features = np.column_stack(vectors)[firsts]


def are_scores(headers: list[str]) -> bool:
    """Whether what stands as a header is a row of scores. Classes may be numbered, though."""
    numbers = pd.to_numeric(pd.Series(headers).str.replace(",", "."), errors="coerce")
    return bool(numbers.notna().all() and ((numbers % 1 != 0).any() or numbers.duplicated().any()))


def with_numbered_columns(table: Table) -> Table:
    """A table with no header, whose first column may hold ids."""
    has_ids = bool(np.isnan(numbers_in(table, 0)).all())
    return replace(table, names=["id"] * has_ids + [*map(str, range(len(table.names) - has_ids))])


def _wide(layout: Layout, logits: bool) -> Draft:
    table = layout.table
    classes = [table.names[at].removeprefix(TIDYMODELS_PREFIX) for at in layout.numbers]
    if len(classes) == 1 and (binary := _binary(layout, classes[0], logits)):
        return binary
    if len(classes) < 2:
        refuse_lists_in_cells(table.names, [str(cell) for cell in table.cells.iloc[0]])
        raise InputError(
            f"Among the columns {some_of(table.names)}, fewer than two hold scores. Give a column "
            "per class, or a row per candidate with the columns id, species and score."
        )
    if are_scores(classes):
        raise InputError(
            "The first row holds scores, not names. Add a row of class names, or give the names "
            "in a file of their own."
        )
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
    if own := [table.names[at] for at in layout.columns("column")]:
        draft.notices.append(f"Kept as your own columns, since they are no scores: {some_of(own)}.")
    if logits:
        draft.notices.append(f"The numbers are read as logits.{draft.which_classes()}")
    return draft


def _binary(layout: Layout, header: str, logits: bool) -> Draft | None:
    """A binary model gives one column, for the class that means yes."""
    ((at, values),) = layout.numbers.items()
    has_repeats = len(set(ids := layout.text("id") or ())) < len(ids)
    if has_repeats or not (logits or 0 <= np.nanmin(values) <= np.nanmax(values) <= 1):
        return None
    labels = layout.text("label")
    given = {name_key(label): label for label in labels or () if not means_missing(label)}
    named = re.sub(r"^(p|prob\w*) ", "", name_key(header))
    pairs = [*((other, named) for other in given if other != named), *_NO_AND_YES]
    pairs = [each for each in pairs if each[1] in given or each in _NO_AND_YES]
    if len(given) > 2 or (
        layout.columns("column") and not any(given.keys() <= {*it} for it in pairs)
    ):
        return None
    if (pair := next((each for each in pairs if given and given.keys() <= {*each}), None)) is None:
        raise InputError(
            f"Only “{header}” holds scores, and the labels do not say of which class. For a binary "
            "model, head it with that class, and add a column for the other class with 1 − p."
        )
    yes, classes = required_numbers(layout.table, at, values), [given.get(it, it) for it in pair]
    both = np.column_stack([np.zeros_like(yes) if logits else 1 - yes, yes])
    draft = Draft(frozen(both), classes=classes, labels=labels)
    draft.ids, draft.groups = layout.text("id"), layout.text("group")
    draft.notices.append(
        f"“{header}” is read as the score of “{classes[1]}”, against “{classes[0]}”."
    )
    return draft


def _long(layout: Layout) -> Draft:
    table, ids, names = layout.table, _samples(layout), layout.coded("candidate")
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
    probs = _probabilities(table, at, layout.numbers[at])
    draft = draft_from_candidates(ids, names, probs, layout.coded("candidate-id"))
    draft.labels = _per_sample(ids, layout.coded("label"), "label")
    draft.groups = _per_sample(ids, layout.coded("group"), "specimen")
    return draft


def _samples(layout: Layout) -> Coded | None:
    """BirdNET scores each few seconds of a recording, so each of those is a sample."""
    if not (starts := layout.table.find(*_WINDOW_STARTS)):
        return layout.coded("id")
    times = layout.table.text(starts[0])
    files = layout.text("id") or ["Recording"] * len(times)
    return Coded.of([f"{file} at {time} s" for file, time in zip(files, times, strict=True)])


def _ranked(layout: Layout) -> Draft:
    table, columns, scores = layout.table, layout.columns("candidate"), layout.columns("score")
    if len(columns) != len(scores):
        raise InputError(
            f"{len(columns)} columns hold candidates, and {len(scores)} their scores. Give one of "
            "each for every rank."
        )
    names = np.array([table.text(at) for at in columns], object).T
    given = ~np.isin(names, ("", "NA"))
    probs = np.column_stack(
        [
            _probabilities(table, at, np.where(given[:, rank], layout.numbers[at], 0))
            for rank, at in enumerate(scores)
        ]
    )
    if not given.any(axis=1).all():
        raise InputError(f"Row {given.any(axis=1).argmin() + 1} names no candidate. Remove it.")
    rows = Coded(np.nonzero(given)[0], [f"row {row + 1}" for row in range(len(names))])
    draft = draft_from_candidates(rows, Coded.of(names[given].tolist()), probs[given])
    draft.ids, draft.labels, draft.groups = map(layout.text, ("id", "label", "group"))
    return draft


def _probabilities(table: Table, column: int, values: Floats) -> Floats:
    probs = required_numbers(table, column, values)
    if "%" in table.names[column] and probs.max() > 1:
        probs = from_percent(probs)
    if (probs < 0).any():
        row = int(probs.argmin())
        raise InputError(
            f"Row {row + 1}, column “{table.names[column]}” holds {probs[row]:g}, which is not a "
            "probability. Correct it."
        )
    return probs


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
