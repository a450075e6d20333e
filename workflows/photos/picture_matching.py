"""Attaching pictures to a score file's rows by id."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import thumbnail
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.photos.decoding import Unreadable, decode_each
from shortlist.workflows.runtime.progress import SILENT, Progress

_Parts = tuple[str, ...]


@dataclass(frozen=True)
class Attached:
    pictures: dict[int, bytes]
    ids_without_picture: list[str]
    unused_files: list[str]
    unreadable: list[Unreadable]

    @property
    def count(self) -> int:
        return len(self.pictures)


def attach_pictures(
    workspace: Workspace, dataset: Dataset, photos: Sequence[Photo], progress: Progress = SILENT
) -> Attached:
    attached = pictures_for(dataset.scores.ids, photos, progress)
    workspace.add_pictures(dataset.id, attached.pictures)
    return attached


def pictures_for(ids: Sequence[str], photos: Sequence[Photo], progress: Progress) -> Attached:
    matches = match_ids(ids, [photo.name for photo in photos])
    chosen = [photos[index] for index in matches.values()]
    pictures, unreadable = {}, []
    made = decode_each(chosen, lambda photo, data, image: thumbnail(image))
    for done, (row, item) in enumerate(zip(matches, made, strict=True)):
        progress.step(f"Reading picture {done + 1:,} of {len(chosen):,}", done, len(chosen))
        if isinstance(item, Unreadable):
            unreadable.append(item)
        else:
            pictures[row] = item
    used = set(matches.values())
    return Attached(
        pictures=pictures,
        ids_without_picture=[name for row, name in enumerate(ids) if row not in matches],
        unused_files=[photo.name for index, photo in enumerate(photos) if index not in used],
        unreadable=unreadable,
    )


def match_ids(ids: Sequence[str], paths: Sequence[str]) -> dict[int, int]:
    """Row to file, where one path ends in the other and nothing else competes for either.

    Case, a missing extension and leading zeros do not matter.

    >>> match_ids(["oak/1.jpg", "7", "2"], ["set/Oak/1.JPG", "007.png", "a/2.jpg", "b/2.jpg"])
    {0: 0, 1: 1}
    """
    whole: dict[_Parts, set[int]] = defaultdict(set)
    ending: dict[_Parts, set[int]] = defaultdict(set)
    for index, path in enumerate(paths):
        for parts in (_parts(path), _parts(path.removesuffix(PurePosixPath(path).suffix))):
            whole[parts].add(index)
            for start in range(len(parts)):
                ending[parts[start:]].add(index)

    matches: dict[int, int] = {}
    claims: dict[int, set[_Parts]] = defaultdict(set)
    wanted = [_parts(name) for name in ids]
    for row, parts in enumerate(wanted):
        shorter = (whole.get(parts[start:]) for start in range(1, len(parts)))
        found = whole.get(parts) or ending.get(parts) or next(filter(None, shorter), set())
        if len(found) == 1:
            matches[row] = min(found)
            claims[matches[row]].add(parts)
    return {
        row: index
        for row, index in matches.items()
        if len(claims[index]) == 1 or index in whole.get(wanted[row], ())
    }


def _parts(path: str) -> _Parts:
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return tuple(
        part.lstrip("0") or "0" if part.isdigit() else part for part in PurePosixPath(plain).parts
    )
