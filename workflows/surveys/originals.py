"""Adding photos to a survey, and finding their files again."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

from shortlist.core import InputError
from shortlist.data.photos.finding import Photo, find_photos, photo_finder
from shortlist.data.store.surveys import Entry, SurveyFiles
from shortlist.workflows.photos.decoding import Unreadable

NO_SITE = "No site"
FIND_AGAIN = "Add the folder where it lies now, and the survey finds it again."


def add_path(files: SurveyFiles, path: Path, site: str = "") -> None:
    """The photos stay where they are."""
    path = path.resolve()
    names = [photo.name for photo in find_photos(path)]
    is_one_photo = path.is_file() and path.suffix.lower() != ".zip"
    origin = path.parent if is_one_photo else path
    sites = sites_of(names, site, origin.name.removesuffix(".zip"))
    known = {(entry.origin, entry.file) for entry in files.entries()}
    files.add(
        (name, place, str(origin), name, "")
        for name, place in zip(names, sites, strict=True)
        if (str(origin), name) not in known
    )


def add_uploads(
    files: SurveyFiles, photos: Sequence[Photo], site: str = "", zip_name: str = ""
) -> None:
    """The survey keeps a copy of each."""
    rows, sites = [], sites_of([photo.name for photo in photos], site, zip_name or NO_SITE)
    for photo, place in zip(photos, sites, strict=True):
        try:
            data = photo.read()
        except InputError as error:
            rows.append((photo.name, place, "", "", str(error)))
        else:
            rows.append((photo.name, place, "", files.keep_upload(data), ""))
    files.add(rows)


def sites_of(names: Sequence[str], given: str, otherwise: str) -> list[str]:
    """The first folder in which the photos' paths differ, unless one site is given for all.

    >>> sites_of(["May/Fen/a.jpg", "May/Wood/2/b.jpg", "May/c.jpg"], "", "Zip")
    ['Fen', 'Wood', 'May']
    """
    folders = [name.split("/")[:-1] for name in names]
    levels = zip(*filter(None, folders), strict=False)
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    return [
        given.strip() or (each[depth] if len(each) > depth else each[-1] if each else otherwise)
        for each in folders
    ]


class Originals:
    def __init__(self, files: SurveyFiles) -> None:
        self._files = files
        self._finder: Callable[[Path], Callable[[str], Photo]] = cache(photo_finder)

    def read(self, entry: Entry) -> bytes:
        if not self.is_there(entry):
            where = entry.origin or self._files.uploads
            raise InputError(f"It is no longer in {where}. {FIND_AGAIN}")
        data = self._photo(entry).read()
        if entry.digest not in ("", hashlib.sha256(data).hexdigest()):
            raise InputError(
                "Its file has been changed since it was added. Put the first one back."
            )
        return data

    def photo(self, entry: Entry) -> Photo:
        """It is read only when asked for. If the original has gone, its small copy stands in."""

        def read() -> bytes:
            try:
                return self.read(entry)
            except InputError:
                if not entry.digest:
                    raise
                return self._files.pictures([entry.id])[0]

        return Photo(entry.name, int, read, entry.digest)  # `read` checks the size itself.

    def is_there(self, entry: Entry) -> bool:
        try:
            self._photo(entry).size()
        except (InputError, KeyError, OSError):
            return False
        return bool(entry.file)

    def moved(self, entries: Sequence[Entry]) -> list[Unreadable]:
        return [Unreadable(entry.name, FIND_AGAIN) for entry in entries if not self.is_there(entry)]

    def _photo(self, entry: Entry) -> Photo:
        return self._finder(Path(entry.origin or self._files.uploads))(entry.file)
