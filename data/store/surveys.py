"""A survey's photos, what the model suggests for them, and the notes made on them.

Their names are determinations, which are kept for the whole workspace.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from shortlist.core.numerics.arrays import Floats
from shortlist.data.photos.exif import UNKNOWN, Whereabouts
from shortlist.data.store.atomic import atomic_file
from shortlist.data.store.database import Database

FORMAT_VERSION = 1
Mark = Literal["", "aside", "expert", "unusable"]
# Whatever is large or seldom needed has a table of its own, so that listing photos stays quick.
_TABLES = (
    """photos (id INTEGER PRIMARY KEY, name, site, origin, file, digest DEFAULT '',
    problem DEFAULT '', best DEFAULT '', probability DEFAULT 0, verdict DEFAULT '',
    look_alikes DEFAULT 0, mark DEFAULT '', UNIQUE (origin, file, name, site))""",
    "looks (id INTEGER PRIMARY KEY, encoder, features BLOB, picture BLOB)",
    "cameras (id INTEGER PRIMARY KEY, date, latitude, longitude)",
    "suggestions (id INTEGER PRIMARY KEY, model, candidates, advice)",
    "notes (id INTEGER PRIMARY KEY, count, comment, date, latitude, longitude)",
    "sites (site PRIMARY KEY, locality, date, latitude, longitude)",
    "facts (name PRIMARY KEY, json)",
)


class Entry(NamedTuple):
    """One photo. It has a digest once it has been read, and a best name once it is scored."""

    id: int
    name: str
    site: str
    origin: str
    """The folder or zip that it lies in. It is empty for an upload, which the survey holds."""
    file: str
    digest: str
    problem: str
    best: str
    probability: float
    verdict: str
    look_alikes: int
    mark: Mark
    """“aside” is for a photo that was unticked on the sheet of its best name."""


@dataclass(frozen=True)
class Look:
    digest: str
    encoder: str
    features: Floats
    picture: bytes
    whereabouts: Whereabouts


@dataclass(frozen=True)
class Suggestion:
    candidates: list[tuple[str, float]]
    verdict: str
    look_alikes: int
    advice: str
    model: str


@dataclass(frozen=True)
class Note:
    count: int | None = None
    comment: str = ""
    whereabouts: Whereabouts = UNKNOWN


@dataclass(frozen=True)
class Site:
    locality: str = ""
    whereabouts: Whereabouts = UNKNOWN


@dataclass(frozen=True)
class SurveyFiles:
    folder: Path

    @property
    def uploads(self) -> Path:
        return self.folder / "uploads"

    def create(self) -> None:
        with self._database.changing():
            pass

    # Photos

    def entries(self) -> list[Entry]:
        return list(map(Entry._make, self._select("* FROM photos ORDER BY id")))

    def keep_upload(self, data: bytes) -> str:
        name = hashlib.sha256(data).hexdigest()
        if not (self.uploads / name).exists():
            with atomic_file(self.uploads / name) as file:
                file.write(data)
        return name

    def add(self, photos: Iterable[tuple[str, str, str, str, str]]) -> None:
        """Each is a name, site, origin, file and problem. One that is here already is left."""
        insert = "INSERT OR IGNORE INTO photos (name, site, origin, file, problem)"
        self._change(f"{insert} VALUES (?, ?, ?, ?, ?)", photos)

    def set_problems(self, problems: Mapping[int, str]) -> None:
        self._change(
            "UPDATE photos SET problem = ? WHERE id = ?",
            [(why, at) for at, why in problems.items()],
        )

    def move(self, entry: Entry, found_again: Entry) -> None:
        """The second is the same photo, in the place where it lies now."""
        with self._database.changing() as database:
            _forget(database, found_again.id)
            update = "UPDATE photos SET origin = ?, file = ? WHERE id = ?"
            database.execute(update, (found_again.origin, found_again.file, entry.id))

    def forget(self, ids: Iterable[int]) -> None:
        with self._database.changing() as database:
            for photo in ids:
                _forget(database, photo)

    # What the model saw, and what it suggests

    def save_looks(self, looks: Mapping[int, Look]) -> None:
        with self._database.changing() as database:
            for photo, look in looks.items():
                seen = photo, look.encoder, look.features.astype("<f4").tobytes(), look.picture
                database.execute("REPLACE INTO looks VALUES (?, ?, ?, ?)", seen)
                taken = photo, *astuple(look.whereabouts)
                database.execute("INSERT OR IGNORE INTO cameras VALUES (?, ?, ?, ?)", taken)
                database.execute("UPDATE photos SET digest = ? WHERE id = ?", (look.digest, photo))

    def seen_by(self, encoder: str) -> set[int]:
        return {photo for (photo,) in self._select("id FROM looks WHERE encoder = ?", encoder)}

    def features(self, ids: Sequence[int]) -> Floats:
        return np.stack(
            [np.frombuffer(data, "<f4") for (data,) in self._of(ids, "features", "looks")]
        )

    def pictures(self, ids: Sequence[int]) -> list[bytes]:
        return [picture for (picture,) in self._of(ids, "picture", "looks")]

    def cameras(self) -> dict[int, Whereabouts]:
        return {photo: Whereabouts(*taken) for photo, *taken in self._select("* FROM cameras")}

    def save_suggestions(
        self, suggestions: Mapping[int, Suggestion], facts: Mapping[str, object]
    ) -> None:
        """Any other photo keeps its own, but not its group, since groups are numbered anew."""
        update = "UPDATE photos SET best = ?, probability = ?, verdict = ?, look_alikes = ?"
        with self._database.changing() as database:
            database.execute("UPDATE photos SET look_alikes = 0")
            for photo, each in suggestions.items():
                in_short = *each.candidates[0], each.verdict, each.look_alikes, photo
                database.execute(f"{update} WHERE id = ?", in_short)
                whole = photo, each.model, json.dumps(each.candidates), each.advice
                database.execute("REPLACE INTO suggestions VALUES (?, ?, ?, ?)", whole)
            for name, fact in facts.items():
                database.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(fact)))

    def suggestions(self, entries: Sequence[Entry]) -> list[Suggestion]:
        rows = self._of([entry.id for entry in entries], "candidates, advice, model", "suggestions")
        return [
            Suggestion(list(map(tuple, json.loads(names))), entry.verdict, entry.look_alikes, *rest)
            for entry, (names, *rest) in zip(entries, rows, strict=True)
        ]

    def fact(self, name: str, otherwise: Any = None) -> Any:
        found = self._select("json FROM facts WHERE name = ?", name)
        return json.loads(found[0][0]) if found else otherwise

    # What a person noted

    def set_marks(self, marks: Mapping[int, Mark]) -> None:
        self._change(
            "UPDATE photos SET mark = ? WHERE id = ?", [(mark, at) for at, mark in marks.items()]
        )

    def notes(self) -> dict[int, Note]:
        return {
            photo: Note(count, comment, Whereabouts(*taken))
            for photo, count, comment, *taken in self._select("* FROM notes")
        }

    def set_note(self, photo: int, note: Note) -> None:
        row = photo, note.count, note.comment, *astuple(note.whereabouts)
        self._change("REPLACE INTO notes VALUES (?, ?, ?, ?, ?, ?)", [row])

    def sites(self) -> dict[str, Site]:
        """Those about which something has been said."""
        return {
            name: Site(locality, Whereabouts(*taken))
            for name, locality, *taken in self._select("* FROM sites")
        }

    def set_site(self, name: str, site: Site) -> None:
        row = name, site.locality, *astuple(site.whereabouts)
        self._change("REPLACE INTO sites VALUES (?, ?, ?, ?, ?)", [row])

    @property
    def _database(self) -> Database:
        remedy = "start the survey again. The names that you confirmed will come back"
        return Database(self.folder / "photos.sqlite", FORMAT_VERSION, _TABLES, remedy)

    def _select(self, what: str, *values: object) -> list[Any]:
        with self._database.reading() as database:
            return database.execute(f"SELECT {what}", values).fetchall()

    def _of(self, ids: Sequence[int], columns: str, table: str) -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE id = ?"
        with self._database.reading() as database:
            return [database.execute(query, [photo]).fetchone() for photo in ids]

    def _change(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self._database.changing() as database:
            database.executemany(statement, rows)


def _forget(database: sqlite3.Connection, photo: int) -> None:
    for table in ("photos", "looks", "cameras", "suggestions", "notes"):
        database.execute(f"DELETE FROM {table} WHERE id = ?", [photo])
