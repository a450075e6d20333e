"""An SQLite file with a format number, where each change is made whole or not at all."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from shortlist.core import InputError
from shortlist.data.store.atomic import atomic_file, locked


@dataclass(frozen=True)
class Database:
    path: Path
    format: int
    tables: Sequence[str]
    if_empty: str
    """What can be done, besides restoring a backup."""

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        with locked(self.path):
            if not self.path.exists():  # It is made whole, so an empty file is a damaged one.
                with closing(sqlite3.connect(":memory:")) as new, atomic_file(self.path) as file:
                    new.execute(f"PRAGMA user_version = {self.format}")
                    self._add_tables(new)
                    file.write(new.serialize())
            with self.reading() as database:
                self._add_tables(database)
                yield database

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute("BEGIN")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > self.format:
                    raise InputError(
                        f"{self.path} is in format {version}, and this version of Shortlist reads "
                        f"up to format {self.format}. Upgrade Shortlist."
                    )
                if version == 0:
                    raise InputError(
                        f"{self.path} is damaged: it is empty. Restore it from a backup, or "
                        f"{self.if_empty}."
                    )
                yield database
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Could not use {self.path}: {error}. Nothing was changed. Check that the disk has "
                "room, or restore the file from a backup."
            ) from error

    def _add_tables(self, database: sqlite3.Connection) -> None:
        for table in self.tables:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table}")
