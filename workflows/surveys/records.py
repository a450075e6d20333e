"""A survey's photos as records: what, where, when and who."""

import math
from dataclasses import dataclass
from functools import cached_property

from shortlist.core.names.doubt import GivenName, is_firm
from shortlist.core.names.species import SpeciesName
from shortlist.data.botany.darwin_core_archive import archive_bytes
from shortlist.data.photos.exif import UNKNOWN, Whereabouts
from shortlist.data.store.surveys import Entry, Note, Site, Suggestion
from shortlist.data.tables.spreadsheets import excel_bytes
from shortlist.workflows.identify.darwin_core import Row, darwin_core
from shortlist.workflows.identify.specimen_records import occurrence
from shortlist.workflows.surveys.originals import NO_SITE
from shortlist.workflows.surveys.survey import GREEN, Survey, verdict_title

WITHHELD = "Place withheld"
_SQUARES_PER_DEGREE = 10
_HALF_A_DIAGONAL_IN_METRES = 7900  # Of such a square at the equator, where it is largest.
_BLURRED = (
    "The position is the centre of a square of 0.1 degrees. The site, file name and comment are "
    "withheld."
)


@dataclass(frozen=True)
class Tally:
    """One name at one site."""

    photos: list[Entry]
    individuals: int


class Records:
    """Whatever leaves a survey goes through here, so that a rare species is blurred in all."""

    def __init__(self, survey: Survey) -> None:
        self.survey, files = survey, survey.files
        self.notes, self.sites, self._cameras = files.notes(), files.sites(), files.cameras()
        self._rare = {self._species_key(name) for name in survey.blurred}

    def whereabouts(self, entry: Entry) -> Whereabouts:
        """What was set for the photo, or else for its site, or else what the camera said."""
        of_photo, of_site = self.notes.get(entry.id, Note()), self.sites.get(entry.site, Site())
        camera = self._cameras.get(entry.id, UNKNOWN)
        return of_photo.whereabouts.otherwise(of_site.whereabouts).otherwise(camera)

    def locality(self, site: str) -> str:
        return self.sites.get(site, Site()).locality or site

    def title(self, site: str) -> str:
        """Two sites may be given one locality, and a table's first column is called “Name”."""
        locality = self.locality(site)
        return site if locality == site != "Name" else f"{locality} ({site})"

    def is_rare(self, name: str) -> bool:
        return bool(self._rare) and self._species_key(name) in self._rare

    @staticmethod
    def _species_key(name: str) -> str:
        """So that a doubt or a subspecies does not give the place away. Other names go whole."""
        given = GivenName.of(name)
        parsed = SpeciesName.of(given.taxon)
        return parsed.species_key if given.genus else parsed.key

    def rows(self, *, unconfirmed: bool = False) -> list[Row]:
        """An unusable photo is never a record."""
        determined = self.survey.determined
        entries = [
            entry
            for entry in self.survey.photos
            if entry.id in determined or (unconfirmed and entry.mark != "unusable")
        ]
        rows = list(map(self._row, entries, self.survey.files.suggestions(entries)))
        # In the order of the files, a blurred record would stand among those of its site.
        return sorted(rows, key=lambda row: str(row["occurrence_id"]) if row["blurred"] else "")

    def _row(self, entry: Entry, suggestion: Suggestion) -> Row:
        saved, note = self.survey.determined.get(entry.id), self.notes.get(entry.id, Note())
        name, taken = saved.name if saved else "", self.whereabouts(entry)
        cautions = {"expert": "To be shown to an expert.", "aside": "A person doubted that name."}
        row: Row = {
            "id": entry.name,
            "photos": entry.name,
            "site": entry.site,
            "locality": "" if (place := self.locality(entry.site)) == NO_SITE else place,
            "determination": name,
            "common_name": self.survey.common_names.of(name),
            "determined_by": saved.person if saved else "",
            "determined_on": saved.date if saved else "",
            "recorded_by": self.survey.recorder,
            "count": note.count,
            "comment": note.comment,
            **occurrence(entry.digest, taken),
            "uncertainty_in_metres": None,
            "blurred": "",
            "verdict": verdict_title(entry.verdict).lower(),
            "rejected": str(entry.verdict != GREEN).lower(),
            "best_name": entry.best,
            "best_probability": entry.probability,
            "set": "; ".join(name for name, _ in suggestion.candidates),
            "cautions": "" if saved else cautions.get(entry.mark, ""),
            "model": suggestion.model,
        }
        # The row gives the model's best name too, which would point to an unsettled rare plant.
        is_settled = bool(name) and is_firm(name, self.survey.classes)
        is_rare = self.is_rare(name) or (self.is_rare(entry.best) and not is_settled)
        return _blurred(row, taken) if is_rare else row

    @cached_property
    def tallies(self) -> dict[str, dict[str, Tally]]:
        """Of the confirmed photos, by site and name. A photo with no count stands for one plant."""
        found: dict[str, dict[str, list[Entry]]] = {site: {} for site in self.survey.sites}
        for entry in self.survey.photos:
            if saved := self.survey.determined.get(entry.id):
                site = WITHHELD if self.is_rare(saved.name) else entry.site
                found.setdefault(site, {}).setdefault(saved.name, []).append(entry)
        return {
            site: {name: self._tally(names[name]) for name in sorted(names, key=self._in_order)}
            for site, names in found.items()
        }

    def _tally(self, photos: list[Entry]) -> Tally:
        return Tally(photos, sum(self.notes.get(e.id, Note()).count or 1 for e in photos))

    @staticmethod
    def _in_order(name: str) -> tuple[str, str]:
        return GivenName.of(name).taxon.casefold(), name

    @cached_property
    def n_species(self) -> int:
        return sum(is_firm(name, self.survey.classes) for name in self.survey.given_names)

    def confirmed_table(self) -> list[Row]:
        return self._by_site(
            {
                site: {name: tally.individuals for name, tally in names.items()}
                for site, names in self.tallies.items()
            },
            nothing=0,
        )

    def estimates_table(self) -> list[Row]:
        return self._by_site(
            {
                site: {
                    each["name"]: "{:,.0f} ({:,} to {:,})".format(each["count"], *each["interval"])
                    for each in estimates
                    if not self.is_rare(each["name"])
                }
                for site, estimates in self.survey.files.fact("estimates", {}).items()
            },
            nothing="",
        )

    def _by_site(self, cells: dict[str, dict[str, object]], nothing: object) -> list[Row]:
        names = sorted({name for of_site in cells.values() for name in of_site}, key=self._in_order)
        return [
            {"Name": self.survey.common_names.beside(name)}
            | {self.title(site): of_site.get(name, nothing) for site, of_site in cells.items()}
            for name in names
        ]

    def lacking(self) -> list[str]:
        """What a recorder would ask for."""
        taken = [self.whereabouts(e) for e in self.survey.photos if e.id in self.survey.determined]
        gaps = {
            "date": sum(not each.date for each in taken),
            "position": sum(each.latitude is None for each in taken),
        }
        return [f"{n:,} of {len(taken):,} records have no {what}." for what, n in gaps.items() if n]

    def workbook(self, *, unconfirmed: bool = False) -> bytes:
        rows = self.rows(unconfirmed=unconfirmed)
        return excel_bytes(
            {
                "Records": rows,
                "Darwin Core": darwin_core(rows),
                "Confirmed by site": self.confirmed_table(),
                "Model estimates by site": self.estimates_table(),
            }
        )

    def archive(self, *, unconfirmed: bool = False) -> bytes:
        survey = self.survey
        return archive_bytes(
            darwin_core(self.rows(unconfirmed=unconfirmed)),
            key=survey.id,
            title=survey.name,
            creator=survey.recorder,
            abstract="Records from photos. A person named those that have an identifiedBy, with "
            f"suggestions from {survey.model_title}.",
        )


def _blurred(row: Row, taken: Whereabouts) -> Row:
    """By a fixed grid. Random noise could be averaged away over several exports."""
    key = str(row["occurrence_id"])[-12:]
    hidden: Row = {"id": key, "photos": "", "site": "", "locality": "", "comment": ""}
    if taken.latitude is not None and taken.longitude is not None:
        hidden |= {
            "latitude": _centre(taken.latitude, 90),
            "longitude": _centre(taken.longitude, 180),
            "uncertainty_in_metres": _HALF_A_DIAGONAL_IN_METRES,
        }
    return row | hidden | {"blurred": _BLURRED}


def _centre(degrees: float, most: int) -> float:
    square = min(math.floor(degrees * _SQUARES_PER_DEGREE), most * _SQUARES_PER_DEGREE - 1)
    return round((square + 0.5) / _SQUARES_PER_DEGREE, 2)
