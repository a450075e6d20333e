"""Each survey's settings, its photos, the files on their way in, and the model's suggestions."""

import itertools
import json
import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from shortlist.core import InputError
from shortlist.data.metadata.whereabouts import Whereabouts
from shortlist.data.photos.finding import Location
from shortlist.data.records.database import AMONG, Database, listed
from shortlist.data.records.photo_store import restored, stored
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.store.ids import unused_name


@dataclass(frozen=True)
class Settings:
    name: str = ""
    """The photos on Identify are a survey that has none yet."""
    model: str = ""
    checklist: str = ""
    recorder: str = ""
    grouping: str = "typed"
    """Specimens are as the log says, unless Identify goes by folders or file names."""
    quicker: bool = False
    """Without a model: whether a smaller network looks at the photos."""
    licence: str = ""
    country: str = ""
    """Its two-letter code."""


@dataclass(frozen=True)
class Scoring:
    """What is known of the model that made a survey's latest suggestions."""

    basis: str = ""
    encoder: str = ""
    classes: tuple[str, ...] = ()
    missing_checks: tuple[str, ...] = ()
    n_layers: int = 1
    """The depths of the network that its features come from."""


class SurveyPhoto(NamedTuple):
    digest: str
    number: int
    file: str
    """Its path in the folder or zip that it came in. No two in a survey have the same."""
    site: str
    added: float
    camera: Whereabouts


class Arrival(NamedTuple):
    """A file that has yet to be read, or that was left out."""

    file: str
    site: str
    added: float
    location: Location | None = None
    upload: str = ""
    problem: str = ""
    id: int = 0


class Scored(NamedTuple):
    basis: str
    specimen: str
    """The digests of the photos that were pooled for it."""
    suggestion: Suggestion


