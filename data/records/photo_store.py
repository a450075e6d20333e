"""Each photo once, by its digest: the original or where it lies, a small copy, and its EXIF."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from pathlib import Path

import numpy as np

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts
from shortlist.data.photos.finding import Location, Photo, locator
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.records.database import AMONG, Database, listed
from shortlist.data.store.atomic import atomic_file

FIND_AGAIN = "Add the folder where it lies now, and the survey finds it again."
_POSITION = "latitude = ?, longitude = ?, uncertainty = ?"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def stored(location: Location | None) -> tuple[bytes, str]:
    """The path goes as bytes, since it need not be UTF-8."""
    return (os.fsencode(location.path), location.member) if location else (b"", "")


def restored(path: bytes, member: str) -> Location | None:
    return Location(Path(os.fsdecode(path)), member) if path else None


class PhotoStore:
    def __init__(self, database: Database) -> None:
        self._database, self.uploads = database, database.path.with_name("photos")
        self._locate = locator()

    def add(self, digest: str, file: str, camera: Whereabouts, picture: bytes) -> None:
        with self._database.changing() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO photos (digest, file) VALUES (?, ?)", (digest, file)
            )
            self.fill_gaps(digest, camera)
            connection.execute("INSERT OR IGNORE INTO pictures VALUES (?, ?)", (digest, picture))

    def fill_gaps(self, digest: str, taken: Whereabouts, corrected: Whereabouts = UNKNOWN) -> None:
        """What is known of a photo is replaced only where a person has `corrected` it."""
        date, latitude, longitude, time, uncertainty = astuple(taken)
        with self._database.changing() as connection:
            dating, placing = (date, time), (latitude, longitude, uncertainty)
            for change, gap, values, is_corrected in (
                ("date = ?, time = ?", "coalesce(date, '') = ''", dating, bool(corrected.date)),
                (_POSITION, "latitude IS NULL", placing, corrected.latitude is not None),
            ):
                update = f"UPDATE photos SET {change} WHERE digest = ? AND ({gap} OR ?)"
                connection.execute(update, (*values, digest, is_corrected))

    def keep_upload(self, data: bytes, digest: str = "") -> str:
        """Call it in the transaction that refers to the file, or it may be swept away."""
        digest = digest or digest_of(data)
        if not (self.uploads / digest).exists():
            with atomic_file(self.uploads / digest) as file:
                file.write(data)
        return digest

    def set_location(self, digest: str, location: Location, size: int | None) -> None:
        """Any photo that lay there before no longer does."""
        put = "REPLACE INTO locations VALUES (?, ?, ?, ?)"
        self._database.change(put, *stored(location), digest, size)

    def places_by_file_name(self) -> dict[str, list[tuple[str, Location]]]:
        """Where each photo was last seen, with its digest."""
        found = defaultdict(list)
        for digest, path, member in self._database.select("digest, path, member FROM locations"):
            location = Location(Path(os.fsdecode(path)), member)
            found[location.file_name].append((digest, location))
        return found

    def first_names(self) -> dict[str, str]:
        """Every photo, with the file name under which it first came."""
        return dict(self._database.select("digest, file FROM photos"))

    def pictures(self, digests: Sequence[str]) -> list[bytes]:
        """Empty for a photo that another visit has just removed."""
        query = f"digest, jpeg FROM pictures WHERE digest {AMONG}"
        found = dict(self._database.select(query, listed(digests)))
        return [found.get(digest, b"") for digest in digests]

    def by_picture_size(self, digests: Collection[str]) -> dict[int, list[str]]:
        """By the length of the small copy, which narrows a search for equal ones to a few."""
        found, query = defaultdict(list), f"digest, length(jpeg) FROM pictures WHERE digest {AMONG}"
        for digest, size in self._database.select(query, listed(digests)):
            found[size].append(digest)
        return found

    # Originals

    def is_a_source(self, path: Path) -> bool:
        return bool(self._database.select("1 FROM locations WHERE path = ?", os.fsencode(path)))

    def _files_of(
        self, digests: Collection[str], *, any_size: bool = False
    ) -> dict[str, list[Photo]]:
        """Those that seem to be there, going by their size."""
        query = f"digest, path, member, size FROM locations WHERE digest {AMONG}"
        places = [(digest, Location(self.uploads / digest), None) for digest in digests]
        for digest, path, member, size in self._database.select(query, listed(digests)):
            places.append((digest, Location(Path(os.fsdecode(path)), member), size))
        found = defaultdict(list)
        for digest, location, size in places:
            with suppress(InputError, OSError):
                if size in (None, (file := self._locate(location)).size()) or any_size:
                    found[digest].append(file)
        return found

    def missing(self, digests: Collection[str]) -> set[str]:
        """The photos of which only the small copy is left."""
        return set(digests) - set(self._files_of(digests))

    def size_of(self, digests: Collection[str]) -> int:
        return sum(files[0].size() for files in self._files_of(digests).values())

    def original(self, digest: str) -> bytes:
        """The file that has its pixels, which may since have been rated or tagged."""
        for file in self._files_of([digest], any_size=True)[digest]:
            with suppress(InputError):
                is_unchanged = digest_of(data := file.read()) == digest
                if is_unchanged or [thumbnail(load_image(data))] == self.pictures([digest]):
                    return data
        raise InputError(f"Its file has been moved or changed since it was added. {FIND_AGAIN}")

    def photo(self, digest: str, name: str) -> Photo:
        """It is read only when asked for. If the original has gone, its small copy stands in."""
        return Photo(name, int, partial(self._best_copy, digest), digest)

    def _best_copy(self, digest: str) -> bytes:
        try:
            return self.original(digest)
        except InputError:
            return self.pictures([digest])[0]

    # What a model saw

    def features(self, digests: Iterable[str], encoder: str) -> dict[str, Floats]:
        query = f"digest, vector FROM features WHERE encoder = ? AND digest {AMONG}"
        rows = self._database.select(query, encoder, listed(digests))
        return {digest: np.frombuffer(vector, "<f4") for digest, vector in rows}

    def save_features(self, features: Mapping[str, Floats], encoder: str) -> None:
        put = "REPLACE INTO features SELECT digest, ?, ? FROM photos WHERE digest = ?"
        with self._database.changing() as connection:
            for digest, vector in features.items():
                connection.execute(put, (encoder, vector.astype("<f4").tobytes(), digest))

    # Letting go

    def forget(self, digests: Collection[str]) -> None:
        for table in ("photos", "pictures", "locations", "features"):
            self._database.change(f"DELETE FROM {table} WHERE digest {AMONG}", listed(digests))

    def sweep_uploads(self) -> None:
        """Delete the files that nothing refers to. Whoever writes one holds the lock meanwhile."""
        with self._database.changing():
            rows = self._database.select("digest FROM photos UNION SELECT upload FROM arrivals")
            for name in {path.name for path in self.uploads.glob("*")} - {row[0] for row in rows}:
                with suppress(OSError):
                    (self.uploads / name).unlink()
