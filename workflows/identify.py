"""Naming new photos: what has been scored so far, and which rules those photos can support."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from shortlist.core import Rule, Scores, Sets
from shortlist.core.arrays import Floats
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

    @property
    def files_tried(self) -> int:
        return len(self.pictures) + len(self.unreadable)

    def extended(self, scored: ScoredPhotos) -> Batch:
        parts = [scores for scores in (scored.scores, self.scores) if scores is not None]
        return Batch(
            _joined(parts) if parts else None,
            scored.pictures + self.pictures,
            scored.unreadable + self.unreadable,
            scored.device,
        )


def _joined(parts: list[Scores]) -> Scores:
    """Without labels: a folder's name in a dropped zip is not a determination."""
    probs: Floats = np.concatenate([part.to_dense() for part in parts])
    return Scores(
        probs,
        classes=parts[0].classes,
        ids=[name for part in parts for name in part.ids],
        draw_keys=[key for part in parts for key in part.draw_keys or ()],
    )


def lacks(rule: type[Rule], n_photos: int, calibration: Scores | None) -> str | None:
    """What is missing for this rule to be used on new photos, or None."""
    if rule.needs == "labels" and (calibration is None or calibration.labels is None):
        return "a model calibrated with labelled photos"
    if rule.needs == "scores" and calibration is None and n_photos < MIN_PHOTOS_TO_FIT:
        return f"{MIN_PHOTOS_TO_FIT} photos, or a calibrated model"
    return None


def identify(photos: Scores, rule: Rule, calibration: Scores | None, *, keep_top: bool) -> Sets:
    """Fit on the model's own calibration photos or, without any, on these. Never on other data."""
    sets = rule.fit(photos if calibration is None else calibration).predict(photos)
    return sets.keep_top() if keep_top else sets
