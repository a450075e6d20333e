"""Numbers as people type them."""

import numpy as np
import pandas as pd

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.data.tables.table import Table


def numbers_in(table: Table, column: int) -> Floats:
    """NaN where a cell is no number. 12,5% and 0.125 give the very same float."""
    cells = table.cells.iloc[:, column]
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(np.float32 if cells.dtype in ("float16", "float32") else np.float64)
    text = cells.astype(str)
    try:
        return text.astype(np.float64).to_numpy()
    except ValueError:
        codes, distinct = pd.factorize(text, use_na_sentinel=False)
    # No score reaches a thousand, so a comma in one can only be a decimal comma.
    text = pd.Series(distinct).str.normalize("NFKC").str.replace(",", ".").str.replace("−", "-")
    percent = text.str.endswith("%").to_numpy()
    text = text.str.removesuffix("%").str.strip()
    valid = pd.to_numeric(text, errors="coerce").notna()
    values = text.where(valid, "nan").astype(np.float64).to_numpy()
    return np.where(percent, from_percent(values), values)[codes]


def from_percent(values: Floats) -> Floats:
    return (values.astype(np.float64) / 100).round(15)


def is_whole(values: Floats) -> bool:
    return bool((np.isnan(values) | (values == np.floor(values))).all())


def required_numbers(table: Table, column: int, values: Floats) -> Floats:
    """`numbers_in`'s values, or an error that names the first cell that is no number."""
    if np.isnan(values).any():
        row = int(np.isnan(values).argmax())
        cell = table.text(column)[row]
        raise InputError(
            f"Row {row + 1}, column “{table.names[column]}” "
            f"{f'holds “{cell}”' if cell else 'is empty'}, where a score should be. Correct the "
            "cell, or remove the row if it is no sample."
        )
    return values
