"""The small pictures that go with a dataset's rows."""

import io
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL import Image

from shortlist.core import InputError


class Pictures(Protocol):
    def get(self, row: int, /) -> bytes | None:
        """The row's JPEG, if it has one."""

    def __len__(self) -> int: ...


def all_pictures(pictures: Pictures, n_rows: int) -> dict[int, bytes]:
    rows = range(n_rows if len(pictures) else 0)
    return {row: jpeg for row in rows if (jpeg := pictures.get(row)) is not None}


def sketch(jpeg: bytes, mode: str, side: int) -> np.ndarray | None:
    """The picture squeezed into a small square, in one of Pillow's modes; None if it is damaged."""
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG", "PNG"]) as image:
            return np.asarray(image.convert(mode).resize((side, side), Image.Resampling.BICUBIC))
    except OSError:
        return None


@dataclass(frozen=True)
class PictureFile:
    """Pictures in one SQLite file, which makes adding some a single transaction."""

    path: Path

    def get(self, row: int, /) -> bytes | None:
        found = self._ask("SELECT jpeg FROM pictures WHERE row = ?", int(row))
        return bytes(found[0]) if found else None

    def __len__(self) -> int:
        found = self._ask("SELECT count(*) FROM pictures")
        return int(found[0]) if found else 0

    @property
    def is_damaged(self) -> bool:
        whole = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        try:
            with closing(self._connect()) as database:
                database.execute("BEGIN")  # So that no other writer changes the size meanwhile.
                database.execute("SELECT count(*) FROM pictures")
                return bool(database.execute(whole).fetchone()[0] > self.path.stat().st_size)
        except sqlite3.Error as error:
            return error.sqlite_errorcode != sqlite3.SQLITE_BUSY

    def add(self, pictures: Mapping[int, bytes]) -> None:
        """A damaged file is started again."""
        try:
            if self.is_damaged:
                self.path.unlink(missing_ok=True)
            with closing(sqlite3.connect(self.path)) as database, database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS pictures (row INTEGER PRIMARY KEY, jpeg BLOB)"
                )
                database.executemany("REPLACE INTO pictures VALUES (?, ?)", pictures.items())
        except (OSError, sqlite3.Error) as error:
            raise InputError(
                f"Could not save the pictures: {error}. Nothing was changed. Check that the disk "
                "has room."
            ) from error

    def _ask(self, query: str, *values: int) -> sqlite3.Row | None:
        """A damaged or missing file costs the pictures, and not the dataset."""
        try:
            with closing(self._connect()) as database:
                row: sqlite3.Row | None = database.execute(query, values).fetchone()
                return row
        except sqlite3.Error:
            return None

    def _connect(self) -> sqlite3.Connection:
        # "rw" lets SQLite undo a write that was killed, but never creates the file.
        return sqlite3.connect(f"{sqlite_address(self.path.absolute().as_uri())}?mode=rw", uri=True)


def sqlite_address(uri: str) -> str:
    """SQLite refuses a server's name where a URI has it, and takes it as the start of the path.

    >>> sqlite_address("file://server/share/a.sqlite"), sqlite_address("file:///C:/a.sqlite")
    ('file:////server/share/a.sqlite', 'file:///C:/a.sqlite')
    """
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def damage_to(pictures: Pictures) -> str:
    """A warning if they are stored and cannot be read, and otherwise empty."""
    if not (isinstance(pictures, PictureFile) and pictures.is_damaged):
        return ""
    return (
        f"The file pictures.sqlite of {pictures.path.parent.name} is damaged, so pictures are "
        "missing. The scores are whole. Add the photos again to repair it."
    )
