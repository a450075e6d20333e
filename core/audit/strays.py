"""Which samples are unlike all the others."""

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import map_blocks

_NEIGHBOURS, _LEAST_SAMPLES = 3, 12
_QUARTILE_RANGES = 3


def strays(vectors: Floats) -> Ints:
    """The rows that are far from even their nearest few, beyond Tukey's outer fence; worst first.

    >>> strays(np.array([[1, n / 1000] for n in range(20)] + [[-1, 1]]))
    array([20])
    """
    if len(vectors) < _LEAST_SAMPLES:
        return np.empty(0, int)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)

    def distances(rows: slice) -> Floats:
        # The nearest of all is the sample itself.
        nearest = np.partition(unit[rows] @ -unit.T, [0, _NEIGHBOURS])[:, 1 : _NEIGHBOURS + 1]
        return np.asarray(np.sqrt((1 + nearest).clip(0)).mean(axis=1))

    apart = np.concatenate(map_blocks(distances, len(unit), len(unit) // 4))
    low, high = np.quantile(apart, [0.25, 0.75])
    fence = high + _QUARTILE_RANGES * max(high - low, high / 10, 1e-3)
    return np.argsort(-apart, kind="stable")[: np.count_nonzero(apart > fence)]
