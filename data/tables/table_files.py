"""The one table reader: CSV, TSV, Excel and Parquet, as people really save them."""

from __future__ import annotations

import csv
import io
import itertools
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key
from shortlist.core.numerics.arrays import Ints
from shortlist.data import limits
from shortlist.data.source import Source
from shortlist.data.tables.spreadsheets import unguarded

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")

_HEAD_ROWS = 60
_SEPARATORS = "\t;,"
_NO_SEPARATOR = "\x1f"
_SMALLER = "Split it, or save the scores as .npz."


@dataclass(frozen=True, eq=False)
class Coded:
    """A column as its distinct texts, in order of appearance, and each row's place among them."""

    codes: Ints
    texts: list[str]

    @staticmethod
    def of(cells: Sequence[str]) -> Coded:
        places: dict[str, int] = {}
        codes = [places.setdefault(cell, len(places)) for cell in cells]
        return Coded(np.array(codes, np.int32), list(places))

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def by_name(self) -> Ints:
        """Each row's rank among the distinct `name_key`s."""
        keys = np.array([name_key(text) for text in self.texts], object)
        return np.asarray(np.unique_inverse(keys)[1].astype(np.int32)[self.codes])


@dataclass(frozen=True, eq=False)
class Table:
    """Columns go by position, since names may repeat. Cells are text unless the file types them."""

    names: list[str]
    cells: pd.DataFrame
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    """An Excel file's sheets, with the one that was read first."""

    def text(self, column: int) -> list[str]:
        cells = self.cells.iloc[:, column]
        return _texts(cells.astype(object))

    def coded(self, column: int) -> Coded:
        """As `text`, for a column that repeats itself over millions of rows."""
        codes, values = pd.factorize(self.cells.iloc[:, column], use_na_sentinel=False)
        distinct = Coded.of(_texts(pd.Series(values, dtype=object)))
        return Coded(distinct.codes[codes], distinct.texts)

    def find(self, *names: str) -> list[int]:
        """The columns with any of these headers, in the order of the names."""
        keys = [header_key(name) for name in self.names]
        return [
            at for wanted in map(header_key, names) for at, key in enumerate(keys) if key == wanted
        ]


def header_key(name: str) -> str:
    """
    >>> header_key(" File_Name "), header_key("Score (%)")
    ('filename', 'score')
    """
    return re.sub(r"[\s().%-]", "", name_key(name))


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    header: bool = True,
    whole_lines: bool = False,
    within: limits.ScoreLimits = limits.PERSONAL,
) -> Table:
    """The table under its header, without titles above it, blank rows or stray spaces.

    `whole_lines` reads a text file as one column, for names that may hold commas.
    """
    if source.suffix not in SUFFIXES:
        raise InputError("This kind of file is not read. Save it as .csv, .xlsx or .parquet.")
    sheets: tuple[str, ...] = ()
    notices, first_line_short = [], False
    with source.open(within.table_bytes) as file:
        if source.suffix == ".parquet":
            return _from_parquet(file, within)
        if source.suffix == ".xlsx":
            cells, sheets = _from_excel(file, sheet, within)
            if len(sheets) > 1:
                notices.append(f"Read the sheet “{sheets[0]}”, one of {len(sheets)}.")
        else:
            cells, first_line_short = _from_text(file, within, whole_lines)
    cells = cells.apply(lambda column: column.str.strip())
    filled = cells != ""
    cells, filled = cells[filled.any(axis=1)], filled[filled.any(axis=1)]
    if cells.empty:
        raise InputError("The file is empty. Give a header and a row per sample.")
    if titles := _title_rows(cells.head(_HEAD_ROWS)):
        first = cells.iloc[0][filled.iloc[0]].iloc[0]
        lines = "one line" if titles == 1 else f"{titles} lines"
        notices.append(f"Skipped {lines} above the header, starting “{first}”.")
    elif header and first_line_short and filled.iloc[1:, -1].any():
        cells.iloc[0] = ["", *cells.iloc[0, :-1]]  # As R writes its tables.
        notices.append("The header is one name short, so the first column is read as row names.")
    cells = cells.iloc[titles:]
    cells = cells.loc[:, (cells != "").any(axis=0)]
    names = _texts(cells.iloc[0]) if header else [""] * cells.shape[1]
    cells = cells.iloc[int(header) :].reset_index(drop=True)
    if cells.empty:
        raise InputError("The file has no rows under its header. Give a row per sample.")
    return Table(names, cells, tuple(notices), sheets)


def _title_rows(head: pd.DataFrame) -> int:
    """The header is the first row as full as the usual one.

    It may lack one name, if that is the first or if scores follow at once.
    """
    filled = (head != "").to_numpy()
    counts = filled.sum(axis=1)
    usual = _most_common(counts.tolist())
    following = head.shift(-1, fill_value="").to_numpy()
    before_numbers = [any(re.fullmatch(r"-?\d+([.,]\d+)?", c) for c in row) for row in following]
    lacks_one = (counts == usual - 1) & (counts > 1) & (~filled[:, 0] | before_numbers)
    return int(((counts >= usual) | lacks_one).argmax())


