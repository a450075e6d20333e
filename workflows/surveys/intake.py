"""Adding photos to a survey. Files are listed at once, and then read in steps that a stop keeps."""

from __future__ import annotations

import time
import uuid
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from shortlist.core import InputError
from shortlist.data.limits import readable
from shortlist.data.metadata.reading import corrections_to, track_of, whereabouts_of
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts
from shortlist.data.photos.finding import (
    Location,
    Photo,
    find_files,
    locator,
    sorted_out,
    uploaded_files,
)
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.records.database import FILE_NAME
from shortlist.data.records.photo_store import digest_of
from shortlist.data.records.store import RecordStore
from shortlist.data.records.survey_tables import Arrival, Settings
from shortlist.data.store.ids import slug
from shortlist.workflows.photos.decoding import Unreadable, read_each
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.surveys.sites import sites_of
from shortlist.workflows.wording.formatting import counted

SAVED_EVERY = 64


@dataclass(frozen=True)
class NewPhotos:
    photos: Sequence[Photo]
    outside: str = ""
    """The folder or zip that they came in, which may be called after their site."""

    @staticmethod
    def at(path: Path) -> NewPhotos:
        """They stay where they are."""
        path = path.resolve()
        outside = path if path.is_dir() else path.with_suffix("") if _is_zip(path) else path.parent
        return NewPhotos(find_files(path), readable(outside.as_posix()))

    @staticmethod
    def uploaded(name: str, data: bytes) -> NewPhotos:
        """The workspace keeps a copy of each."""
        return NewPhotos(uploaded_files(name, data), Path(name).stem * _is_zip(Path(name)))


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


@dataclass
class Added:
    """What became of the files."""

    n_new: int = 0
    n_known: int = 0
    left_out: list[Unreadable] = field(default_factory=list)
    n_without_original: int = 0
    n_placed: int = 0

    def __str__(self) -> str:
        sentences = {
            f"The survey had {self.n_known:,} already.": self.n_known,
            f"A track gave {counted(self.n_placed, 'photo')} a position.": self.n_placed,
            f"Left out {counted(len(self.left_out), 'file')}.": self.left_out,
            f"For {counted(self.n_without_original, 'earlier photo')}, the file has been moved or "
            "replaced, and a small copy stands in.": self.n_without_original,
        }
        return " ".join(
            [f"Added {counted(self.n_new, 'photo')}.", *filter(sentences.get, sentences)]
        )


def new_survey_id(name: str = "") -> str:
    return f"{slug(name or 'photos')}-{uuid.uuid4().hex[:10]}"


def add_files(
    store: RecordStore,
    survey_id: str,
    batches: Sequence[NewPhotos],
    site: str = "",
    *,
    if_new: Settings | None = None,
) -> None:
    """A new survey appears together with its files, so that a kill leaves no empty one."""
    if any(FILE_NAME in (photo.name for photo in batch.photos) for batch in batches):
        raise InputError(
            "That is a whole survey or a workspace, and not a folder of photos. Give a survey’s "
            "file to “Open a survey from a file”, or to “shortlist survey import”."
        )
    now = time.time()
    with store.database.changing():
        uploads = [photo for batch in batches for photo in batch.photos if not photo.location]
        store.workspace.check_room(sum(photo.size() for photo in uploads), n_photos=len(uploads))
        if if_new:
            store.surveys.create(survey_id, if_new)
        store.surveys.settings_of(survey_id)
        for batch in batches:
            sites = sites_of([photo.name for photo in batch.photos], batch.outside)
            for photo, from_folder in zip(batch.photos, sites, strict=True):
                arrival = Arrival(photo.name, site.strip() or from_folder, now, photo.location)
                store.surveys.expect(survey_id, [_with_upload(store, arrival, photo)])


def _with_upload(store: RecordStore, arrival: Arrival, photo: Photo) -> Arrival:
    if photo.location:
        return arrival
    try:
        data = photo.read()
    except InputError as error:
        return arrival._replace(problem=str(error))
    return arrival._replace(upload=store.photos.keep_upload(data))


class _Content(NamedTuple):
    digest: str
    size: int
    camera: Whereabouts
    picture: bytes
    corrected: Whereabouts
    is_copy: bool = False
    """Another file with a photo's pixels. It may lack the tags, so it never stands in for it."""


