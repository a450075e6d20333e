"""The records' SQLite file, where each change is made whole or not at all."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shortlist.core import InputError
from shortlist.core.stored_formats import check_format
from shortlist.data.store.atomic import locked, scratch_folder

FORMAT_VERSION = 2
FILE_NAME = "records.sqlite"
AMONG = "IN (SELECT value FROM json_each(?))"
"""With `listed`, for more values than a statement has room for."""
_PATIENCE_SECONDS = 60
# Whatever is large has a table of its own, so that listing photos stays quick.
_SCHEMA = f"""
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE photos (digest PRIMARY KEY, file, date, latitude, longitude, time, uncertainty);
CREATE TABLE pictures (digest PRIMARY KEY, jpeg);
CREATE TABLE locations (path, member, digest, size, PRIMARY KEY (path, member));
CREATE INDEX locations_by_photo ON locations (digest);
CREATE TABLE features (digest, encoder, vector, PRIMARY KEY (digest, encoder));
CREATE TABLE surveys (id PRIMARY KEY, settings, added_to, scoring);
CREATE TABLE members (
    survey, digest, number, file, site, added,
    PRIMARY KEY (survey, digest), UNIQUE (survey, number), UNIQUE (survey, file)
);
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, survey, file, site, added, path, member, upload, problem,
    UNIQUE (survey, file, path, member, upload)
);
CREATE TABLE suggestions (survey, digest, basis, specimen, json, PRIMARY KEY (survey, digest));
CREATE TABLE entries (
    number INTEGER PRIMARY KEY, id UNIQUE, survey, visit, person, time, is_step, undoes UNIQUE
);
CREATE TABLE statements (entry, kind, subject, value, PRIMARY KEY (entry, kind, subject));
CREATE INDEX statements_by_subject ON statements (subject);
"""


class _Transactions(threading.local):
    def __init__(self) -> None:
        self.by_path: dict[Path, sqlite3.Connection] = {}


_UNDER_WAY = _Transactions()


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


@dataclass(frozen=True)
class Database:
    """Whatever a thread does inside `changing` or `reading` is part of that one transaction."""

    path: Path

    def select(self, what: str, *values: object) -> list[Any]:
        with self.reading() as connection:
            return connection.execute(f"SELECT {what}", values).fetchall()

    def change(self, statement: str, *values: object) -> int:
        """Gives the number of rows that it changed."""
        with self.changing() as connection:
            return connection.execute(statement, values).rowcount

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        if self.path in _UNDER_WAY.by_path:
            yield _UNDER_WAY.by_path[self.path]
            return
        with locked(self.path):
            if not self.path.exists():  # It is made whole, so an empty file is a damaged one.
                with scratch_folder(self.path.parent) as scratch:
                    _empty(scratch / FILE_NAME).close()
                    (scratch / FILE_NAME).replace(self.path)
            with self.reading() as connection:
                connection.execute("PRAGMA secure_delete = ON")
                yield connection

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        if self.path in _UNDER_WAY.by_path:
            yield _UNDER_WAY.by_path[self.path]
        elif not self.path.exists():
            with closing(_empty()) as connection:
                yield connection
        else:
            with transaction(self.path, FORMAT_VERSION) as connection:
                _UNDER_WAY.by_path[self.path] = connection
                try:
                    yield connection
                finally:
                    del _UNDER_WAY.by_path[self.path]


def _empty(path: Path | str = ":memory:") -> sqlite3.Connection:
    with _explaining_failure(path):
        connection = sqlite3.connect(path)
        connection.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
    return connection


@contextmanager
def transaction(path: Path, latest_format: int) -> Iterator[sqlite3.Connection]:
    with (
        _explaining_failure(path),
        closing(sqlite3.connect(path, _PATIENCE_SECONDS)) as connection,
        connection,
    ):
        connection.execute("BEGIN")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        check_format(path, version, latest_format)
        if version == 0:
            raise InputError(
                f"{path} is damaged: it is empty. Restore it from a backup, or delete it to go "
                "on without it."
            )
        yield connection


@contextmanager
def _explaining_failure(path: Path | str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"Could not use {path}: {error}. Nothing was changed. Check that the disk has room, "
            "or restore the file from a backup."
        ) from error
