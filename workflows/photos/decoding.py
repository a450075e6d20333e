"""Opening many photos in parallel, where one bad file does not stop the rest."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from PIL import Image

from shortlist.core import InputError
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import load_image

_Made = TypeVar("_Made")
_READ_AHEAD = 128  # Two of a GPU's batches, so that the next is decoded while it works.


@dataclass(frozen=True)
class Unreadable:
    name: str
    reason: str

    def __str__(self) -> str:
        return f"“{self.name}”. {self.reason}"


def decode_each(
    photos: Sequence[Photo], make: Callable[[Photo, bytes, Image.Image], _Made]
) -> Iterator[_Made | Unreadable]:
    """What `make` gives for each photo, in order. Only that outlives the full-size image."""
    return read_each(photos, lambda photo, data: make(photo, data, load_image(data)))


def read_each(
    photos: Sequence[Photo], make: Callable[[Photo, bytes], _Made]
) -> Generator[_Made | Unreadable, None, None]:
    def decode(photo: Photo) -> _Made | Unreadable:
        try:
            return make(photo, photo.read())
        except InputError as error:
            return Unreadable(photo.name, str(error))

    pool = ThreadPoolExecutor(min(16, os.cpu_count() or 1))
    try:
        pending = deque(pool.submit(decode, photo) for photo in photos[:_READ_AHEAD])
        for photo in photos[_READ_AHEAD:]:
            yield pending.popleft().result()
            pending.append(pool.submit(decode, photo))
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
