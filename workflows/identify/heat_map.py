"""Where a model looked: cover each part of a photo in turn, and see which names lose by it."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps, ImageStat

from shortlist.core.numerics.arrays import Floats

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier

_CELLS = 7
"""Along each side. A cover hides two by two of them, as a smaller one seldom changes the answer."""


class HeatMaps:
    """Where a photo speaks for each name. It needs only answers, so any model will do."""

    def __init__(self, photo: Image.Image, classifier: Classifier) -> None:
        self._photo, encoder = photo, classifier.encoder
        crossings = itertools.product(range(_CELLS + 1), repeat=2)
        versions = itertools.chain([photo], (_covered(photo, *at) for at in crossings))
        features = encoder.features([encoder.prepare(version) for version in versions])
        self._log_probs = log_probabilities(classifier, features)

    def heat(self, column: int) -> Floats:
        """For each cell, how far the name's log odds fall, on average, when it is covered."""
        odds = log_odds(self._log_probs, column)
        falls = (odds[0] - odds[1:]).reshape(_CELLS + 1, _CELLS + 1)
        heat: Floats = (falls[:-1, :-1] + falls[:-1, 1:] + falls[1:, :-1] + falls[1:, 1:]) / 4
        return heat

    def probabilities(self, column: int) -> tuple[float, float]:
        """The name's own for the whole photo, and its lowest under any one cover."""
        probs = np.exp(self._log_probs[:, column])
        return float(probs[0]), float(probs.min())

    def picture(self, column: int) -> Image.Image:
        heat = np.maximum(self.heat(column), 0)
        levels = Image.fromarray((255 * heat / max(heat.max(), 1e-6)).astype(np.uint8))
        levels = levels.resize(self._photo.size, Image.Resampling.BICUBIC)
        colours = ImageOps.colorize(levels, black="#10104a", mid="#c0356b", white="#ffee40")
        return Image.blend(self._photo.convert("L").convert("RGB"), colours, 0.6)


def log_probabilities(classifier: Classifier, features: Floats) -> Floats:
    """Of the members' mean. Probabilities would round to 0 and 1, and hide what a cover does."""
    logits = classifier.logits_from(features).astype(np.float64)
    members = logits.reshape(-1, *logits.shape[-2:])
    members -= np.logaddexp.reduce(members, axis=2, keepdims=True)
    logs: Floats = np.logaddexp.reduce(members, axis=0) - np.log(len(members))
    return logs


def log_odds(log_probs: Floats, column: int) -> Floats:
    odds: Floats = log_probs[:, column] - np.logaddexp.reduce(np.delete(log_probs, column, 1), 1)
    return odds


def mean_colour(photo: Image.Image) -> tuple[int, ...]:
    return tuple(round(level) for level in ImageStat.Stat(photo).mean)


def _covered(photo: Image.Image, row: int, column: int) -> Image.Image:
    """Without the cells that meet at one crossing of the grid, which may be on its edge."""
    corners = np.array([column - 1, row - 1, column + 1, row + 1]) * (photo.size * 2) // _CELLS
    covered = photo.copy()
    covered.paste(mean_colour(photo), tuple(corners.tolist()))
    return covered
