"""Whether a photo may be of a species that the model lacks, though it looks like the others."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.heads.discriminant import Discriminant, Settings
from shortlist.core.numerics.arrays import Floats, Ints

_LEAST_LIKENESS = 0.9
_MOST_COMPARED = 4000


@dataclass(frozen=True, eq=False)
class Strangers:
    """How training photos fared with a model that lacked their species. That takes three."""

    familiarity: Floats
    best_name: Ints
    best_probability: Floats

    def __len__(self) -> int:
        return len(self.familiarity)


@dataclass(frozen=True, eq=False)
class Trials:
    """What training found, and familiarity rests on."""

    settings: Settings
    lead_weight: float
    closeness: Floats
    """Each training photo's, out of fold. NaN where it could not be tested."""
    strangers: Strangers


def closeness_of(cosine_and_lead: Floats, lead_weight: float) -> Floats:
    closeness: Floats = cosine_and_lead[:, 0] + lead_weight * cosine_and_lead[:, 1]
    return closeness


def familiarity(closeness: Floats, known: Floats) -> Floats:
    """The rank of each closeness among those of held-out photos of known species.

    It is a conformal p-value: such photos fall at or under 10% a tenth of the time, at most.

    >>> familiarity(np.array([0.1, 0.65, 2.0]), known=np.array([0.5, 0.7, 0.6, np.nan]))
    array([0.25, 0.75, 1.  ])
    """
    ordered = np.sort(known[~np.isnan(known)])
    return (np.searchsorted(ordered, closeness, side="right") + 1) / (len(ordered) + 1)


def look_alike_groups(discriminant: Discriminant, features: Floats) -> Ints:
    """A number from 1, the largest group first, for photos nearly as alike as one species' are.

    A photo that is like no other gets 0. Only rows within one run of some thousands are compared.
    """
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    clusters = -np.arange(len(features))
    limit = 1 - _LEAST_LIKENESS * discriminant.cosine_within_a_class
    for start in range(0, len(features) - 1, _MOST_COMPARED):
        rows = slice(start, start + _MOST_COMPARED)
        distances = np.maximum(1 - discriminant.cosines_between(features[rows]), 0)
        tree = linkage(squareform(distances, checks=False), "average")
        clusters[rows] = start + fcluster(tree, limit, "distance")
    _, firsts, cluster_of, sizes = np.unique(clusters, True, True, True)
    numbers = np.lexsort((firsts, -sizes)).argsort() + 1
    groups: Ints = np.where(sizes > 1, numbers, 0)[cluster_of]
    return groups
