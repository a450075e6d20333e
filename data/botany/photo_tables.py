"""A table that gives each photo's species, and perhaps its specimen."""

from dataclasses import dataclass

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.core.names.sample_ids import are_file_names
from shortlist.core.scores.validation import means_missing
from shortlist.data.botany.species_tables import NAME_HEADERS, names_in, without_shifted_rows
from shortlist.data.source import Source
from shortlist.data.tables.one_hot import from_one_hot
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table import Table
from shortlist.data.tables.table_files import read_table

_SPECIMEN = (
    "specimen", "specimen id", "specimen number", "specimen no", "collection number", "accession",
    "accession number", "catalog number", "occurrence id", "observation", "observation id",
    "obs id", "individual", "plant id", "voucher", "barcode", "group",
)  # fmt: skip


@dataclass(frozen=True)
class PhotoTable:
    name: str
    keys: list[list[str]]
    """Each column that could name the photos, or their folders."""
    labels: list[str]
    specimens: list[str]
    others: dict[str, list[str]]
    """The user's own columns, such as a site. The files' column may be among them."""
    notices: list[str]


def open_photo_table(source: Source) -> Table:
    """An error here means that the file is no table at all."""
    with source.blamed():
        table = read_table(source, header=False, lenient=True)
        first_row = table.cells.iloc[0].astype(str)
        headless = len(table.cells) == 1 or any(are_file_names([cell]) for cell in first_row)
        return table if headless or any(table.names) else read_table(source, lenient=True)


def photo_table(name: str, table: Table, *, may_guess: bool = True) -> PhotoTable:
    """With `may_guess`, the second of two columns is the label, whatever its header."""
    if names_in(table) is None:
        table = from_one_hot(table) or table
    columns = [table.text(at) for at in range(len(table.names))]
    specimen = table.find(*_SPECIMEN)
    guess = columns[1] if may_guess and len(columns) == 2 and not specimen else None
    labels = names_in(table) or guess
    if labels is None or not any(labels) or len(columns) < 2:
        raise InputError(
            f"{name}: Its columns are {some_of([n or '(unnamed)' for n in table.names])}. Give one "
            "headed “file” and one headed “species”."
        )
    specimens = columns[specimen[0]] if specimen else [""] * len(labels)
    likeliest = dict.fromkeys([*table.find(*HEADERS["id"]), *range(len(columns))])
    used = {*table.find(*HEADERS["id"], *NAME_HEADERS, ""), *specimen[:1]}
    others = {table.names[at]: it for at, it in enumerate(columns) if at not in used}
    sound, skipped = without_shifted_rows(table, labels)
    return PhotoTable(
        name,
        [columns[at] for at in likeliest if columns[at] != labels],
        sound,
        ["" if means_missing(cell) else cell for cell in specimens],
        {header: cells for header, cells in others.items() if cells != labels},
        [f"{name}: {notice}" for notice in (*table.notices, *skipped)],
    )
