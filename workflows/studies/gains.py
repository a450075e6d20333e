"""The adaptive gain at one K, what explains it, and the samples that it comes from."""

from dataclasses import dataclass

import numpy as np

from shortlist.core import (
    AverageK,
    Dispersion,
    Gain,
    GainCurve,
    Overlap,
    Scores,
    adaptive_gain,
    dispersion,
    gain_curve,
    overlap,
)
from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Ints


@dataclass(frozen=True, eq=False)
class Exchange:
    """What average-K's lists do otherwise than top-K's."""

    cut: float
    sizes: Ints
    """Of average-K's lists."""
    rescued: Ints
    """The rows whose label only average-K catches."""
    lost: Ints
    """And those whose label only top-K does."""


@remembered(32)
def gain_at(scores: Scores, k: int) -> tuple[Gain, Overlap, list[Dispersion]]:
    return adaptive_gain(scores, k), overlap(scores, k), dispersion(scores, k)


@remembered(1)
def gain_at_every_k(scores: Scores) -> GainCurve:
    return gain_curve(scores)


@remembered(32)
def exchange_at(scores: Scores, k: int) -> Exchange:
    fitted = AverageK(k).fit(scores)
    sets = fitted.predict(scores)
    missed = scores.labelled & (scores.label_rank > k) if scores.labels is not None else sets.missed
    rescued, lost = np.flatnonzero(missed & ~sets.missed), np.flatnonzero(sets.missed & ~missed)
    return Exchange(fitted.threshold or 0.0, sets.sizes, rescued, lost)
