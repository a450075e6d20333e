"""Photos in, features out: the only place where a model looks at pictures."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from shortlist.core.numerics.arrays import Floats
from shortlist.data.photos.feature_cache import FeatureCache
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.workflows.photos.decoding import Unreadable, read_each
from shortlist.workflows.runtime.progress import SILENT, Progress

if TYPE_CHECKING:
    from shortlist.models.encoder import Encoder


@dataclass(eq=False)
class Encoded:
    """One photo, as a model sees it."""

    position: int
    """Among the photos given."""
    digest: str
    picture: bytes
    features: Floats


def encode_photos(
    photos: Sequence[Photo],
    encoder: Encoder,
    progress: Progress = SILENT,
    *,
    cache_folder: Path | None = None,
    keep_pictures: bool = True,
) -> tuple[list[Encoded], list[Unreadable]]:
    """Each batch is cached as it ends. A photo that is in the cache is not even decoded."""
    cache = FeatureCache(cache_folder, encoder.cache_key)
    copies: set[str] = set()  # A small copy's features must not be cached as its original's.

    def prepare(photo: Photo, data: bytes) -> tuple[Encoded, Any]:
        content = hashlib.sha256(data).hexdigest()
        digest = photo.digest or content
        if (known := cache.get(digest)) and (known[1] or not keep_pictures):
            return Encoded(-1, digest, known[1] if keep_pictures else b"", known[0]), None
        if digest != content:
            copies.add(digest)
        image = load_image(data)
        picture = thumbnail(image) if keep_pictures else b""
        return Encoded(-1, digest, picture, np.empty(0)), encoder.prepare(image)

    encoded, unreadable = [], []
    batch: dict[Encoded, Any] = {}
    with closing(cache), closing(read_each(photos, prepare)) as prepared:
        for at, item in enumerate(prepared):
            progress.step(f"Looking at photo {at + 1:,} of {len(photos):,}", at, len(photos))
            if isinstance(item, Unreadable):
                unreadable.append(item)
            else:
                photo, tensor = item
                photo.position = at
                encoded.append(photo)
                if tensor is not None:
                    batch[photo] = tensor
            if batch and (len(batch) >= encoder.batch_size or at + 1 == len(photos)):
                for photo, row in zip(batch, encoder.features([*batch.values()]), strict=True):
                    photo.features = row
                cache.put(
                    (p.digest, p.features, p.picture) for p in batch if p.digest not in copies
                )
                batch = {}
    return encoded, unreadable
