"""Writes that happen whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from shortlist.core import InputError


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    with _draft_of(path) as draft:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def atomic_folder(path: Path, *, replacing: bool = False) -> Iterator[Path]:
    """A folder that appears at `path` only once it is complete."""
    with _draft_of(path) as draft:
        draft.mkdir()
        yield draft
        if replacing and path.exists():
            with _draft_of(path) as old:
                path.rename(old)
                draft.rename(path)
        else:
            draft.rename(path)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.parent / f".draft-{uuid.uuid4().hex}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        raise InputError(
            f"Could not write {path}: {error.strerror}. Nothing was changed. Check that the disk "
            "has room and that you may write there."
        ) from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


def remove_folder(path: Path) -> None:
    """It vanishes in one step, so a kill cannot leave half of it in sight."""
    with _draft_of(path) as draft:
        path.rename(draft)
