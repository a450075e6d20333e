"""Why average-K gains: how much ambiguity differs between samples (Lorieul 2020, §4.3–4.4)."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.arrays import Floats, frozen
from shortlist.core.errors import InputError
from shortlist.core.gain import checked_k
from shortlist.core.memo import remembered
from shortlist.core.scores import Scores


@dataclass(frozen=True)
class Overlap:
    """The ranges of p(K) and p(K+1). The expected gain is zero exactly when they do not cross."""

    k: int
    low: float
    """The least p(K)."""
    high: float
    """The greatest p(K+1)."""

    @property
    def exists(self) -> bool:
        return self.high > self.low


@dataclass(frozen=True)
class Dispersion:
    """Dispersion strength of one order. The strengths of all orders add up to at most the gain."""

    order: int
    weight: float
    """The share of pairs of samples in which the difference is positive."""
    magnitude: float
    """The mean difference among those pairs."""

    @property
    def strength(self) -> float:
        return self.weight * self.magnitude


@remembered(64)
def rising_at(scores: Scores, rank: int) -> Floats:
    """Every row's p(rank), sorted."""
    return frozen(np.sort(scores.ordered(rank).astype(scores.precision)))


def overlap(scores: Scores, k: int) -> Overlap:
    """Where the distributions of p(K) and p(K+1) cross.

    >>> overlap(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), k=2)
    Overlap(k=2, low=0.0, high=0.3)
    """
    k = checked_k(scores, k)
    if k == scores.n_classes:
        raise InputError(f"With {k} classes there is no class after the {k}-th. Lower K.")
    return Overlap(k, float(rising_at(scores, k)[0]), float(rising_at(scores, k + 1)[-1]))


def dispersion(scores: Scores, k: int) -> list[Dispersion]:
    """d(K, j) for j = 1…min(K, C − K).

    It is the mean, over all n² pairs (x, x′), of max(0, p(K+j)(x) − p(K+1−j)(x′)).

    >>> dispersion(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), k=2)
    [Dispersion(order=1, weight=0.25, magnitude=0.3)]
    """
    k = checked_k(scores, k)
    orders = []
    for order in range(1, min(k, scores.n_classes - k) + 1):
        gained = rising_at(scores, k + order)
        lost = rising_at(scores, k + 1 - order)
        smaller = np.searchsorted(lost, gained)
        sums = np.concatenate([[0], lost.cumsum(dtype=np.float64)])
        pairs = int(smaller.sum())
        total = max(0.0, float((smaller * gained.astype(np.float64) - sums[smaller]).sum()))
        orders.append(Dispersion(order, pairs / len(scores) ** 2, total / pairs if pairs else 0.0))
    return orders
