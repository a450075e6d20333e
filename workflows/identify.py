"""Naming new photos: what has been scored so far, and which rules those photos can support."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from shortlist.core import Rule, Scores, Taxonomy
from shortlist.core.arrays import Floats, frozen
from shortlist.data.photos import Photo
from shortlist.workflows.decoding import Unreadable
from shortlist.workflows.score import ScoredPhotos

MIN_PHOTOS_TO_FIT = 30
"""An average over fewer photos says too little to set a threshold by."""


@dataclass(frozen=True, eq=False)
class Batch:
    """One model's scores for the photos added so far, newest first."""

    scores: Scores | None = None
    pictures: list[bytes] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    device: str = ""
    features: Floats = field(default_factory=lambda: np.empty((0, 0), np.float32))
    photos: list[Photo] = field(default_factory=list)
    tried: frozenset[Photo] = frozenset()
    """The unreadable ones too."""

    def extended(self, scored: ScoredPhotos, tried: Collection[Photo] = ()) -> Batch:
        """With the outcome of scoring `tried`, unless it has that already."""
        if self.tried.intersection(tried):
            return self
        parts = [scores for scores in (scored.scores, self.scores) if scores is not None]
        features = [own for own in (scored.features, self.features) if len(own)]
        return Batch(
            joined(parts) if parts else None,
            scored.pictures + self.pictures,
            scored.unreadable + self.unreadable,
            scored.device,
            np.concatenate(features) if features else self.features,
            scored.photos + self.photos,
            self.tried.union(tried),
        )

    def among(self, photos: Collection[Photo]) -> Batch:
        """Without any other photo."""
        if self.scores is None or (kept := self.tried.intersection(photos)) == self.tried:
            return self
        rows = [row for row, photo in enumerate(self.photos) if photo in kept]
        return replace(
            self,
            scores=joined([self.scores.take(rows)]) if rows else None,
            pictures=[self.pictures[row] for row in rows],
            features=self.features[rows],
            photos=[self.photos[row] for row in rows],
            tried=kept,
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


def lacks(
    rule: type[Rule], n_photos: int, calibration: Scores | None, taxonomy: Taxonomy | None = None
) -> str | None:
    """What is missing for this rule to be used on new photos, or None."""
    if rule.taxonomic and taxonomy is None:
        return "a taxonomy: load one"
    if rule.needs == "labels" and (calibration is None or calibration.labels is None):
        return "a model calibrated with labelled photos"
    if rule.needs == "scores" and calibration is None and n_photos < MIN_PHOTOS_TO_FIT:
        return f"{MIN_PHOTOS_TO_FIT} photos, or a calibrated model"
    return None
