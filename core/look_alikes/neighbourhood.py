"""Where each photo of a batch lies among the others."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.regions import regions

_COMPONENTS, _EVENING = 96, 0.15
_BLENDED, _NEIGHBOURS = 4, 16
_MOST_COMPARED = 2500


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """Each array has a row for each photo."""

    own: Floats
    """Its direction in the batch's main components."""
    blended: Floats
    """The same, mixed with its nearest neighbours', which evens out the angle and the light."""
    neighbours: Ints
    """The nearest first."""
    cosines: Floats
    """To those."""

    @staticmethod
    def of(features: Floats) -> "Neighbourhood":
        own = _components(unit(np.asarray(features, np.float32)))
        neighbours, cosines = _nearest(own, _BLENDED)
        blended = unit(own + np.einsum("ij,ijk->ik", cosines**4, own[neighbours]))
        return Neighbourhood(own, blended, *_nearest(blended, _NEIGHBOURS))

    def share_of(self, counts: np.ndarray, rows: Ints) -> Floats:
        """The weight of these photos' neighbours that count, from 0 to 1."""
        weights = self.cosines[rows] ** 3 / np.sqrt(np.arange(1, _NEIGHBOURS + 1, dtype=np.float32))
        share: Floats = (weights * counts).sum(axis=1) / (weights.sum(axis=1) + 1e-6)
        return share


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    directions: Floats = vectors / np.maximum(lengths, 1e-9)
    return directions


def _components(features: Floats) -> Floats:
    """Dividing by a small power of the variance gives the lesser components more of a say."""
    from sklearn.utils.extmath import randomized_svd

    left, spreads, _ = randomized_svd(features, min(_COMPONENTS, *features.shape), random_state=0)
    return unit(left * spreads ** (1 - 2 * _EVENING))


def _nearest(directions: Floats, count: int) -> tuple[Ints, Floats]:
    """Where a batch has too few, a photo fills up with itself at a cosine of 0."""
    neighbours = np.repeat(np.arange(len(directions))[:, None], count, axis=1)
    nearness = np.zeros(neighbours.shape, np.float32)
    for rows in regions(directions, _MOST_COMPARED):
        distances, found = -directions[rows] @ directions[rows].T, min(count, len(rows) - 1)
        np.fill_diagonal(distances, 2)
        best = np.argpartition(distances, found, axis=1)[:, :found]
        best = np.take_along_axis(best, np.take_along_axis(distances, best, 1).argsort(axis=1), 1)
        neighbours[rows, :found] = rows[best]
        nearness[rows, :found] = np.maximum(-np.take_along_axis(distances, best, 1), 0)
    return neighbours, nearness
