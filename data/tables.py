"""Delimited text in, a table of text cells out."""

import csv
import io
import itertools

import pandas as pd

from shortlist.core import InputError


def read_table(data: bytes) -> pd.DataFrame:
    """The cells under the first row, which names the columns. Blank rows and columns are dropped.

    Everything stays text, so that the id 007 and the class NA are read as written.
    """
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            "The file is not UTF-8 text. In a spreadsheet, save it as “CSV UTF-8”."
        ) from error
    header = next(itertools.dropwhile(str.isspace, io.StringIO(text[: 1 << 22], newline=None)), "")
    separator = max(",;\t", key=lambda mark: len(next(csv.reader([header], delimiter=mark), [])))
    try:
        cells = pd.read_csv(
            io.StringIO(text), sep=separator, header=None, dtype=str, na_filter=False
        )
    except pd.errors.EmptyDataError as error:
        raise InputError("The file is empty. Give a header and a row per sample.") from error
    except pd.errors.ParserError as error:
        raise InputError(
            f"The rows do not line up ({str(error).split('error: ')[-1].strip()}). Put the header "
            "on the first line, and give every row as many cells as it has."
        ) from error
    cells = cells.apply(lambda column: column.str.strip())
    filled = cells != ""
    cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
    if len(cells) < 2:
        raise InputError("The file has no rows under its header. Give a row per sample.")
    table: pd.DataFrame = cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1)
    return table.reset_index(drop=True)
