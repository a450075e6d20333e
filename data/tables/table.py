"""A table in memory, whatever file it came from."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from shortlist.core.names.class_names import name_key
from shortlist.core.numerics.arrays import Ints
from shortlist.data.tables.spreadsheets import unguarded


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
    """A workbook's sheets, with the one that was read first."""
    overlong: tuple[int, ...] = ()
    """The rows of a text file that have more cells than its header, and so may be shifted."""

    @staticmethod
    def of(columns: Mapping[str, Sequence[object]]) -> Table:
        texts = [[cell_text(value) for value in column] for column in columns.values()]
        return Table(list(columns), pd.DataFrame(dict(enumerate(texts)), dtype=str))

    def text(self, column: int) -> list[str]:
        cells = self.cells.iloc[:, column]
        return texts_of(cells.astype(object))

    def coded(self, column: int) -> Coded:
        """As `text`, for a column that repeats itself over millions of rows."""
        codes, values = pd.factorize(self.cells.iloc[:, column], use_na_sentinel=False)
        distinct = Coded.of(texts_of(pd.Series(values, dtype=object)))
        return Coded(distinct.codes[codes], distinct.texts)

    def find(self, *names: str) -> list[int]:
        """The columns with any of these headers, in the order of the names."""
        return [at for name in names for at in self._columns.get(header_key(name), ())]

    @cached_property
    def _columns(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            columns.setdefault(header_key(name), []).append(at)
        return columns


def header_key(name: str) -> str:
    """
    >>> header_key(" File_Name "), header_key("Score (%)")
    ('filename', 'score')
    """
    return re.sub(r"[\s().%-]", "", name_key(name))


def texts_of(cells: pd.Series[Any]) -> list[str]:
    return [unguarded(cell_text(value)) for value in cells.where(cells.notna(), "")]


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()
