"""The names that a person has confirmed or corrected, with the photos, for later training."""

import hashlib
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from shortlist.core import InputError
from shortlist.data.limits import checked_name
from shortlist.data.photos.finding import Photo
from shortlist.data.store.database import Database

FORMAT_VERSION = 1
_FIELDS = "specimen, name, suggested, model, person, date"
_TABLES = (
    f"determinations (id TEXT PRIMARY KEY, {_FIELDS})",
    "photos (digest TEXT PRIMARY KEY, determination, file, data BLOB)",
    # What a photo was determined as before, for Undo. `place` is that determination's rowid.
    f"replaced (digest, replaced_by, place, id, {_FIELDS})",
    "withdrawn (digest TEXT PRIMARY KEY)",
)
# So that asking who has which name does not read past the photos themselves.
_INDEX = "CREATE INDEX IF NOT EXISTS named ON photos (determination, digest)"
_CONTENT = "SELECT data FROM photos WHERE digest = ?"


@dataclass(frozen=True)
class Determination:
    specimen: str
    name: str
    suggested: str
    """The model's best name."""
    model: str
    person: str
    date: str


@dataclass(frozen=True)
class Determined:
    id: str
    determination: Determination
    photos: dict[str, Photo]
    """By content digest."""


@dataclass(frozen=True)
class Determinations:
    """A photo is known by its content, and has one determination: the latest."""

    path: Path

    def save(self, determination: Determination, photos: Sequence[Photo]) -> None:
        """Saving the same twice running counts as one step."""
        self.save_each([(determination, photos)])

    def save_each(self, made: Sequence[tuple[Determination, Sequence[Photo]]]) -> None:
        """All of them, or none."""
        for determination, _ in made:
            checked_name(determination.name)
        with self._changing() as database:
            for determination, photos in made:
                _save(database, determination, photos)

    def undo(self, determination_id: str, digests: Sequence[str]) -> None:
        """Give those of these photos that have this determination whatever they had before it."""
        before = f"SELECT place, id, {_FIELDS} FROM replaced WHERE digest = ? AND replaced_by = ?"
        with self._changing() as database:
            for digest in digests:
                if (current := _current(database, digest)) is None or current[
                    1
                ] != determination_id:
                    continue
                earlier = database.execute(before, (digest, determination_id)).fetchone()
                if earlier is None:
                    _withdraw(database, digest)
                    continue
                # Its old place in the order is free, unless a later one was given that number.
                columns = f"rowid, id, {_FIELDS}"
                restore = (
                    f"INSERT OR IGNORE INTO determinations ({columns}) VALUES ({_marks(earlier)})"
                )
                database.execute(restore, earlier)
                database.execute(restore, (None, *earlier[1:]))
                move = "UPDATE photos SET determination = ? WHERE digest = ?"
                database.execute(move, (earlier[1], digest))

    def remove(self, digests: Sequence[str]) -> None:
        with self._changing() as database:
            for digest in digests:
                _withdraw(database, digest)

    def rename_specimen(self, determination_id: str, specimen: str) -> None:
        with self._changing() as database:
            for table in ("determinations", "replaced"):
                rename = f"UPDATE {table} SET specimen = ? WHERE id = ?"
                database.execute(rename, (specimen, determination_id))

    def by_photo(self) -> dict[str, Determination]:
        """By digest, oldest first."""
        if not self.path.exists():
            return {}
        tables = "determinations JOIN photos ON id = determination"
        query = f"SELECT digest, {_FIELDS} FROM {tables} ORDER BY determinations.rowid"
        with self._database.reading() as database:
            return {digest: Determination(*fields) for digest, *fields in database.execute(query)}

    def names_by_photo(self) -> dict[str, str]:
        """By digest. The name is empty for a photo whose determination was taken back."""
        if not self.path.exists():
            return {}
        with self._database.reading() as database:
            recorded = database.execute("PRAGMA table_info(withdrawn)").fetchall()
            gone = (
                database.execute("SELECT digest, '' FROM withdrawn").fetchall() if recorded else []
            )
        return dict(gone) | {digest: each.name for digest, each in self.by_photo().items()}

    def all(self) -> list[Determined]:
        """Newest first."""
        if not self.path.exists():
            return []
        with self._database.reading() as database:
            rows = database.execute("SELECT * FROM determinations ORDER BY rowid DESC")
            found = {key: Determined(key, Determination(*fields), {}) for key, *fields in rows}
            query = "SELECT digest, determination, file, length(data) FROM photos ORDER BY rowid"
            for digest, key, file, size in database.execute(query):
                read = partial(self._content, digest)
                found[key].photos[digest] = Photo(file, partial(int, size), read, digest)
        return list(found.values())

    def _content(self, digest: str) -> bytes:
        with self._database.reading() as database:
            row = database.execute(_CONTENT, [digest]).fetchone()
        if row is None:
            raise InputError("Its determination has been removed.")
        return bytes(row[0])

    @property
    def _database(self) -> Database:
        remedy = "delete it to start again without your determinations"
        return Database(self.path, FORMAT_VERSION, _TABLES, remedy)

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._database.changing() as database:
            database.execute(_INDEX)
            yield database
            database.execute(
                "DELETE FROM determinations WHERE id NOT IN (SELECT determination FROM photos)"
            )


def _save(
    database: sqlite3.Connection, determination: Determination, photos: Sequence[Photo]
) -> None:
    contents = ((photo, photo.read()) for photo in photos)
    files = {p.digest or hashlib.sha256(data).hexdigest(): (p.name, data) for p, data in contents}
    key, fields = uuid.uuid4().hex[:16], astuple(determination)
    earlier = {digest: _current(database, digest) for digest in files}
    if all(current is not None and current[2:] == fields for current in earlier.values()):
        return
    _insert(database, "determinations", key, *fields)
    for digest, (name, data) in files.items():
        if current := earlier[digest]:
            _insert(database, "replaced", digest, key, *current)
            if hashlib.sha256(data).hexdigest() != digest:  # A small copy replaces no original.
                (data,) = database.execute(_CONTENT, [digest]).fetchone()
        _insert(database, "photos", digest, key, name, data)


def _current(database: sqlite3.Connection, digest: str) -> tuple[Any, ...] | None:
    """The place, id and fields of the photo's determination."""
    tables = "determinations JOIN photos ON id = determination"
    query = f"SELECT determinations.rowid, id, {_FIELDS} FROM {tables} WHERE digest = ?"
    found: tuple[Any, ...] | None = database.execute(query, [digest]).fetchone()
    return found


def _withdraw(database: sqlite3.Connection, digest: str) -> None:
    for table in ("photos", "replaced"):
        database.execute(f"DELETE FROM {table} WHERE digest = ?", [digest])
    _insert(database, "withdrawn", digest)


def _insert(database: sqlite3.Connection, table: str, *values: object) -> None:
    database.execute(f"REPLACE INTO {table} VALUES ({_marks(values)})", values)


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))
