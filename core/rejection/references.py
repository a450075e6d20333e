"""How near a photo is to the reference photos, in a model's feature space."""

from functools import cached_property

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.blocks import row_blocks
from shortlist.core.rules.conformal import conformal_quantile

FALSE_ALARMS = 0.02
"""The share of photos like the references that are called unfamiliar."""
_MOST_PROBES = 4000


class References:
    """Distance is 1 − cosine, to the nearest reference.

    The limit comes from each reference's distance to those of other specimens, since a new photo
    has no photo of its own specimen among them.

    >>> references = References(np.array([[1, 0], [1, 0.1], [1, 0.2]]), np.arange(3), np.arange(3))
    >>> references.unfamiliar(np.array([[1, 0.15], [0, 1]]))
    array([False,  True])
    """

    def __init__(self, features: Floats, labels: Ints, specimens: Ints) -> None:
        self._directions = _unit(features)
        self._labels, self._specimens = labels, specimens

    def __len__(self) -> int:
        return len(self._directions)

    def distances(self, features: Floats) -> Floats:
        blocks = row_blocks(len(features), len(self))
        return np.concatenate([1 - self._cosines(features[rows]).max(axis=1) for rows in blocks])

    @cached_property
    def limit(self) -> float:
        probes = np.arange(0, len(self), len(self) // _MOST_PROBES + 1)
        apart = np.empty(len(probes))
        for block in row_blocks(len(probes), len(self)):
            cosines = self._cosines(self._directions[probes[block]])
            cosines[self._specimens[probes[block], None] == self._specimens] = -1
            apart[block] = 1 - cosines.max(axis=1)
        # With too few references for that quantile, the farthest one sets the limit.
        return min(conformal_quantile(apart, FALSE_ALARMS), float(apart.max()))

    def unfamiliar(self, features: Floats) -> Bools:
        return self.distances(features) > self.limit + 1e-6

    def most_similar(self, features: Floats, label: int, count: int) -> list[int]:
        """The references of one class nearest to any of these photos, one for each specimen."""
        rows = np.flatnonzero(self._labels == label)
        nearness = (_unit(features) @ self._directions[rows].T).max(axis=0)
        ranked = rows[np.argsort(-nearness, kind="stable")]
        firsts = np.sort(np.unique(self._specimens[ranked], return_index=True)[1])
        nearest: list[int] = ranked[firsts[:count]].tolist()
        return nearest

    def _cosines(self, features: Floats) -> Floats:
        return _unit(features) @ self._directions.T


def _unit(features: Floats) -> Floats:
    vectors = np.asarray(features, np.float32)
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return unit
