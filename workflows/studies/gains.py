"""The adaptive gain at one K, with what explains it."""

from shortlist.core import Dispersion, Gain, Overlap, Scores, adaptive_gain, dispersion, overlap
from shortlist.core.memo import remembered


@remembered(32)
def gain_at(scores: Scores, k: int) -> tuple[Gain, Overlap, list[Dispersion]]:
    return adaptive_gain(scores, k), overlap(scores, k), dispersion(scores, k)
