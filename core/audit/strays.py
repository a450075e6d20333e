"""Which samples are unlike all the others."""

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import map_blocks

_NEIGHBOURS, _LEAST_SAMPLES = 3, 12
_QUARTILE_RANGES = 3
_COMPARED_AT_ONCE, _FOR_THE_FENCE = 1500, 300


def strays(vectors: Floats) -> Ints:
    """The rows that are far from even their nearest few, beyond Tukey's outer fence; worst first.

    >>> strays(np.array([[1, n / 1000] for n in range(20)] + [[-1, 1]]))
    array([20])
    """
    if len(vectors) < _LEAST_SAMPLES:
        return np.empty(0, int)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)

    n, order = len(unit), np.random.default_rng(0).permutation(len(unit))
    parts = np.array_split(order, -(-n // _COMPARED_AT_ONCE))
    nearest = np.full((n, _NEIGHBOURS + 1), 2, np.float32)  # The nearest of all is itself.

    def compare(rows: Ints, part: Ints) -> None:
        others = -unit[part].T

        def closest(block: slice) -> Floats:
            found = np.hstack([nearest[rows[block]], unit[rows[block]] @ others])
            return np.sort(np.partition(found, _NEIGHBOURS)[:, : _NEIGHBOURS + 1])

        nearest[rows] = np.concatenate(map_blocks(closest, len(rows), len(part) // 4))

    def apart(rows: Ints) -> Floats:
        return np.asarray(np.sqrt((1 + nearest[rows, 1:]).clip(0)).mean(axis=1))

    sample, doubtful = np.split(order, [n if len(parts) == 1 else _FOR_THE_FENCE])
    for part in parts:
        compare(sample, part)
    low, high = np.quantile(apart(sample), [0.25, 0.75])
    fence = high + _QUARTILE_RANGES * max(high - low, high / 10, 1e-3)
    # More company only brings a row nearer, so one that is inside the fence needs no more.
    for part in parts:
        if len(doubtful):
            compare(doubtful, part)
            doubtful = doubtful[apart(doubtful) > fence]
    found = np.sort(np.append(sample[apart(sample) > fence], doubtful))
    return found[np.argsort(-apart(found), kind="stable")]
