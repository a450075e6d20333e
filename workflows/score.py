"""Photos in, `Scores` out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shortlist.core import InputError, Scores
from shortlist.core.arrays import Floats, frozen
from shortlist.data.photos import Photo
from shortlist.data.source import Source
from shortlist.workflows.decoding import Unreadable
from shortlist.workflows.features import encode_photos
from shortlist.workflows.labelling import labels_among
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
    features: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    photos: list[Photo] = field(default_factory=list)
    """Those that were read, a row each."""

    def required_scores(self) -> Scores:
        if self.scores is None:
            raise InputError(f"No photo could be read. {self.unreadable[0]}")
        return self.scores


def score_photos(
    photos: Sequence[Photo],
    classifier: Classifier,
    progress: Progress = SILENT,
    *,
    keep_pictures: bool = True,
    cache_folder: Path | None = None,
    table: Source | None = None,
) -> ScoredPhotos:
    """A photo's label, from the table or its folder, is kept if the model has that class."""
    labels, specimens, unmatched = labels_among(
        [photo.name for photo in photos], classifier.classes, classifier.synonyms, table
    )
    encoded, unreadable = encode_photos(
        photos, classifier.encoder, progress, cache_folder=cache_folder, keep_pictures=keep_pictures
    )
    if not encoded:
        return ScoredPhotos(None, [], unreadable, [], classifier.name, classifier.device_name)
    read = [photo.position for photo in encoded]
    features = np.stack([photo.features for photo in encoded])
    scores = Scores(
        logits=frozen(classifier.logits_from(features)),
        classes=classifier.classes,
        labels=[labels[at] for at in read],
        ids=[photos[at].name for at in read],
        groups=[specimens[at] for at in read] if any(specimens) else None,
        draw_keys=[photo.digest for photo in encoded],
    )
    return ScoredPhotos(
        scores,
        [photo.picture for photo in encoded] if keep_pictures else [],
        unreadable,
        sorted({unmatched[at] for at in read} - {""}),
        classifier.name,
        classifier.device_name,
        features,
        [photos[at] for at in read],
    )
