"""A list of the species that can occur, from a table or as plain text."""

import re
from dataclasses import replace

from shortlist.core import InputError
from shortlist.core.names.species import SpeciesName
from shortlist.core.names.taxon_names import SHORT_GENUS, with_whole_genera
from shortlist.data import limits
from shortlist.data.botany.listed_species import (
    Checklist,
    are_in_header,
    in_header,
    in_rows,
    listed,
)
from shortlist.data.botany.species_tables import (
    NAME_HEADERS,
    latin_column,
    mostly_binomials,
)
from shortlist.data.source import Source
from shortlist.data.tables.table import Table, header_key
from shortlist.data.tables.table_files import TEXT, read_table
from shortlist.data.unpacking import unpacked

_NO_NAMES = (
    "No column holds species names. Head one “scientific name”, or give one name on each line."
)


def read_checklist(source: Source) -> Checklist:
    """From a table with a column of names, or names on lines of their own or between commas."""
    with source.blamed():
        found = _read(unpacked(source, limits.PERSONAL.table_bytes))
        if not found.names:
            raise InputError(" ".join([_NO_NAMES, *found.notices]))
    return replace(found, notices=[f"{source.name}: {notice}" for notice in found.notices])


def _read(source: Source) -> Checklist:
    table = read_table(source, header=False, lenient=True, about="classes")
    head = [[*map(str, row)] for row in table.cells.head(2).itertuples(index=False)]
    head = [table.names, *head] if any(table.names) else head
    is_wide = len(head) > 1 and are_in_header(*head[:2])
    is_headed = {*map(header_key, head[0])} & {*map(header_key, (*NAME_HEADERS, "genus"))}
    if any(table.names) or is_wide or is_headed:
        table = table if any(table.names) else read_table(source, lenient=True)
        return in_header(table) if is_wide else in_rows(table)
    column = 0 if len(table.names) == 1 else latin_column(table)
    if source.suffix in TEXT:
        lines = read_table(source, header=False, whole_lines=True, lenient=True)
        if running_on := _between_commas(lines.text(0)):
            return listed(running_on, lines.notices)
        # Otherwise the commas of a plain list are within its names.
        if not column and (source.suffix == ".txt" or _has_false_titles(table, lines)):
            table, column = lines, 0
    names = [] if column is None else table.text(column)
    if len(table.names) > 1 and mostly_binomials(names[1:]) and not mostly_binomials(names[:1]):
        names = names[1:]  # A header in other words.
    return listed(with_whole_genera(names), table.notices)


def _between_commas(lines: list[str]) -> list[str]:
    """The names, if several stand on a line. A comma may also be part of an authority."""
    cells = [cell.strip() for line in lines for cell in re.split(r"[,;\t]", line)]
    names = with_whole_genera([cell for cell in cells if cell[:1].isalpha()])
    binomials = [name for name in names if SpeciesName.of(name).is_binomial]
    scientific = sum(SpeciesName.of(name).is_scientific for name in binomials)
    if len(lines) == 1 or (scientific > len(lines) and 3 * scientific > 2 * len(names)):
        return [name for name in names if not (binomials and _is_an_authority(name))]
    return []


def _is_an_authority(cell: str) -> bool:
    return bool(re.match(r"\S*\.|\S+ &", cell)) and not SHORT_GENUS.match(cell)


def _has_false_titles(table: Table, lines: Table) -> bool:
    """In a plain list, names with no comma look like titles above those with one."""
    above = lines.text(0)[: len(lines.cells) - len(table.cells)]
    return any(SpeciesName.of(line).is_binomial for line in above)
