"""The one way to open a table, as people really save them."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import BinaryIO

import pandas as pd

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.other_formats import unread_file
from shortlist.data.source import Source
from shortlist.data.tables.delimited import HEAD_ROWS, most_common, read_delimited, read_lines
from shortlist.data.tables.embeddings import EMBEDDING_KEYS, spread
from shortlist.data.tables.json_tables import About, table_from_json
from shortlist.data.tables.table import Table, texts_of
from shortlist.data.tables.wide_numbers import LEAST_COLUMNS, read_wide
from shortlist.data.tables.workbooks import WORKBOOKS, read_sheet
from shortlist.data.unpacking import unpacked

TEXT = (".csv", ".tsv", ".txt")
FOLDER_HEADER = "relative path"
SUFFIXES = (*TEXT, *WORKBOOKS, ".parquet", ".json", ".jsonl")


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    header: bool = True,
    whole_lines: bool = False,
    lenient: bool = False,
    of_numbers: bool = False,
    about: About = "samples",
    within: limits.ScoreLimits = limits.PERSONAL,
) -> Table:
    """The table under its header, without titles above it, blank rows or stray spaces.

    `whole_lines` reads a text file as one column, for names that may hold commas. `lenient` is for
    tables that can do without a broken line. Parquet and JSON have names even without `header`.
    A table `of_numbers` may have numbers in its cells, as Parquet may.
    """
    source = unpacked(source, within.table_bytes)
    if source.suffix not in SUFFIXES:
        raise unread_file(source.suffix)
    sheets: tuple[str, ...] = ()
    with source.open(within.table_bytes) as file:
        if source.suffix == ".parquet":
            return _from_parquet(file, within)
        if source.suffix in (".json", ".jsonl"):
            return table_from_json(file.read(), source.suffix, about, within)
        if source.suffix in WORKBOOKS:
            cells, sheets = read_sheet(file, source.suffix, sheet, within)
            notices = [f"Read the sheet “{sheets[0]}”, one of {len(sheets)}."] * (len(sheets) > 1)
            first_line_short = False
        else:
            lines = read_lines(file, within, whole_lines=whole_lines)
            is_wide = of_numbers and lines.widths[0] >= LEAST_COLUMNS
            if is_wide and (wide := read_wide(lines.text, lines.separator, header=header)):
                return replace(wide, notices=lines.notices)
            text = read_delimited(lines, within, lenient=lenient)
            cells, notices, first_line_short = text.cells, text.notices, text.first_line_short
    cells = cells.apply(lambda column: column.str.strip())
    filled = cells != ""
    cells, filled = cells[filled.any(axis=1)], filled[filled.any(axis=1)]
    if cells.empty:
        raise InputError("The file is empty. Give a header and a row per sample.")
    if titles := _title_rows(cells.head(HEAD_ROWS)):
        first = cells.iloc[0][filled.iloc[0]].iloc[0]
        skipped = "one line" if titles == 1 else f"{titles} lines"
        notices.append(f"Skipped {skipped} above the header, starting “{first}”.")
    elif header and first_line_short and filled.iloc[1:, -1].any():
        cells.iloc[0] = ["", *cells.iloc[0, :-1]]  # As R writes its tables.
        notices.append("The header is one name short, so the first column is read as row names.")
    cells = cells.iloc[titles:]
    cells = cells.loc[:, (cells != "").any(axis=0)]
    names = texts_of(cells.iloc[0]) if header else [""] * cells.shape[1]
    cells = cells.iloc[int(header) :].reset_index(drop=True)
    if cells.empty:
        raise InputError("The file has no rows under its header. Give a row per sample.")
    overlong = _overlong(names, cells) if header and not sheets else ()
    return _with_whole_paths(Table(names, cells, tuple(notices), sheets, overlong))


def _with_whole_paths(table: Table) -> Table:
    """Timelapse gives a file's folder in a column of its own, and every camera counts from 1."""
    folders, files = table.find(FOLDER_HEADER), table.find("file", "file name")
    if not (folders and files):
        return table
    paths = []
    for folder, file in zip(table.text(folders[0]), table.text(files[0]), strict=True):
        path = PureWindowsPath(folder)
        paths.append(file and (path if path.name == file else path / file).as_posix())
    cells = table.cells.copy()
    cells.iloc[:, files[0]] = paths
    return replace(table, cells=cells)


def _overlong(names: list[str], cells: pd.DataFrame) -> tuple[int, ...]:
    """Where most rows go beyond the header, it is the header that lacks a name."""
    named = max((at + 1 for at, name in enumerate(names) if name), default=0)
    rows = cells.index[(cells.iloc[:, named:] != "").any(axis=1)].tolist()
    return tuple(rows) if 2 * len(rows) <= len(cells) else ()


def _title_rows(head: pd.DataFrame) -> int:
    """The header is the first row as full as the usual one.

    It may lack one name, if that is the first or if scores follow at once.
    """
    filled = (head != "").to_numpy()
    counts = filled.sum(axis=1)
    usual = most_common(counts.tolist())
    following = head.shift(-1, fill_value="").to_numpy()
    before_numbers = [any(re.fullmatch(r"-?\d+([.,]\d+)?", c) for c in row) for row in following]
    lacks_one = (counts == usual - 1) & (counts > 1) & (~filled[:, 0] | before_numbers)
    return int(((counts >= usual) | lacks_one).argmax())


def _from_parquet(file: BinaryIO, within: limits.ScoreLimits) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(file)
        about = parquet.metadata
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        cells = sum(g.column(at).num_values for g in groups for at in range(g.num_columns))
        limits.check(cells, within.table_cells, "cells", limits.SMALLER_TABLE)
        unpacked = sum(group.total_byte_size for group in groups)
        limits.check(unpacked, within.table_bytes, "bytes when unpacked", limits.SMALLER_TABLE)
        table = parquet.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError("The file is damaged, or is not Parquet. Save it again.") from error
    for field in table.schema:
        if field.name.lower() in EMBEDDING_KEYS and pa.types.is_nested(field.type):
            vectors = table[field.name].to_pylist()
            n_cells = len(vectors) * max((len(each or ()) for each in vectors), default=0)
            limits.check(n_cells, within.table_cells, "cells", limits.SMALLER_TABLE)
            table = table.drop_columns(field.name)
            for name, cells in spread(vectors).items():
                table = table.append_column(name, pa.array(cells))
    if nested := [field.name for field in table.schema if pa.types.is_nested(field.type)]:
        raise InputError(f"The column “{nested[0]}” holds lists. Give one value in each cell.")
    if table.num_rows == 0:
        raise InputError("The file has no rows. Give a row per sample.")
    names = ["" if name == "__index_level_0__" else name.strip() for name in table.column_names]
    return Table(names, table.to_pandas(ignore_metadata=True))
