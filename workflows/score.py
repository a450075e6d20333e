"""Photos in, `Scores` out."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from PIL import Image

from shortlist.core import InputError, Scores
from shortlist.core.arrays import frozen
from shortlist.core.names import name_key
from shortlist.data.images import thumbnail
from shortlist.data.photos import Photo
from shortlist.workflows.decoding import Unreadable, decode_each
from shortlist.workflows.progress import SILENT, Progress

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier


@dataclass(frozen=True, eq=False)
class ScoredPhotos:
    scores: Scores | None
    """None if no photo could be read."""
    pictures: list[bytes]
    unreadable: list[Unreadable]
    unmatched_folders: list[str]
    """Folders whose photos have no label, because the model has no class of that name."""
    model: str
    device: str

    def required_scores(self) -> Scores:
        if self.scores is None:
            raise InputError(f"No photo could be read. {self.unreadable[0]}")
        return self.scores


class _Prepared(NamedTuple):
    name: str
    digest: str
    picture: bytes
    tensor: Any


def score_photos(
    photos: Sequence[Photo],
    classifier: Classifier,
    progress: Progress = SILENT,
    *,
    keep_pictures: bool = True,
) -> ScoredPhotos:
    """Score the photos in batches. A photo's folder is its label if the model has that class."""

    def prepare(photo: Photo, data: bytes, image: Image.Image) -> _Prepared:
        picture = thumbnail(image) if keep_pictures else b""
        digest = hashlib.sha256(data).hexdigest()
        return _Prepared(photo.name, digest, picture, classifier.prepare(image))

    logits = np.empty((len(photos), len(classifier.classes)), dtype=np.float32)
    kept: list[_Prepared] = []
    unreadable, batch = [], []
    for done, item in enumerate(decode_each(photos, prepare), start=1):
        progress.step(f"Scoring photo {done:,} of {len(photos):,}", done - 1, len(photos))
        if isinstance(item, Unreadable):
            unreadable.append(item)
        else:
            batch.append(item.tensor)
            kept.append(item._replace(tensor=None))
        if batch and (len(batch) == classifier.batch_size or done == len(photos)):
            logits[len(kept) - len(batch) : len(kept)] = classifier.logits(batch)
            batch = []

    names = [item.name for item in kept]
    labels, unmatched = labels_from_folders(names, classifier.classes, classifier.synonyms)
    scores = None
    if kept:
        scores = Scores(
            logits=frozen(logits[: len(kept)]),
            classes=classifier.classes,
            labels=labels,
            ids=names,
            draw_keys=[item.digest for item in kept],
        )
    pictures = [item.picture for item in kept] if keep_pictures else []
    return ScoredPhotos(
        scores, pictures, unreadable, unmatched, classifier.name, classifier.device_name
    )


def labels_from_folders(
    paths: Sequence[str], classes: Sequence[str], synonyms: Sequence[Sequence[str]]
) -> tuple[list[str | None], list[str]]:
    """Each photo's nearest folder that names one class, and the folders that name none.

    >>> labels_from_folders(["oak/a/1.jpg", "Fir/2.jpg", "3.jpg"], ["Oak", "Elm"], [[], []])
    (['Oak', None, None], ['Fir'])
    """
    by_synonym: dict[str, set[str]] = {}
    by_name: dict[str, set[str]] = {}
    for name, others in zip(classes, synonyms, strict=True):
        by_name.setdefault(name_key(name), set()).add(name)
        for other in others:
            by_synonym.setdefault(name_key(other), set()).add(name)
    known = {key: min(found) for key, found in (by_synonym | by_name).items() if len(found) == 1}

    labels, unmatched = [], set()
    for path in paths:
        folders = PurePosixPath(path).parts[-2::-1]
        label = next((known[key] for key in map(name_key, folders) if key in known), None)
        labels.append(label)
        if label is None and folders:
            unmatched.add(folders[0])
    return labels, sorted(unmatched)
