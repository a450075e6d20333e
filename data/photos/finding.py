"""Finding photos in a folder, a zip or an upload. Nothing is unpacked to disk."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.photos.companions import Companions

# What computers, NASes and photo managers keep for themselves: thumbnails, bins and snapshots.
_CLUTTER = re.compile(
    r"(?i)\..*|__macosx|@(eadir|__thumb|recycle|recently-snapshot|tmp)|#(recycle|snapshot)|"
    r"\$recycle\.bin|system volume information|(eh)?thumbs\.db|desktop\.ini|.*\.lrdata|"
    r"syno\w*_thumb.*"
)
_DEFLATE64 = 9
_SAYS_UTF_8 = 0x800


class Location(NamedTuple):
    """A file on disk, or a member of the zip there."""

    path: Path
    member: str = ""

    @property
    def file_name(self) -> str:
        return Path(self.member or self.path).name


@dataclass(frozen=True)
class Photo:
    """A file that may be a photo. Its name is its path, with slashes, inside its folder or zip."""

    name: str
    size: Callable[[], int]
    _read: Callable[[], bytes]
    digest: str = ""
    """The original file's, where that is known without reading. `read` may give a small copy."""
    location: Location | None = None
    """An upload has none."""
    sidecars: tuple["Photo", ...] = ()
    """The files beside it that may say more of it."""

    @staticmethod
    def of(name: str, data: bytes, digest: str = "") -> "Photo":
        return Photo(name, data.__len__, lambda: data, digest)

    def read(self) -> bytes:
        try:
            limits.check(self.size(), limits.PHOTO_BYTES, "bytes", "Save a smaller copy.")
            return self._read()
        except OSError as error:
            raise InputError(f"It could not be opened: {error.strerror}.") from error
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(
                "It could not be unpacked. Make the zip again, without a password."
            ) from error


def find_photos(path: Path) -> list[Photo]:
    """As `find_files`, but a sidecar goes with its photo. Tables stay among them."""
    return photos_among(find_files(path))


def photos_among(files: Sequence[Photo]) -> list[Photo]:
    if not (photos := list(filter(None, sorted_out(files)))):
        raise InputError(f"“{files[0].name}” is no photo, but goes with one. Give the photos too.")
    return photos


def sorted_out(files: Sequence[Photo]) -> list[Photo | None]:
    """None stands for a sidecar or the like. Reading a RAW file or a video says why it is none."""
    companions, photos = Companions([file.name for file in files]), list[Photo | None](files)
    for at, file in enumerate(files):
        if at in companions.passed_over:
            photos[at] = None
        elif problem := companions.problems.get(at):
            photos[at] = replace(file, _read=partial(_refuse, problem), size=int)
        elif beside := companions.sidecars.get(at, []) + companions.tracks:
            photos[at] = replace(file, sidecars=tuple(files[each] for each in beside))
    return photos


def _refuse(problem: str) -> bytes:
    raise InputError(problem)


def find_files(path: Path) -> list[Photo]:
    """The files in a folder and its sub-folders, in a zip, or the one file named."""
    if path.is_dir():
        return _kept([_on_disk(file, path) for file in _files_under(path)], str(path))
    if not path.is_file():
        raise InputError(f"There is no folder or file at {path}. Check the path.")
    if path.suffix.lower() == ".zip":
        return _in_zip(path, path.name)
    return [_on_disk(path, path.parent)]


def check_outside(out: Path, photos: Path | None) -> None:
    if photos and out.resolve().is_relative_to(photos.resolve()):
        raise InputError(f"{out} is among the photos. Choose a folder outside {photos}.")


def photo_finder(path: Path) -> Callable[[str], Photo]:
    """Gives one of `find_photos(path)` by name, without walking a folder of millions again."""
    if path.is_dir():
        return lambda name: photos_among([_on_disk(path / name, path)])[0]
    return {photo.name: photo for photo in find_photos(path)}.__getitem__


def locator() -> Callable[[Location], Photo]:
    """Gives the file at a location. Each zip is listed only once."""

    @cache
    def members(path: Path) -> dict[Location | None, Photo]:
        return {photo.location: photo for photo in find_files(path)}

    def locate(location: Location) -> Photo:
        path, member = location
        if not member:
            return _on_disk(path, path.parent)
        if location not in members(path):
            raise InputError(f"It is no longer in {limits.readable(path)}.")
        return members(path)[location]

    return locate


def uploaded_photos(name: str, data: bytes) -> list[Photo]:
    return photos_among(uploaded_files(name, data))


def uploaded_files(name: str, data: bytes) -> list[Photo]:
    """An uploaded photo, or the files in an uploaded zip."""
    if name.lower().endswith(".zip"):
        return _in_zip(io.BytesIO(data), name)
    return [Photo.of(name, data)]


def _files_under(folder: Path) -> Iterator[Path]:
    visited = set()
    # Datasets are often folders of links. A link back to a folder above is followed only once.
    for parent, folders, files in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders.sort()
        yield from (Path(parent, file) for file in files)


def _on_disk(file: Path, root: Path) -> Photo:
    name = limits.readable(file.relative_to(root).as_posix())
    return Photo(name, lambda: file.stat().st_size, file.read_bytes, location=Location(file))


def _in_zip(source: Path | io.BytesIO, name: str) -> list[Photo]:
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, OSError) as error:
        raise InputError(f"{name} is damaged, or is not a zip. Make the zip again.") from error
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    try:
        if any(entry.compress_type == _DEFLATE64 for entry in entries):
            raise InputError(
                "It is packed with Deflate64, which Windows uses for large zips and Shortlist "
                "cannot open. Unpack it and give the folder, or zip it again with 7-Zip."
            )
        limits.check(len(entries), limits.ZIP_MEMBERS, "files", "Split it, or give a folder.")
        unpacked = sum(entry.file_size for entry in entries)
        limits.check(unpacked, limits.ZIP_UNPACKED_BYTES, "bytes when unpacked", "Split it.")
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    photos = [
        Photo(
            inside(_name_of(entry)),
            partial(getattr, entry, "file_size"),
            partial(archive.read, entry),
            location=Location(source, entry.filename) if isinstance(source, Path) else None,
        )
        for entry in entries
    ]
    return _kept(photos, name)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """The Finder writes names in UTF-8 without saying so, and Python then reads them as cp437."""
    if not entry.flag_bits & _SAYS_UTF_8:
        with suppress(UnicodeError):
            return unicodedata.normalize("NFC", entry.filename.encode("cp437").decode())
    return entry.filename


def inside(path: str) -> str:
    r"""A relative path that cannot climb out of the folder that it is put in.

    >>> inside("../../etc/a.jpg"), inside("C:\\photos\\b.jpg")
    ('etc/a.jpg', 'C/photos/b.jpg')
    """
    return "/".join(part for part in re.split(r"[/\\]|(?<=^[A-Za-z]):", path) if part.strip(". "))


def _kept(photos: list[Photo], where: str) -> list[Photo]:
    kept = [each for each in photos if not any(map(_CLUTTER.fullmatch, each.name.split("/")))]
    if not kept:
        raise InputError(f"There are no files in {where}. Choose a folder or zip of photos.")
    return sorted(kept, key=lambda photo: photo.name)
