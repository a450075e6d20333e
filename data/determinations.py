"""The names that a person has confirmed or corrected, with the photos, for later training."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from shortlist.core import InputError
from shortlist.data.photos import Photo

FORMAT_VERSION = 1
_TABLES = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS determinations
    (id TEXT PRIMARY KEY, specimen, name, suggested, model, person, date);
CREATE TABLE IF NOT EXISTS photos (digest TEXT PRIMARY KEY, determination, file, data BLOB);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_LONGEST_NAME = 200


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
        if not 0 < len(determination.name.strip()) <= _LONGEST_NAME:
            raise InputError(f"Give a name of 1 to {_LONGEST_NAME} characters.")
        contents = [photo.read() for photo in photos]
        digests = [hashlib.sha256(data).hexdigest() for data in contents]
        key = hashlib.sha256("".join(sorted(set(digests))).encode()).hexdigest()[:16]
        with self._open() as database:
            row = (key, *astuple(determination))
            database.execute("REPLACE INTO determinations VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            for digest, photo, data in zip(digests, photos, contents, strict=True):
                own = (digest, key, photo.name, data)
                database.execute("REPLACE INTO photos VALUES (?, ?, ?, ?)", own)
            _drop_those_without_photos(database)

    def remove(self, digests: Sequence[str]) -> None:
        with self._open() as database:
            database.executemany("DELETE FROM photos WHERE digest = ?", [(d,) for d in digests])
            _drop_those_without_photos(database)

    def all(self) -> list[Determined]:
        """Newest first."""
        if not self.path.exists():
            return []
        with self._open() as database:
            rows = database.execute("SELECT * FROM determinations ORDER BY rowid DESC")
            found = {key: Determined(key, Determination(*fields), {}) for key, *fields in rows}
            query = "SELECT digest, determination, file, length(data) FROM photos ORDER BY rowid"
            for digest, key, file, size in database.execute(query):
                read = partial(self._content, digest)
                found[key].photos[digest] = Photo(file, partial(int, size), read)
        return list(found.values())

    def _content(self, digest: str) -> bytes:
        with self._open() as database:
            row = database.execute("SELECT data FROM photos WHERE digest = ?", [digest]).fetchone()
        if row is None:
            raise InputError("Its determination has been removed.")
        return bytes(row[0])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise InputError(
                        f"{self.path} is in format {version}, and this version of Shortlist reads "
                        f"up to format {FORMAT_VERSION}. Upgrade Shortlist."
                    )
                if version == 0:
                    database.executescript(_TABLES)
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Could not use {self.path}: {error}. Nothing was changed. Check that the disk has "
                "room, or restore the file from a backup."
            ) from error


def _drop_those_without_photos(database: sqlite3.Connection) -> None:
    database.execute(
        "DELETE FROM determinations WHERE id NOT IN (SELECT determination FROM photos)"
    )
