"""Photos so alike that one is no test of the other: edited copies, and bursts of one plant."""

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints

# As shares of the usual distance between two photos of one class.
_SURELY, _LIKELY = 0.2, 0.42
_LARGEST_BURST = 20
_COMPARED_AT_ONCE = 3000


def burst_pairs(features: Floats, labels: Ints) -> list[tuple[int, int]]:
    """Rows of one class. A burst has a largest size, or a crowded class would be one chain."""
    from scipy.cluster.hierarchy import DisjointSet

    features, parts = _standardised(features), []
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        for part in np.array_split(rows, -(-len(rows) // _COMPARED_AT_ONCE)):
            first, second = np.triu_indices(len(part), 1)
            if len(first):
                distances = _distances(features[part])[first, second]
                parts.append((part[first], part[second], distances))
    if not parts:
        return []
    usual = np.median([np.quantile(distances, 0.75) for *_, distances in parts])
    bursts, pairs = DisjointSet(range(len(labels))), []
    for first, second, distances in parts:
        limit = max(_SURELY * usual, _LIKELY * min(usual, np.quantile(distances, 0.75)))
        near = np.flatnonzero(distances < limit)
        for at in near[np.argsort(distances[near], kind="stable")]:
            one, other = int(first[at]), int(second[at])
            has_room = bursts.subset_size(one) + bursts.subset_size(other) <= _LARGEST_BURST
            if has_room and bursts.merge(one, other):
                pairs.append((one, other))
    return pairs


def _standardised(features: Floats) -> Floats:
    return np.asarray(
        (features - features.mean(axis=0)) / (features.std(axis=0) + 1e-6), np.float32
    )


def _distances(rows: Floats) -> Floats:
    products = rows @ rows.T
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    return np.asarray(np.sqrt(squares.clip(0)))
