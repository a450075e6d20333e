"""A column of the user's own, such as a site or a year."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.scores import validation

NOT_GIVEN = "(not given)"
_MOST_SINGLE_NUMBERS, _WHOLE_NUMBERS_AS_NAMES = 12, 60
_NUMBERED_THINGS = re.compile(
    r"(?i)(plot|site|station|camera|batch|annotator|observer)([ _.-]?(no\.?|number))?"
    r"|(.*[ _.-])?(id|code)"
)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


@dataclass(frozen=True, eq=False)
class Column:
    """Its distinct texts, and each row's place among them. A view keeps all the texts."""

    texts: tuple[str, ...]
    codes: Ints
    edges: tuple[float, ...] = ()
    """Where a column of many numbers is cut into bands: at the quartiles of the whole file."""

    @staticmethod
    def of(values: Iterable[Any], n: int, name: str) -> Column:
        if isinstance(values, Column):
            return values
        places: dict[str, int] = {}
        cells = validation.as_names(values, n, f"values of “{name}”", "row")
        codes = np.array([places.setdefault(cell, len(places)) for cell in cells], np.intp)
        texts = tuple(map(_plain, places))
        numbers = _numbers_in(texts)
        known = numbers[~np.isnan(numbers)]
        # Among words, NA may be North America.
        if len(known) and len(known) + sum(map(_is_gap, texts)) == len(texts):
            texts = tuple("" if _is_gap(text) else text for text in texts)
        most = _MOST_SINGLE_NUMBERS if (known % 1).any() else _WHOLE_NUMBERS_AS_NAMES
        are_names = _NUMBERED_THINGS.fullmatch(name) and not (known % 1).any()
        if are_names or len(known) <= most or len(known) < sum(map(bool, texts)):
            return Column(texts, codes)
        quartiles = np.nanquantile(numbers[codes], [0.25, 0.5, 0.75], method="higher")
        # Where most are the least value, such as no rain, that value gets a band of its own.
        edges = quartiles.clip(np.unique(known)[:2].max())
        return Column(texts, codes, tuple(np.unique(edges).tolist()))

    def take(self, rows: Ints) -> Column:
        return Column(self.texts, self.codes[rows], self.edges)

    def tolist(self) -> list[str]:
        """Each sample's value, as text."""
        return [self.texts[code] for code in self.codes.tolist()]

    def __repr__(self) -> str:
        return f"<Column: {len(self.codes)} samples, {len(self.groups[1])} groups>"

    @cached_property
    def groups(self) -> tuple[Ints, tuple[str, ...]]:
        """Each row's group, and the names of those that occur: its values, or else its bands."""
        used, codes = np.unique_inverse(self.codes)
        texts = [self.texts[code] for code in used.tolist()]
        numbers, names = _numbers_in(self.texts)[used], [text or NOT_GIVEN for text in texts]
        if self.edges:
            ends = _told_apart(self.edges)
            between = (f"{low} to under {high}" for low, high in pairwise(ends))
            bands = [f"under {ends[0]}", *between, f"{ends[-1]} or more", NOT_GIVEN]
            places = np.searchsorted(self.edges, numbers, "right") + np.isnan(numbers)
            names, numbers = [bands[at] for at in places.tolist()], places.astype(float)
        ranks = dict(zip(names, np.nan_to_num(numbers, nan=np.inf).tolist(), strict=True))
        order = sorted(ranks, key=lambda name: (name == NOT_GIVEN, ranks[name], name))
        place_of = {name: at for at, name in enumerate(order)}
        return np.array([place_of[name] for name in names])[codes], tuple(order)


def _plain(text: str) -> str:
    """A year is the same whether or not a table held it as a float."""
    text = text.strip()
    if text.casefold() in ("nan", "<na>", "nat"):
        return ""
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def _is_gap(text: str) -> bool:
    return text.casefold() in ("", "na", "n/a", "#n/a", "none", "null", "-", "?")


def _told_apart(edges: Sequence[float]) -> list[str]:
    """
    >>> _told_apart([20240315, 0.1 + 0.2]), _told_apart([51.500001, 51.500002])
    (['20240315', '0.3'], ['51.500001', '51.500002'])
    """
    for digits in range(6, 18):
        ends = [f"{edge:.{digits}g}" if edge % 1 else f"{edge:.0f}" for edge in edges]
        if len(set(ends)) == len(ends):
            break
    return ends


def _numbers_in(texts: Sequence[str]) -> Floats:
    """A comma is a decimal one, unless all that have one have it as in 1,786, and 317 has none."""
    marks_thousands = any(map(str.isdecimal, texts)) and all(
        _THOUSANDS.fullmatch(text) for text in texts if "," in text
    )

    def number(text: str) -> float:
        try:
            return float(text.replace(",", "" if marks_thousands else "."))
        except ValueError:
            return np.nan

    numbers = np.array([*map(number, texts)])
    return np.where(np.isfinite(numbers), numbers, np.nan)
