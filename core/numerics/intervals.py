"""Rates, and 95% intervals for them."""

import math

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats

Interval = tuple[float, float]

_Z = 1.959963984540054


def share(events: Bools) -> float | None:
    """The share that are true; None, not zero, where there is nothing to count."""
    return float(events.mean()) if len(events) else None


def wilson(count: int, n: int) -> Interval | None:
    """Wilson's interval for count out of n. It stays sensible at 0 and with few samples.

    >>> [round(end, 4) for end in wilson(0, 10)]
    [0.0, 0.2775]
    """
    if n == 0:
        return None
    centre = (count + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(count * (n - count) / n + _Z**2 / 4) / (n + _Z**2)
    return (centre - half if count else 0.0), (centre + half if count < n else 1.0)


def share_interval(events: Bools) -> Interval | None:
    return wilson(int(events.sum()), len(events))


def paired_interval(first: Bools, second: Bools) -> Interval | None:
    """For share(first) − share(second) on the same samples, where only disagreements count.

    It is Wald's interval with one disagreement added each way (Bonett and Price's adjustment),
    so that it does not shrink to a point when there are none.
    """
    if len(first) == 0:
        return None
    n = len(first) + 2
    more, fewer = (int((first & ~second).sum()) + 1) / n, (int((second & ~first).sum()) + 1) / n
    half = _Z * math.sqrt((more + fewer - (more - fewer) ** 2) / n)
    return max(-1.0, more - fewer - half), min(1.0, more - fewer + half)


def mean_interval(values: Floats) -> Interval:
    centre, half = (
        float(values.mean()),
        _Z * float(values.std()) / math.sqrt(max(len(values) - 1, 1)),
    )
    return centre - half, centre + half


def unit_mean_interval(values: Floats) -> Interval | None:
    """For the mean of values between 0 and 1, with two of each end added (Agresti and Coull)."""
    if len(values) == 0:
        return None
    padded = np.concatenate([values, [0, 0, 1, 1]])
    centre, half = float(padded.mean()), _Z * float(padded.std()) / math.sqrt(len(padded))
    return max(0.0, centre - half), min(1.0, centre + half)
