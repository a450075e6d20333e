"""Writes that happen whole or not at all, and one at a time."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from filelock import FileLock

from shortlist.core import InputError

_Content = TypeVar("_Content")
_DRAFT = ".draft-"
_ABANDONED_AFTER_SECONDS = 3600


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    with _draft_of(path) as draft:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def write_as(
    path: Path, writers: Mapping[str, Callable[[_Content], bytes]], content: _Content
) -> None:
    """Write the file in the format that its ending names."""
    if path.suffix.lower() not in writers:
        raise InputError(
            f"Cannot write {path.name}. Give a name that ends in {' or '.join(writers)}."
        )
    data = writers[path.suffix.lower()](content)
    with atomic_file(path) as file:
        file.write(data)


@contextmanager
def atomic_folder(path: Path, *, replacing: bool = False) -> Iterator[Path]:
    """A folder that appears at `path` only once it is complete."""
    with _draft_of(path) as draft:
        draft.mkdir()
        yield draft
        if replacing and recovered(path).exists():
            _swap(draft, path)
        else:
            draft.rename(path)


def _swap(draft: Path, path: Path) -> None:
    """No system renames one folder over another, so the old one steps aside under a known name."""
    previous = _previous(path)
    if previous.exists():
        remove_folder(previous)
    path.rename(previous)
    try:
        draft.rename(path)
    finally:
        recovered(path)
    with suppress(InputError):  # The new one is in place, and the next swap tries again.
        remove_folder(previous)


def recovered(folder: Path) -> Path:
    """The same path, with the old folder put back if its replacement was cut short."""
    if not os.path.lexists(folder):
        with suppress(OSError):  # Nearly always, there is none.
            _previous(folder).rename(folder)
    return folder


def _previous(folder: Path) -> Path:
    return folder.parent / f".{folder.name}.previous"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and processes waiting, while `path` is read and written back."""
    with explaining_failure(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.parent / f".{path.name}.lock").acquire(poll_interval=0.005)
    with lock:
        yield


@contextmanager
def explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Could not write {path}: {error.strerror}. Nothing was changed. Check that the disk "
            "has room and that you may write there."
        ) from error


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.parent / f"{_DRAFT}{uuid.uuid4().hex}"
    try:
        with explaining_failure(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            yield draft
    finally:
        _discard(draft)


def _discard(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    elif draft.exists():
        draft.unlink()


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    with _draft_of(parent / "scratch") as draft:
        draft.mkdir()
        yield draft


def discard_abandoned_drafts(root: Path) -> None:
    """Those that a kill left behind. A recent one may be another process's work in hand."""
    for depth in range(3):
        for draft in root.glob(f"{'*/' * depth}{_DRAFT}*"):
            with suppress(OSError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                    _discard(draft)


def remove_folder(path: Path) -> None:
    """It vanishes in one step, so a kill cannot leave half of it in sight."""
    with _draft_of(path) as draft:
        path.rename(draft)
