"""Photos in, `Scores` out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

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

    def take(self, rows: Sequence[int]) -> ScoredPhotos:
        return replace(
            self,
            scores=unlabelled(self.required_scores().take(rows)) if rows else None,
            photos=[self.photos[row] for row in rows],
            pictures=[self.pictures[row] for row in rows] if self.pictures else [],
            features=self.features[list(rows)],
        )


def unlabelled(scores: Scores, groups: Sequence[str] | None = None) -> Scores:
    """A folder's name in a dropped zip is not a determination."""
    return Scores(
        frozen(np.array(scores.members if scores.n_members > 1 else scores.to_dense())),
        classes=scores.classes,
        ids=scores.ids,
        groups=groups,
        draw_keys=scores.draw_keys,
    )


def scored_from(
    classifier: Classifier,
    photos: list[Photo],
    features: Sequence[Floats],
    unreadable: list[Unreadable],
    **described: Any,
) -> ScoredPhotos:
    """Each photo must know its digest. `described` are more arguments for `Scores`."""
    batch = ScoredPhotos(
        unreadable=unreadable, model=classifier.name, device=classifier.device_name
    )
    if not photos:
        return batch
    matrix = np.stack(features)
    scores = Scores(
        logits=frozen(classifier.logits_from(matrix)),
        classes=classifier.classes,
        ids=[photo.name for photo in photos],
        draw_keys=[photo.digest for photo in photos],
        **described,
    )
    return replace(batch, scores=scores, photos=photos, features=matrix)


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
    read = [photo.position for photo in encoded]
    batch = scored_from(
        classifier,
        [replace(photos[photo.position], digest=photo.digest) for photo in encoded],
        [photo.features for photo in encoded],
        unreadable,
        labels=[given.labels[at] for at in read],
        groups=[given.specimens[at] for at in read] if any(given.specimens) else None,
        notices=given.notices,
        columns={name: [cells[at] for at in read] for name, cells in given.columns.items()},
    )
    return replace(
        batch,
        pictures=[photo.picture for photo in encoded] if keep_pictures else [],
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
