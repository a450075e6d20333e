"""A table of results as CSV or LaTeX."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from shortlist.data.store.atomic import write_as
from shortlist.data.tables.spreadsheets import csv_bytes

# pandas escapes LaTeX's own signs. pdfLaTeX would stop at these, or print something else.
_SIGNS = str.maketrans({
    "ε": r"$\varepsilon$", "β": r"$\beta$", "λ": r"$\lambda$", "≥": r"$\ge$", "≤": r"$\le$",
    "−": "$-$", "<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}",
})  # fmt: skip


def table_csv(table: pd.DataFrame) -> bytes:
    cells = table.astype(object).where(table.notna(), None)
    return csv_bytes([{str(k): v for k, v in row.items()} for row in cells.to_dict("records")])


def table_latex(table: pd.DataFrame) -> bytes:
    text = table.to_latex(index=False, escape=True, na_rep="", float_format="{:.4g}".format)
    return text.translate(_SIGNS).encode()


TABLE_WRITERS = {".csv": table_csv, ".tex": table_latex}


def write_table(table: Any, path: str | PathLike[str]) -> None:
    """Write results as a CSV file, or as a LaTeX table for the package booktabs.

    Args:
        table: A pandas table, or anything that has `to_frame()`.
        path: The file to write, ending in `.csv` or `.tex`.

    Examples:
        >>> sets = TopK(1).fit().predict([[0.75, 0.25]] * 2)
        >>> shortlist.data.write_table(by_class(sets, [0, 1]), "classes.tex")
        >>> Path("classes.tex").read_text().splitlines()[1]
        '\\\\toprule'
    """
    table = table.to_frame() if hasattr(table, "to_frame") else pd.DataFrame(table)
    write_as(Path(path), TABLE_WRITERS, table.reset_index() if table.index.name else table)
