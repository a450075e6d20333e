"""The cells of a text table, whichever separator and encoding it has."""

import csv
import io
import itertools
import re
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

import charset_normalizer
import pandas as pd

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data import limits

HEAD_ROWS = 60
# The earlier wins a tie. A comma may be a decimal one.
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_NUMBERS_APART = re.compile(r"(-?\d*\.\d+(e[-+]?\d+)?\s+){2,}")


@dataclass(frozen=True, eq=False)
class Delimited:
    cells: pd.DataFrame
    notices: list[str]
    first_line_short: bool = False
    """Whether the first line has one field fewer than the others."""


@dataclass(frozen=True, eq=False)
class Lines:
    """A table's text, before it is cut into cells."""

    text: str
    notices: tuple[str, ...]
    separator: str
    widths: list[int]
    """Of its first rows."""


def read_lines(file: BinaryIO, within: limits.ScoreLimits, *, whole_lines: bool) -> Lines:
    limits.check(_cells_in(file, whole_lines), within.table_cells, "cells", limits.SMALLER_TABLE)
    file.seek(0)
    text, notices = _decoded(file.read())
    text = re.sub(r"\Asep=.\n", "\n", text)  # Excel's hint.
    if whole_lines or not text or text.isspace():
        return Lines(text, tuple(notices), _NO_SEPARATOR, [1])
    return Lines(text, tuple(notices), *_separator_and_widths(text))


def read_delimited(given: Lines, within: limits.ScoreLimits, *, lenient: bool) -> Delimited:
    """If `lenient`, a line that breaks the table is skipped or kept whole, and is no error."""
    text, notices, separator, widths = given.text, [*given.notices], given.separator, given.widths
    if not text.strip():
        return Delimited(pd.DataFrame([[""]]), [])
    quoted = _is_quoted(text, separator)
    try:
        cells = _parsed(text, separator, max(widths), quoted, within)
    except InputError:
        if not lenient:
            raise
        lines = text.split("\n")
        if unclosed := [f"“{line[:40]}”" for line in lines if quoted and _has_open_quote(line)]:
            notices.append(
                f"Skipped, for a quotation mark that is not closed: {some_of(unclosed)}."
            )
            lines = [line for line in lines if not _has_open_quote(line)]
        width = max(line.count(separator) for line in ["", *lines]) + 1
        cells = _parsed("\n".join(lines), separator, width, quoted, within)
    notices += _swallowed_rows(text, cells, separator) if quoted else []
    return Delimited(cells, notices, set(widths[1:]) == {widths[0] + 1})


def most_common(numbers: list[int]) -> int:
    uses = Counter(numbers)
    return max(uses, key=lambda number: (uses[number], number), default=0)


def _decoded(data: bytes) -> tuple[str, list[str]]:
    # So the first that fits is taken. Judging how tidy the text looks passes over valid UTF-8.
    best = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=100, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if best is None:
        raise InputError(
            "The file is not text in a known encoding. In a spreadsheet, save it as “CSV UTF-8” "
            "or as .xlsx."
        )
    guess = "The file is not UTF-8, so it was read as Western European text. Check its accents."
    return io.StringIO(str(best), newline=None).read(), [guess] * (best.encoding == "cp1252")


def _parsed(
    text: str, separator: str, width: int, quoted: bool, within: limits.ScoreLimits
) -> pd.DataFrame:
    limits.check(width * (text.count("\n") + 1), within.table_cells, "cells", limits.SMALLER_TABLE)
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            return pd.read_csv(
                io.StringIO(text),
                sep=separator,
                quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
                names=range(width),
                index_col=False,
                dtype=str,
                na_filter=False,
                skipinitialspace=True,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        raise InputError(
            f"The rows do not line up ({str(error).split('error: ')[-1].strip()}). Check that "
            "line for a stray separator or quotation mark."
        ) from error


def _has_open_quote(line: str) -> bool:
    return line.count('"') % 2 == 1


def _is_quoted(text: str, separator: str) -> bool:
    """GBIF and Kew never quote, so a quotation mark in their files is part of the text.

    Such a file gives itself away: a mark is left open, and yet every line is a whole row.
    """
    if separator == "\t" and text.startswith("gbifID\t"):
        return False
    lines = [line for line in text.split("\n") if line.strip()] if '"' in text else []
    if separator not in "\t|" or not any(map(_has_open_quote, lines)):
        return True
    return len({line.count(separator) for line in lines}) > 1


def _swallowed_rows(text: str, cells: pd.DataFrame, separator: str) -> list[str]:
    """A cell may hold several lines, but hardly one that looks like a row of the table."""
    if '"' not in text or not any(map(_has_open_quote, text.split("\n"))):
        return []
    for cell in cells.to_numpy().ravel():
        first, *others = cell.split("\n")
        if any(line.count(separator) >= cells.shape[1] - 1 for line in others):
            return [
                f"The cell that starts “{first[:40]}” runs over {len(others) + 1:,} lines. If they "
                "are rows, remove its stray quotation mark."
            ]
    return []


def _cells_in(file: BinaryIO, whole_lines: bool) -> int:
    """Roughly, by its commonest separator and line ending, and without holding the file."""
    counts = dict.fromkeys("\n\r" + _SEPARATORS * (not whole_lines), 0)
    while chunk := file.read(1 << 20):
        for mark in counts:
            counts[mark] += chunk.count(ord(mark))
    return max(counts.pop("\n"), counts.pop("\r")) + max(counts.values(), default=0)


def _separator_and_widths(text: str) -> tuple[str, list[int]]:
    """The separator that gives the most rows one width."""
    lines = (match.group() for match in re.finditer(r"(?m)^.*\S.*\n?", text))
    head = list(itertools.islice(lines, HEAD_ROWS))
    best = 0, _NO_SEPARATOR, [1]
    as_numpy_writes = bool(_NUMBERS_APART.fullmatch(f"{head[0]} "))
    for separator in _SEPARATORS + " " * as_numpy_writes:
        mark = '"' if _is_quoted("".join(head), separator) else None
        # Under a wrong separator, a wide row is one cell, and too long for the reader.
        with suppress(csv.Error):
            rows = csv.reader(head, delimiter=separator, skipinitialspace=True, quotechar=mark)
            widths = [len(row) for row in rows]
            usual = most_common(widths)
            if usual > 1 and widths.count(usual) > best[0]:
                best = widths.count(usual), separator, widths
    return best[1:]
