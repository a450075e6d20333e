"""Photos' features and small pictures, by file content and model. All of it can be made again."""

import json
import sqlite3
import threading
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from shortlist.core.numerics.arrays import Floats

_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS features (model, digest, vector, PRIMARY KEY (model, digest));
CREATE TABLE IF NOT EXISTS pictures (digest PRIMARY KEY, jpeg);
"""


class FeatureCache:
    """Safe to share between threads. If the file is damaged or the disk full, it holds nothing."""

    def __init__(self, folder: Path | None, model_key: str) -> None:
        self._model, self._lock = model_key, threading.Lock()
        self._database: sqlite3.Connection | None = None
        if folder is not None:
            with suppress(OSError, sqlite3.Error):
                folder.mkdir(parents=True, exist_ok=True)
                self._database = sqlite3.connect(folder / "cache.sqlite", check_same_thread=False)
                self._database.executescript(_TABLES)

    def get(self, digest: str) -> tuple[Floats, bytes] | None:
        """The features, and the picture if one was kept."""
        query = "SELECT vector, jpeg FROM features LEFT JOIN pictures USING (digest)"
        if self._database is not None:
            with self._lock, suppress(sqlite3.Error):
                for vector, jpeg in self._database.execute(
                    f"{query} WHERE model = ? AND digest = ?", (self._model, digest)
                ).fetchall():
                    return np.frombuffer(vector, "<f4"), jpeg or b""
        return None

    def put(self, photos: Iterable[tuple[str, Floats, bytes]]) -> None:
        if self._database is None:
            return
        with self._lock, suppress(sqlite3.Error), self._database as database:
            for digest, features, jpeg in photos:
                row = (self._model, digest, features.astype("<f4").tobytes())
                database.execute("REPLACE INTO features VALUES (?, ?, ?)", row)
                if jpeg:
                    database.execute("REPLACE INTO pictures VALUES (?, ?)", (digest, jpeg))

    def forget(self, digests: Collection[str]) -> None:
        """Delete what any model saw in these photos."""
        if self._database is None:
            return
        with self._lock, suppress(sqlite3.Error), self._database as database:
            database.execute("PRAGMA secure_delete = ON")
            for table in ("features", "pictures"):
                forget = f"DELETE FROM {table} WHERE digest IN (SELECT value FROM json_each(?))"
                database.execute(forget, [json.dumps(list(digests))])

    def close(self) -> None:
        with self._lock:
            if self._database is not None:
                self._database.close()
