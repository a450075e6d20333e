"""Attaching pictures to a score file's rows by id."""

from collections.abc import Sequence
from dataclasses import dataclass

from shortlist.core.names.sample_ids import IdIndex
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import thumbnail
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.photos.decoding import Unreadable, decode_each
from shortlist.workflows.runtime.progress import SILENT, Progress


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
    matches = IdIndex([photo.name for photo in photos]).match(ids)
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
