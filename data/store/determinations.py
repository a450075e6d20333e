"""The names that a person has confirmed or corrected, with the photos, for later training."""

import hashlib
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.photos.finding import Photo
from shortlist.data.store.atomic import atomic_file, locked

FORMAT_VERSION = 1
_FIELDS = "specimen, name, suggested, model, person, date"
_TABLES = (
    f"determinations (id TEXT PRIMARY KEY, {_FIELDS})",
    "photos (digest TEXT PRIMARY KEY, determination, file, data BLOB)",
    # What a photo was determined as before, for Undo. `place` is that determination's rowid.
    f"replaced (digest, replaced_by, place, id, {_FIELDS})",
    "withdrawn (digest TEXT PRIMARY KEY)",
)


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
        if not 0 < len(determination.name.strip()) <= TYPED_CHARACTERS:
            raise InputError(f"Give a name of 1 to {TYPED_CHARACTERS} characters.")
        contents = ((photo.name, photo.read()) for photo in photos)
        files = {hashlib.sha256(data).hexdigest(): (name, data) for name, data in contents}
        key, fields = uuid.uuid4().hex[:16], astuple(determination)
        with self._changing() as database:
            earlier = {digest: _current(database, digest) for digest in files}
            if all(current is not None and current[2:] == fields for current in earlier.values()):
                return
            _insert(database, "determinations", key, *fields)
            for digest, file in files.items():
                if current := earlier[digest]:
                    _insert(database, "replaced", digest, key, *current)
                _insert(database, "photos", digest, key, *file)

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

    def names_by_photo(self) -> dict[str, str]:
        """By digest. The name is empty for a photo whose determination was taken back."""
        if not self.path.exists():
            return {}
        with self._open() as database:
            recorded = database.execute("PRAGMA table_info(withdrawn)").fetchall()
            gone = (
                database.execute("SELECT digest, '' FROM withdrawn").fetchall() if recorded else []
            )
        named = {
            digest: saved.determination.name for saved in self.all() for digest in saved.photos
        }
        return dict(gone) | named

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
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with locked(self.path):
            if not self.path.exists():  # It is made whole, so an empty file is a damaged one.
                with closing(sqlite3.connect(":memory:")) as new, atomic_file(self.path) as file:
                    new.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                    _add_tables(new)
                    file.write(new.serialize())
            with self._open() as database:
                _add_tables(database)
                yield database
                database.execute(
                    "DELETE FROM determinations WHERE id NOT IN (SELECT determination FROM photos)"
                )

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute("BEGIN")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise InputError(
                        f"{self.path} is in format {version}, and this version of Shortlist reads "
                        f"up to format {FORMAT_VERSION}. Upgrade Shortlist."
                    )
                if version == 0:
                    raise InputError(
                        f"{self.path} is damaged: it is empty. Restore it from a backup, or delete "
                        "it to start again without your determinations."
                    )
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Could not use {self.path}: {error}. Nothing was changed. Check that the disk has "
                "room, or restore the file from a backup."
            ) from error


def _add_tables(database: sqlite3.Connection) -> None:
    for table in _TABLES:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table}")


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
