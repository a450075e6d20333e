"""Finding the species in a botanist's table, whatever its columns are called."""

from collections.abc import Iterable
from itertools import accumulate

from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.names.sample_ids import are_file_names
from shortlist.core.names.species import SpeciesName
from shortlist.core.scores.validation import means_missing
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table import Table

_SCIENTIFIC = (
    "scientific name", "scientific name without author", "latin name", "botanical name",
    "accepted name", "canonical name", "scientific", "latin", "species name", "taxon name",
    "species", "taxon",
)  # fmt: skip
_EPITHET = ("specific epithet", "epithet", "species")
_SPECIFIC = (*_SCIENTIFIC, *HEADERS["label"])
NAME_HEADERS = (*_SPECIFIC, "class", "classes", "name", "names")


def names_in(table: Table) -> list[str] | None:
    """The species on each row, "" if missing. None if no column is headed or written like one."""
    likeliest = [*table.find(*_SPECIFIC), latin_column(table), *table.find(*NAME_HEADERS)]
    column = next((at for at in likeliest if at is not None), None)
    names = None if column is None else table.text(column)
    genus, epithet = table.find("genus"), table.find(*_EPITHET)
    if genus and epithet and not mostly_binomials(names or []):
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


def without_shifted_rows(table: Table, names: list[str]) -> tuple[list[str], list[str]]:
    """The names, with "" where a stray separator may have put another cell, and any notice."""
    shifted = {row for row in table.overlong if not SpeciesName.of(names[row]).is_scientific}
    rows = [f"row {row + 1} (“{table.cells.iloc[row, 0]!s}”)" for row in sorted(shifted)]
    notice = f"Skipped, for having more cells than the header: {some_of(rows)}."
    return ["" if row in shifted else name for row, name in enumerate(names)], [notice] * bool(rows)


def latin_column(table: Table) -> int | None:
    def latin_names(column: int) -> int:
        names = table.text(column)[:200]
        return 0 if are_file_names(names) else sum(SpeciesName.of(n).is_scientific for n in names)

    best = max(range(len(table.names)), key=latin_names)
    return best if 3 * latin_names(best) > min(len(table.cells), 200) else None


def mostly_binomials(names: list[str]) -> bool:
    sample = [name for name in names if name][:200]
    return 2 * sum(SpeciesName.of(name).is_binomial for name in sample) > len(sample)
