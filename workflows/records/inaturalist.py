"""Records for iNaturalist's CSV import, which reads its eight columns by position."""

import csv
import io
import unicodedata

from shortlist.core.names.species import SpeciesName
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.tables.spreadsheets import as_text, on_one_line
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.withholding import Release

_HEADER = (
    "Taxon name", "Date observed", "Description", "Place name", "Latitude", "Longitude", "Tags",
    "Geoprivacy",
)  # fmt: skip


def inaturalist_csv(release: Release) -> bytes:
    """Only what a person has named, since the import states each name as theirs."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(_HEADER)
    for record in release.records:
        if (given := record.determination) and not (record.mark or given.name.names_nothing):
            row = _row(record, given.name)
            writer.writerow(as_text(on_one_line(it)) if isinstance(it, str) else it for it in row)
    return text.getvalue().encode()


def _row(record: Record, name: TaxonName) -> list[str | float | None]:
    taken, taxon = record.whereabouts, _as_they_write(name)
    remarks = [
        f"Recorded as {name.text}" * (name.text != taxon),
        record.comment,
        f"Count: {record.count}" * bool(record.count),
        f"Position within {taken.uncertainty:.0f} m"
        if taken.uncertainty and taken.latitude
        else "",
    ]
    return [
        taxon,
        f"{taken.date} {taken.time}".strip(),
        "; ".join(filter(None, remarks)),
        record.locality,
        taken.latitude,
        taken.longitude,
        "",
        "obscured" if record.is_withheld else "",
    ]


def _as_they_write(name: TaxonName) -> str:
    """One unknown name stops the import. It has no doubts or authors, and may misread accents.

    >>> [_as_they_write(TaxonName.of(it)) for it in ("Acer cf. rubrum", "Isoëtes lacustris L.")]
    ['Acer', 'Isoetes lacustris']
    """
    parsed = SpeciesName.of(name.taxon)
    if not name.genus:
        plain = parsed.bare if name.rank else name.taxon
    elif name.qualifier or not name.epithet or name.rank == "species aggregate":
        plain = name.genus
    else:
        sign = "x" * (f"× {name.epithet}" in parsed.bare)
        plain = " ".join(filter(None, [name.genus, sign, name.epithet, name.infraspecific_epithet]))
    letters = unicodedata.normalize("NFD", plain)
    return "".join(c for c in letters if c.isascii()) if name.rank else plain
