"""The cells of one sheet of an Excel or LibreOffice workbook."""

import pickle
import subprocess
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.tables.table import cell_text

WORKBOOKS = (".xlsx", ".xls", ".ods")
_PATIENCE_SECONDS, _SLOWEST_BYTES_A_SECOND = 10, 200_000

_Rows = Iterable[Sequence[object]]
_Book = tuple[tuple[str, ...], Callable[[str], _Rows]]


def read_sheet(
    file: BinaryIO, suffix: str, sheet: str | None, within: limits.ScoreLimits
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """The sheet named, or the first with content, and all the sheets with that one first."""
    try:
        if suffix != ".xls":
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
            limits.check(unpacked, within.table_bytes, "bytes when unpacked", limits.SMALLER_TABLE)
            file.seek(0)
        sheets, rows_in = _streamed(file) if suffix == ".xlsx" else _whole(file, sheet, within)
        if sheet not in (None, *sheets):
            raise InputError(f"There is no sheet “{sheet}”. Choose from {', '.join(sheets)}.")
        title, rows = sheets[0], []
        for title in [sheet] if sheet else sheets:
            if rows := _as_texts(rows_in(title), within):
                break
    except InputError:
        raise
    except Exception as error:  # Both libraries pass on whatever their zip and XML readers raise.
        kind = "a LibreOffice" if suffix == ".ods" else "an Excel"
        raise InputError(
            f"The file is damaged, has a password, or is not {kind} workbook. Save it again."
        ) from error
    return pd.DataFrame(rows or [[""]], dtype=str), tuple(dict.fromkeys([title, *sheets]))


def _streamed(file: BinaryIO) -> _Book:
    """Calamine would set aside memory for every cell up to the farthest, before any limit."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)

    def rows_in(title: str) -> _Rows:
        book[title].reset_dimensions()  # The size that a sheet claims is often wrong.
        rows: _Rows = book[title].iter_rows(values_only=True)
        return rows

    return tuple(page.title for page in book.worksheets), rows_in


def _whole(file: BinaryIO, sheet: str | None, within: limits.ScoreLimits) -> _Book:
    data, program = file.read(), Path(__file__).with_name("calamine_process.py")
    ended = subprocess.run(
        [sys.executable, "-P", program],
        input=pickle.dumps((data, sheet, within.table_cells)),
        capture_output=True,
        timeout=_PATIENCE_SECONDS + len(data) / _SLOWEST_BYTES_A_SECOND,
        check=True,
    )
    sheets, rows = pickle.loads(ended.stdout)
    return sheets, rows.__getitem__


def _as_texts(values: _Rows, within: limits.ScoreLimits) -> list[list[str]]:
    rows: list[list[str]] = []
    width = 0
    for row in values:
        if any(value not in (None, "") for value in row):
            width = max(width, len(row))
            limits.check(width * (len(rows) + 1), within.table_cells, "cells", limits.SMALLER_TABLE)
            rows.append([cell_text(value) for value in row])
    return [row + [""] * (width - len(row)) for row in rows]
