"""A file of labels or class names, as a table and the columns that may hold the names."""

from dataclasses import replace

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data import limits
from shortlist.data.source import Source
from shortlist.data.tables.json_tables import About
from shortlist.data.tables.one_hot import from_one_hot
from shortlist.data.tables.roles import HEADERS, OTHER_LABEL_HEADERS
from shortlist.data.tables.table import Table, header_key
from shortlist.data.tables.table_files import read_table

_HEADERS = (*HEADERS["label"], *OTHER_LABEL_HEADERS, "classes", "name", "y", "choice")


def table_of_names(
    source: Source, about: About, within: limits.ScoreLimits
) -> tuple[Table, list[int]]:
    """The likeliest column comes first. A plain list is a table of one column."""
    table = read_table(source, header=False, about=about, within=within)
    if len(table.names) > 1:
        table = table if any(table.names) else read_table(source, within=within)
        if found := table.find(*_HEADERS):
            return table, found
        if labelled := from_one_hot(table):
            return labelled, labelled.find("label")
        if source.suffix != ".txt":
            raise InputError(
                f"None of the columns {some_of(table.names)} is called label, class or species. "
                "Give the column of names one of those headers, or save a plain list as .txt."
            )
        table = read_table(source, header=False, whole_lines=True, within=within)
    if not any(table.names) and header_key(table.text(0)[0]) in map(header_key, _HEADERS):
        table = replace(table, cells=table.cells.iloc[1:])
    return table, [0]
