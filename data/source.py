"""A file to read, whether it is on disk or was uploaded."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from shortlist.core import InputError
from shortlist.data import limits


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes | Path

    @staticmethod
    def at(path: str | PathLike[str]) -> Source:
        return Source(Path(path).name or str(path), Path(path))

    @staticmethod
    def if_any(path: str | PathLike[str] | None) -> Source | None:
        return None if path is None else Source.at(path)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @contextmanager
    def open(self, most_bytes: float, remedy: str = "Split it into parts.") -> Iterator[BinaryIO]:
        content = self.content
        try:
            with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
                limits.check(file.seek(0, io.SEEK_END), most_bytes, "bytes", remedy)
                file.seek(0)
                yield file
        except OSError as error:
            raise InputError(
                f"Could not read it: {error.strerror or error}. Check the path."
            ) from error

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this file's name before any message about bad input."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error
