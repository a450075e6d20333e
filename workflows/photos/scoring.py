"""Photos in, `Scores` out."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from shortlist.core import InputError, Scores, combine
from shortlist.core.names.matching import matching_columns
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.data.photos.finding import Photo
from shortlist.data.source import Source
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.labelling import labels_among
from shortlist.workflows.runtime.progress import SILENT, Progress

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier


@dataclass(frozen=True, eq=False)
class ScoredPhotos:
    """One model's scores for some photos."""

    scores: Scores | None = None
    """None if no photo could be read."""
    photos: list[Photo] = field(default_factory=list)
    """Those that were read, a row each."""
    pictures: list[bytes] = field(default_factory=list)
    features: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    tried: Sequence[Photo] = ()
    """The unreadable ones too."""
    unreadable: list[Unreadable] = field(default_factory=list)
    unmatched_folders: list[str] = field(default_factory=list)
    """Folders whose photos have no label, because the model has no class of that name."""
    model: str = ""
    device: str = ""

    def required_scores(self) -> Scores:
        if self.scores is None:
            cause = self.unreadable[0] if self.unreadable else "Add some first."
            raise InputError(f"No photo could be read. {cause}")
        return self.scores

    def extended(self, newer: ScoredPhotos) -> ScoredPhotos:
        """With the newer photos in front, unless it has them already."""
        if not set(self.tried).isdisjoint(newer.tried):
            return self
        parts = [part for part in (newer, self) if part.scores is not None]
        return replace(
            newer,
            scores=joined([part.required_scores() for part in parts]) if parts else None,
            photos=newer.photos + self.photos,
            pictures=newer.pictures + self.pictures,
            features=np.concatenate([part.features for part in parts or [self]]),
            tried=[*newer.tried, *self.tried],
            unreadable=newer.unreadable + self.unreadable,
        )

    def among(self, photos: Collection[Photo]) -> ScoredPhotos:
        """Without any other photo."""
        kept = set(self.tried).intersection(photos)
        if self.scores is None or len(kept) == len(self.tried):
            return self
        rows = [row for row, photo in enumerate(self.photos) if photo in kept]
        return replace(
            self,
            scores=joined([self.scores.take(rows)]) if rows else None,
            photos=[self.photos[row] for row in rows],
            pictures=[self.pictures[row] for row in rows],
            features=self.features[rows],
            tried=list(kept),
        )


def joined(parts: Sequence[Scores], groups: Sequence[str] | None = None) -> Scores:
    """Without labels: a folder's name in a dropped zip is not a determination."""
    matrices = [part.members if part.n_members > 1 else part.to_dense() for part in parts]
    return Scores(
        frozen(np.concatenate([np.asarray(matrix) for matrix in matrices], axis=-2)),
        classes=parts[0].classes,
        ids=[name for part in parts for name in part.ids],
        groups=groups,
        draw_keys=[key for part in parts for key in part.draw_keys or ()],
    )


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
    given = labels_among(
        [photo.name for photo in photos], classifier.classes, classifier.synonyms, table
    )
    encoded, unreadable = encode_photos(
        photos, classifier.encoder, progress, cache_folder=cache_folder, keep_pictures=keep_pictures
    )
    nothing = ScoredPhotos(
        tried=photos, unreadable=unreadable, model=classifier.name, device=classifier.device_name
    )
    if not encoded:
        return nothing
    read = [photo.position for photo in encoded]
    features = np.stack([photo.features for photo in encoded])
    scores = Scores(
        logits=frozen(classifier.logits_from(features)),
        classes=classifier.classes,
        labels=[given.labels[at] for at in read],
        ids=[photos[at].name for at in read],
        groups=[given.specimens[at] for at in read] if any(given.specimens) else None,
        draw_keys=[photo.digest for photo in encoded],
        notices=given.notices,
    )
    return replace(
        nothing,
        scores=scores,
        photos=[photos[at] for at in read],
        pictures=[photo.picture for photo in encoded] if keep_pictures else [],
        features=features,
        unmatched_folders=sorted({given.unknown[at] for at in read} - {""}),
    )


def score_with_each(
    photos: Sequence[Photo],
    models: Sequence[str],
    progress: Progress = SILENT,
    *,
    device: str = "auto",
    cache_folder: Path | None = None,
    table: Source | None = None,
) -> tuple[Scores, list[ScoredPhotos]]:
    """The scores, which are an ensemble if there are several models, and each model's run."""
    runs: list[ScoredPhotos] = []
    for model in models:
        classifier = load_classifier(model, device, progress)
        if runs:
            matching_columns(runs[0].required_scores().classes, classifier.classes, need_names=True)
        runs.append(
            score_photos(
                photos,
                classifier,
                progress,
                keep_pictures=False,
                cache_folder=cache_folder,
                table=table,
            )
        )
    parts = [run.required_scores() for run in runs]
    return combine(parts) if len(parts) > 1 else parts[0], runs