@dataclass(frozen=True)
class SurveyTables:
    _database: Database

    def settings(self) -> dict[str, Settings]:
        """Every survey's settings, by id. The last to be added to is first."""
        rows = self._database.select("id, settings FROM surveys ORDER BY added_to DESC")
        return {survey: Settings(**json.loads(text)) for survey, text in rows}

    def settings_of(self, survey: str) -> Settings:
        if (settings := self.settings().get(survey)) is None:
            raise InputError(f"There is no survey “{survey}” here. Choose one from the list.")
        return settings

    def added_to(self, survey: str) -> float:
        return float(self._database.select("added_to FROM surveys WHERE id = ?", survey)[0][0])

    def free_name(self, survey: str, name: str) -> str:
        others = (each.name for key, each in self.settings().items() if key != survey)
        return name and unused_name(name, others)

    def create(self, survey: str, settings: Settings, when: float | None = None) -> None:
        """A survey that is here already is left as it is."""
        with self._database.changing():
            settings = replace(settings, name=self.free_name(survey, settings.name))
            row = survey, _json(settings), when or time.time(), _json(Scoring())
            self._database.change("INSERT OR IGNORE INTO surveys VALUES (?, ?, ?, ?)", *row)

    def change(self, survey: str, **changes: Any) -> None:
        with self._database.changing():
            settings = _json(replace(self.settings_of(survey), **changes))
            self._database.change("UPDATE surveys SET settings = ? WHERE id = ?", settings, survey)

    def delete(self, survey: str) -> None:
        self._database.change("DELETE FROM surveys WHERE id = ?", survey)
        for table in ("members", "arrivals", "suggestions"):
            self._database.change(f"DELETE FROM {table} WHERE survey = ?", survey)

    # Photos

    def photos(self, survey: str) -> list[SurveyPhoto]:
        rows = self._database.select(
            "digest, number, members.file, site, added, date, latitude, longitude, time, "
            "uncertainty FROM members JOIN photos USING (digest) WHERE survey = ? ORDER BY number",
            survey,
        )
        return [SurveyPhoto._make([*row[:5], Whereabouts(*row[5:])]) for row in rows]

    def not_looked_at(self, survey: str, encoder: str) -> set[str]:
        seen = "SELECT 1 FROM features WHERE features.digest = members.digest AND encoder = ?"
        query = f"digest FROM members WHERE survey = ? AND NOT EXISTS ({seen})"
        return {row[0] for row in self._database.select(query, survey, encoder)}

    def in_any(self) -> set[str]:
        return {row[0] for row in self._database.select("digest FROM members")}

    def join(self, survey: str, digest: str, arrival: Arrival, number: int = 0) -> Arrival | None:
        """If the survey has the photo already, this gives how it first arrived."""
        with self._database.changing():
            here = "FROM members WHERE survey = ?"
            if found := self._database.select(
                f"file, site, added {here} AND digest = ?", survey, digest
            ):
                return Arrival(*found[0])
            files = _alternatives(arrival.file)
            file = next(
                f for f in files if not self._database.select(f"1 {here} AND file = ?", survey, f)
            )
            if not number or self._database.select(f"1 {here} AND number = ?", survey, number):
                number = 1 + (self._database.select(f"max(number) {here}", survey)[0][0] or 0)
            row = survey, digest, number, file, arrival.site, arrival.added
            self._database.change("INSERT INTO members VALUES (?, ?, ?, ?, ?, ?)", *row)
        return None

    def leave(self, survey: str, digests: Collection[str]) -> None:
        for table in ("members", "suggestions"):
            delete = f"DELETE FROM {table} WHERE survey = ? AND digest {AMONG}"
            self._database.change(delete, survey, listed(digests))

    # Files on their way in

    def arrivals(self, survey: str) -> list[Arrival]:
        columns = "file, site, added, path, member, upload, problem, id"
        rows = self._database.select(
            f"{columns} FROM arrivals WHERE survey = ? ORDER BY id", survey
        )
        return [Arrival._make([*row[:3], restored(*row[3:5]), *row[5:]]) for row in rows]

    def expect(self, survey: str, arrivals: Iterable[Arrival]) -> None:
        with self._database.changing():
            for file, site, added, location, upload, problem, _ in arrivals:
                row = survey, file, site, added, *stored(location), upload, problem
                self._database.change(
                    "REPLACE INTO arrivals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", *row
                )
                touch = "UPDATE surveys SET added_to = max(added_to, ?) WHERE id = ?"
                self._database.change(touch, added, survey)

    def drop(self, arrivals: Iterable[Arrival]) -> int:
        """Gives how many were still there."""
        ids = listed(each.id for each in arrivals)
        return self._database.change(f"DELETE FROM arrivals WHERE id {AMONG}", ids)

    # Suggestions

    def scoring(self, survey: str) -> Scoring:
        fields = json.loads(
            self._database.select("scoring FROM surveys WHERE id = ?", survey)[0][0]
        )
        return Scoring(
            **fields | {key: tuple(fields[key]) for key in ("classes", "missing_checks")}
        )

    def scored(self, survey: str) -> dict[str, Scored]:
        """What the model made of each photo, by its digest."""
        query = "digest, basis, specimen, json FROM suggestions WHERE survey = ?"
        return {
            digest: Scored(basis, specimen, Suggestion.from_json(text))
            for digest, basis, specimen, text in self._database.select(query, survey)
        }

    def save_scored(self, survey: str, scoring: Scoring, scored: dict[str, Scored]) -> None:
        put = "REPLACE INTO suggestions SELECT survey, digest, ?, ?, ? FROM members"
        with self._database.changing() as connection:
            connection.execute(
                "UPDATE surveys SET scoring = ? WHERE id = ?", (_json(scoring), survey)
            )
            for digest, (basis, specimen, suggestion) in scored.items():
                row = basis, specimen, suggestion.to_json(), survey, digest
                connection.execute(f"{put} WHERE survey = ? AND digest = ?", row)


def _json(fields: Any) -> str:
    return json.dumps(asdict(fields))


def _alternatives(file: str) -> Iterator[str]:
    """Not “(2)”, which pooling by file name takes for another photo of the same plant."""
    yield file
    suffix = PurePosixPath(file).suffix
    for number in itertools.count(2):
        yield f"{file.removesuffix(suffix)}~{number}{suffix}"
