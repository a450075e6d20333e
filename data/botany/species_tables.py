"""A botanist's spreadsheets: a checklist, and a table that labels photos."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.names.species import SpeciesName
from shortlist.core.scores.validation import means_missing
from shortlist.data.source import Source
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table_files import Table, header_key, read_table

_SCIENTIFIC = (
    "scientific name", "scientific name without author", "latin name", "botanical name",
    "accepted name", "canonical name", "scientific", "latin", "species name", "taxon name",
    "species", "taxon",
)  # fmt: skip
_EPITHET = ("specific epithet", "epithet", "species")
_SPECIFIC = (*_SCIENTIFIC, *HEADERS["label"])
_ANY_NAME = (*_SPECIFIC, "class", "classes", "name", "names")
_PICTURES = (".jpg", ".jpeg", ".png", ".heic", ".tif", ".tiff", ".webp")
_SPECIMEN = (
    "specimen", "specimen id", "specimen number", "specimen no", "collection number", "accession",
    "accession number", "catalog number", "occurrence id", "observation", "observation id",
    "individual", "plant id", "voucher", "barcode", "group",
)  # fmt: skip


def names_in(table: Table) -> list[str] | None:
    """The species on each row, "" if missing. None if no column is headed or written like one."""
    likeliest = [*table.find(*_SPECIFIC), _latin_column(table), *table.find(*_ANY_NAME)]
    column = next((at for at in likeliest if at is not None), None)
    names = None if column is None else table.text(column)
    genus, epithet = table.find("genus"), table.find(*_EPITHET)
    if genus and epithet and not _mostly_binomials(names or []):
        # A genus is often written once, above its other species.
        genera: Iterable[str] = accumulate(table.text(genus[0]), lambda above, cell: cell or above)
        names = [
            second
            if name_key(second).startswith(f"{name_key(first)} ") or means_missing(second)
            else f"{first} {second}"
            for first, second in zip(genera, table.text(epithet[0]), strict=True)
        ]
        if below := table.find("infraspecific epithet", "subspecies", "variety"):
            pairs = zip(names, table.text(below[0]), strict=True)
            names = [
                name if means_missing(epithet) else f"{name} {epithet}" for name, epithet in pairs
            ]
    return names and ["" if means_missing(name) else " ".join(name.split()) for name in names]


def _latin_column(table: Table) -> int | None:
    def latin_names(column: int) -> int:
        names = table.text(column)[:200]
        return sum(SpeciesName.of(n).is_scientific and not n.endswith(_PICTURES) for n in names)

    best = max(range(len(table.names)), key=latin_names)
    return best if 3 * latin_names(best) > min(len(table.cells), 200) else None


def _mostly_binomials(names: list[str]) -> bool:
    sample = [name for name in names if name][:200]
    return 2 * sum(SpeciesName.of(name).is_binomial for name in sample) > len(sample)


def read_checklist(source: Source) -> list[str]:
    """From a table with a column of names, or a name on each line. Each name comes once."""
    with source.blamed():
        table = read_table(source, header=False)
        first_row = [header_key(cell) for cell in table.cells.iloc[0].astype(str)]
        headed = {*first_row} & {*map(header_key, (*_ANY_NAME, "genus"))}
        if headed or source.suffix == ".parquet":
            names = names_in(read_table(source))
        elif len(table.names) == 1:
            names = table.text(0)
        else:
            column = _latin_column(table)
            if source.suffix == ".txt" and not column:  # The commas are within the names.
                table, column = read_table(source, header=False, whole_lines=True), 0
            if column == 0 and source.suffix == ".csv":
                table = _without_false_titles(source, table)
            names = None if column is None else table.text(column)
        names = [" ".join(name.split()) for name in names or ()]
        has_columns = len(table.names) > 1 and not headed
        if has_columns and _mostly_binomials(names[1:]) and not _mostly_binomials(names[:1]):
            names = names[1:]  # A header in other words.
        if not (distinct := [name for name in dict.fromkeys(names) if name]):
            raise InputError(
                "No column holds species names. Head one “scientific name”, or give one name on "
                "each line."
            )
        return distinct


def _without_false_titles(source: Source, table: Table) -> Table:
    """In a plain list, names with no comma look like titles above those with one."""
    lines = read_table(source, header=False, whole_lines=True)
    above = lines.text(0)[: len(lines.cells) - len(table.cells)]
    return lines if any(SpeciesName.of(line).is_binomial for line in above) else table


@dataclass(frozen=True)
class PhotoTable:
    files: list[list[str]]
    """Each column that could name the photos."""
    labels: list[str]
    specimens: list[str]


def read_photo_table(source: Source, *, may_guess: bool = True) -> PhotoTable:
    """With `may_guess`, the second of two columns is the label, whatever its header."""
    with source.blamed():
        table = read_table(source)
        if any(name.lower().endswith(_PICTURES) for name in table.names):
            table = read_table(source, header=False)
        columns = [table.text(at) for at in range(len(table.names))]
        specimen = table.find(*_SPECIMEN)
        labels = names_in(table) or (
            columns[1] if may_guess and len(columns) == 2 and not specimen else None
        )
        if labels is None or not any(labels) or len(columns) < 2:
            raise InputError(
                f"Its columns are {some_of(table.names)}. Give one headed “file” and one headed "
                "“species”."
            )
        specimens = columns[specimen[0]] if specimen else [""] * len(labels)
        likeliest = dict.fromkeys([*table.find(*HEADERS["id"]), *range(len(columns))])
        return PhotoTable(
            [columns[at] for at in likeliest if columns[at] != labels],
            labels,
            ["" if means_missing(name) else name for name in specimens],
        )