def take_in(store: RecordStore, survey_id: str, progress: Progress = SILENT) -> Added:
    """Read the files that are waiting. A photo is known by its content, and not by its name."""
    waiting, added = (
        [each for each in store.surveys.arrivals(survey_id) if not each.problem],
        Added(),
    )
    if not waiting:
        return added
    locate, known = locator(), store.photos.first_names()
    places = store.photos.places_by_file_name()
    by_size = store.photos.by_picture_size([p.digest for p in store.surveys.photos(survey_id)])

    def file_of(arrival: Arrival) -> Photo:
        location = arrival.location or Location(store.photos.uploads / arrival.upload)
        return Photo(arrival.file, int, lambda: locate(location).read(), "", arrival.location)

    def retagged(location: Location, picture: bytes) -> str:
        """The photo that this file was, with the same pixels, before it was rated or tagged."""
        for digest, before in places.get(location.file_name, ()):
            is_that_file = before == location or not before.path.exists()
            if is_that_file and store.photos.pictures([digest]) == [picture]:
                return digest
        return ""

    def content_of(photo: Photo, data: bytes) -> _Content:
        camera, digest = whereabouts_of(replace(photo, _read=lambda: data)), digest_of(data)
        picture = store.photos.pictures([digest])[0] if digest in known else b""
        picture = picture or thumbnail(load_image(data))
        if digest not in known:
            if photo.location and (earlier := retagged(photo.location, picture)):
                return _Content(earlier, len(data), camera, picture, corrected=camera)
            for earlier in by_size.get(len(picture), ()):
                if store.photos.pictures([earlier]) == [picture]:
                    return _Content(earlier, len(data), camera, picture, UNKNOWN, is_copy=True)
        return _Content(digest, len(data), camera, picture, corrections_to(photo))

    photo_of: dict[Arrival, Photo | None] = {}
    for _, same in groupby(sorted(waiting, key=_batch_of), _batch_of):
        together = list(same)
        photo_of |= zip(together, sorted_out([*map(file_of, together)]), strict=True)
    companions = [each for each in waiting if photo_of[each] is None]
    waiting = [each for each in waiting if photo_of[each]]
    with closing(read_each([*filter(None, map(photo_of.get, waiting))], content_of)) as contents:
        for start in range(0, len(waiting), SAVED_EVERY):
            progress.step(f"Reading photo {start + 1:,} of {len(waiting):,}", start, len(waiting))
            read = list(zip(waiting[start : start + SAVED_EVERY], contents, strict=False))
            with store.database.changing():
                for arrival, content in read:
                    if store.surveys.drop([arrival]):  # Or else another visit has seen to it.
                        _settle(store, survey_id, arrival, content, added)
    with store.database.changing():  # Sidecars wait to the end, for a run that a stop cuts short.
        added.n_placed = _place_on_tracks(store, survey_id, tuple(map(file_of, companions)))
        store.surveys.drop(companions)
    if companions or added.n_known:  # Uploaded sidecars and copies are not kept.
        store.photos.sweep_uploads()
    members = [photo.digest for photo in store.surveys.photos(survey_id)]
    added.n_without_original = len(store.photos.missing(members))
    return added


def _batch_of(arrival: Arrival) -> tuple[float, str]:
    return arrival.added, arrival.site


def _place_on_tracks(store: RecordStore, survey_id: str, files: tuple[Photo, ...]) -> int:
    """A track may come long after its photos. Gives how many it placed."""
    track, photos = track_of(files), store.surveys.photos(survey_id) if files else ()
    found = {p.digest: track.position_of(p.camera) for p in photos if p.camera.latitude is None}
    found = {digest: position for digest, position in found.items() if position != UNKNOWN}
    for digest, position in found.items():
        store.photos.fill_gaps(digest, position)
    return len(found)


def _settle(
    store: RecordStore, survey_id: str, arrival: Arrival, read: _Content | Unreadable, added: Added
) -> None:
    if isinstance(read, Unreadable):
        problem = read.reason
    else:
        store.photos.add(read.digest, arrival.file, read.camera, read.picture)
        if read.corrected != UNKNOWN:
            store.photos.fill_gaps(read.digest, read.camera, read.corrected)
        if arrival.location and not read.is_copy:
            store.photos.set_location(read.digest, arrival.location, read.size)
        first = store.surveys.join(survey_id, read.digest, arrival)
        if first is None or first.added != arrival.added:
            added.n_new += first is None
            added.n_known += first is not None
            return
        problem = f"It is the same photo as “{first.file}”."
    store.surveys.expect(survey_id, [arrival._replace(problem=problem)])
    added.left_out.append(Unreadable(arrival.file, problem))


def try_again(store: RecordStore, survey_id: str) -> None:
    failed = (each for each in store.surveys.arrivals(survey_id) if each.location or each.upload)
    store.surveys.expect(survey_id, [each._replace(problem="") for each in failed if each.problem])


def forget_left_out(store: RecordStore, survey_id: str) -> None:
    store.surveys.drop(each for each in store.surveys.arrivals(survey_id) if each.problem)
    store.tidy()
