"""A table with a column per class, as `Scores`."""

import numpy as np
import pandas as pd

from shortlist.core import InputError, Scores
from shortlist.core.arrays import Floats, frozen

_ROLES = ("id", "label", "group")


def scores_from_table(table: pd.DataFrame, *, logits: bool) -> Scores:
    roles: dict[str, list[str]] = {}
    classes, columns = [], []
    for position, (header, cells) in enumerate(table.items()):
        name = str(header)
        if position == 0 and not name and "id" in table.columns.str.casefold():
            continue  # pandas and R write their row numbers under a blank header.
        role = "id" if position == 0 and not name else name.casefold()
        if role in roles:
            raise InputError(f"Two columns are called “{name}”. Remove or rename one.")
        if role in _ROLES:
            roles[role] = cells.tolist()
        else:
            classes.append(name)
            columns.append(_numbers(cells, name))
    if len(classes) < 2:
        raise InputError(
            "The table has fewer than two columns of scores. Give a column per class, with the "
            "class names in the first row."
        )
    if _are_scores(classes):
        raise InputError("The first row holds scores, not names. Add a row of class names.")
    matrix = frozen(np.column_stack(columns))
    return Scores(
        None if logits else matrix,
        logits=matrix if logits else None,
        classes=classes,
        labels=roles.get("label"),
        ids=roles.get("id"),
        groups=roles.get("group"),
    )


def _numbers(cells: pd.Series, name: str) -> Floats:
    # No score reaches a thousand, so a comma in one can only be a decimal comma.
    cells_with_points = cells.str.replace(",", ".")
    try:
        return cells_with_points.astype(np.float64).to_numpy()
    except ValueError as error:
        row = int(pd.to_numeric(cells_with_points, errors="coerce").isna().argmax())
        found = f"holds “{cells[row]}”" if cells[row] else "is empty"
        raise InputError(
            f"Row {row + 1}, column “{name}” {found}, where a number should be. The first line "
            "names the columns, and all but id, label and group are read as classes: correct the "
            "cell, or rename or remove the column."
        ) from error


def _are_scores(header: list[str]) -> bool:
    numbers = pd.to_numeric(pd.Series(header).str.replace(",", "."), errors="coerce")
    return bool(
        numbers.notna().all() and ((numbers % 1 != 0).any() or numbers.sum() == 1 < len(header) - 1)
    )
