"""Counts in exact arithmetic on the decimal that the user gave, and the engine's tolerance."""

import math
from fractions import Fraction

TOLERANCE = 1e-6
"""How near a cumulative sum must come to its target, and how far a score must exceed a cost."""


def floor_count(n: int, share: float) -> int:
    """⌊n·share⌋.

    >>> floor_count(100, 0.29), math.floor(100 * 0.29)
    (29, 28)
    """
    return math.floor(n * Fraction(str(share)))


def count_to_cover(n: int, error: float) -> int:
    """⌈n·(1 − error)⌉: how many of n samples must be covered to miss at most that share.

    >>> count_to_cover(10, 0.7), math.ceil(10 * (1 - 0.7))
    (3, 4)
    """
    return n - floor_count(n, error)
