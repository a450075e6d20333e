"""A list of the species that can occur, from a table or as plain text."""

import re
from dataclasses import dataclass, field

from shortlist.core import InputError
from shortlist.core.names.species import SpeciesName
from shortlist.data import limits
from shortlist.data.botany.species_tables import (
    NAME_HEADERS,
    latin_column,
    mostly_binomials,
    names_in,
    without_shifted_rows,
)
from shortlist.data.source import Source
from shortlist.data.tables.table import Table, header_key
from shortlist.data.tables.table_files import TEXT, read_table
from shortlist.data.unpacking import unpacked

_COMMON_HEADERS = (
    "common name", "common names", "vernacular name", "vernacular", "english name",
    "preferred common name", "local name",
)  # fmt: skip


@dataclass(frozen=True)
class Checklist:
    names: list[str]
    """Each comes once."""
    notices: list[str]
    common_names: dict[str, str] = field(default_factory=dict)
    """By the name on the list."""


def read_checklist(source: Source) -> Checklist:
    """From a table with a column of names, or names on lines of their own or between commas."""
    with source.blamed():
        names, notices, common = _names(unpacked(source, limits.PERSONAL.table_bytes))
        names, common = ([" ".join(text.split()) for text in texts] for texts in (names, common))
        distinct = dict.fromkeys(filter(None, names))
        if not distinct:
            raise InputError(
                "No column holds species names. Head one “scientific name”, or give one name on "
                "each line."
            )
        pairs = reversed(list(zip(names, common, strict=False)))
        return Checklist(
            list(distinct),
            [f"{source.name}: {notice}" for notice in notices],
            {name: other for name, other in pairs if name and other and other != name},
        )


def _names(source: Source) -> tuple[list[str], list[str], list[str]]:
    """The names, notices, and the common name on each one's row if a column is headed so."""
    table = read_table(source, header=False, lenient=True, about="classes")
    first_row = {header_key(cell) for cell in table.cells.iloc[0].astype(str)}
    if any(table.names) or first_row & {*map(header_key, (*NAME_HEADERS, "genus"))}:
        table = table if any(table.names) else read_table(source, lenient=True)
        if (names := names_in(table)) is None:
            return [], [], []
        names, skipped = without_shifted_rows(table, names)
        common = table.find(*_COMMON_HEADERS)
        return names, [*table.notices, *skipped], table.text(common[0]) if common else []
    column = 0 if len(table.names) == 1 else latin_column(table)
    if source.suffix in TEXT:
        lines = read_table(source, header=False, whole_lines=True, lenient=True)
        if running_on := _between_commas(lines.text(0)):
            return running_on, list(lines.notices), []
        # Otherwise the commas of a plain list are within its names.
        if not column and (source.suffix == ".txt" or _has_false_titles(table, lines)):
            table, column = lines, 0
    names = [] if column is None else table.text(column)
    if len(table.names) > 1 and mostly_binomials(names[1:]) and not mostly_binomials(names[:1]):
        names = names[1:]  # A header in other words.
    return names, list(table.notices), []


def _between_commas(lines: list[str]) -> list[str]:
    """The names, if several stand on a line. A comma may also be part of an authority."""
    cells = [cell.strip() for line in lines for cell in re.split(r"[,;\t]", line)]
    names = [cell for cell in cells if cell[:1].isalpha()]
    binomials = [name for name in names if SpeciesName.of(name).is_binomial]
    scientific = sum(SpeciesName.of(name).is_scientific for name in binomials)
    if len(lines) == 1 or (scientific > len(lines) and 3 * scientific > 2 * len(names)):
        return [name for name in names if not (binomials and re.match(r"\S*\.|\S+ &", name))]
    return []


def _has_false_titles(table: Table, lines: Table) -> bool:
    """In a plain list, names with no comma look like titles above those with one."""
    above = lines.text(0)[: len(lines.cells) - len(table.cells)]
    return any(SpeciesName.of(line).is_binomial for line in above)