def _most_common(numbers: list[int]) -> int:
    uses = Counter(numbers)
    return max(uses, key=lambda number: (uses[number], number), default=0)


def _from_text(
    file: BinaryIO, within: limits.ScoreLimits, whole_lines: bool
) -> tuple[pd.DataFrame, bool]:
    """The cells, and whether the first line has one field fewer than the others."""
    limits.check(_cells_in(file, whole_lines), within.table_cells, "cells", _SMALLER)
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(
            "The file is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8” or as .xlsx."
        ) from error
    text = re.sub(r"\Asep=.\n", "\n", text)  # Excel's hint.
    if not text.strip():
        return pd.DataFrame([[""]]), False
    try:
        separator, widths = (_NO_SEPARATOR, [1]) if whole_lines else _separator_and_widths(text)
        width = max(widths)
        limits.check(width * (text.count("\n") + 1), within.table_cells, "cells", _SMALLER)
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            cells = pd.read_csv(
                io.StringIO(text),
                sep=separator,
                names=range(width),
                index_col=False,
                dtype=str,
                na_filter=False,
                skipinitialspace=True,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning, csv.Error) as error:
        raise InputError(
            f"The rows do not line up ({str(error).split('error: ')[-1].strip()}). Check that "
            "line for a stray separator or quotation mark."
        ) from error
    return cells, set(widths[1:]) == {widths[0] + 1}


def _cells_in(file: BinaryIO, whole_lines: bool) -> int:
    """Roughly, by its commonest separator and line ending, and without holding the file."""
    counts = dict.fromkeys("\n\r" + _SEPARATORS * (not whole_lines), 0)
    while chunk := file.read(1 << 20):
        for mark in counts:
            counts[mark] += chunk.count(ord(mark))
    return max(counts.pop("\n"), counts.pop("\r")) + max(counts.values(), default=0)


def _separator_and_widths(text: str) -> tuple[str, list[int]]:
    """The separator that gives the most rows one width. A comma loses a tie: it may be decimal."""
    lines = (match.group() for match in re.finditer(r".*\S.*\n?", text))
    head = list(itertools.islice(lines, _HEAD_ROWS))
    best = 0, _NO_SEPARATOR, [1]
    for separator in _SEPARATORS:
        widths = [len(row) for row in csv.reader(head, delimiter=separator, skipinitialspace=True)]
        usual = _most_common(widths)
        if usual > 1 and widths.count(usual) > best[0]:
            best = widths.count(usual), separator, widths
    return best[1:]


def _from_excel(
    file: BinaryIO, sheet: str | None, within: limits.ScoreLimits
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    import openpyxl

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
        limits.check(unpacked, within.table_bytes, "bytes when unpacked", _SMALLER)
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = tuple(page.title for page in book.worksheets)
        if sheet not in (None, *sheets):
            raise InputError(f"There is no sheet “{sheet}”. Choose from {', '.join(sheets)}.")
        for title in [sheet] if sheet else sheets:
            if rows := _rows_of(book[title], within):
                break
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise InputError(
            "The file is damaged, has a password, or is not an Excel workbook. Save it again."
        ) from error
    return pd.DataFrame(rows or [[""]], dtype=str), tuple(dict.fromkeys([title, *sheets]))


def _rows_of(page: Any, within: limits.ScoreLimits) -> list[list[str]]:
    page.reset_dimensions()  # The size that a sheet claims is often wrong.
    rows: list[list[str]] = []
    width = 0
    for row in page.iter_rows(values_only=True):
        if any(value is not None for value in row):
            width = max(width, len(row))
            limits.check(width * (len(rows) + 1), within.table_cells, "cells", _SMALLER)
            rows.append([_as_text(value) for value in row])
    return [row + [""] * (width - len(row)) for row in rows]


def _from_parquet(file: BinaryIO, within: limits.ScoreLimits) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file)
        about = parquet.metadata
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        cells = sum(g.column(at).num_values for g in groups for at in range(g.num_columns))
        limits.check(cells, within.table_cells, "cells", _SMALLER)
        unpacked = sum(group.total_byte_size for group in groups)
        limits.check(unpacked, within.table_bytes, "bytes when unpacked", _SMALLER)
        table = parquet.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError("The file is damaged, or is not Parquet. Save it again.") from error
    if nested := [field.name for field in table.schema if pa.types.is_nested(field.type)]:
        raise InputError(f"The column “{nested[0]}” holds lists. Give one value in each cell.")
    if table.num_rows == 0:
        raise InputError("The file has no rows. Give a row per sample.")
    names = ["" if name == "__index_level_0__" else name.strip() for name in table.column_names]
    return Table(names, table.to_pandas(ignore_metadata=True))


def _texts(cells: pd.Series[Any]) -> list[str]:
    return [unguarded(_as_text(value)) for value in cells.where(cells.notna(), "")]


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()
