"""Why average-K gains: how much ambiguity differs between samples (Lorieul 2020, §4.3–4.4)."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.measures.gain import checked_k
from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.core.results import Result, Results
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores


@dataclass(frozen=True, repr=False)
class Overlap(Result):
    """Whether one sample's first name left out can beat another's last name kept.

    `overlap` returns it. The expected gain is zero exactly when that never happens.

    Attributes:
        k: The list length.
        low: The least probability that any sample has at rank K.
        high: The greatest probability that any sample has at rank K + 1.

    Examples:
        >>> overlap([[1, 0, 0], [0.4, 0.3, 0.3]], k=2).exists
        True
    """

    k: int
    low: float
    high: float

    _headline = ("k", "low", "high")
    _derived = ("exists",)

    @property
    def exists(self) -> bool:
        return self.high > self.low


@dataclass(frozen=True, repr=False)
class Dispersion(Result):
    """How much there is to gain by moving names between lists, as `dispersion` returns it.

    The strengths of all orders add up to at most the expected gain.

    Attributes:
        order: 1 for moving the first name, 2 for the second, and so on.
        weight: The share of pairs of samples in which the move helps.
        magnitude: How much probability it gains in those pairs, on average.

    Examples:
        >>> dispersion([[1, 0, 0], [0.4, 0.3, 0.3]], k=2)[0].strength
        0.075
    """

    order: int
    weight: float
    magnitude: float

    _headline = ("order", "weight", "magnitude")
    _derived = ("strength",)

    @property
    def strength(self) -> float:
        return self.weight * self.magnitude


@remembered(64)
def rising_at(scores: Scores, rank: int) -> Floats:
    """Every row's p(rank), sorted."""
    return frozen(np.sort(scores.ordered(rank).astype(scores.precision)))


def overlap(scores: ScoresLike, k: int) -> Overlap:
    """Check whether moving a name from one list of `k` to another could help.

    Args:
        scores: The scores, or an array or table of probabilities.
        k: The list length. It must be less than the number of classes.

    Returns:
        The range of probabilities in which ranks K and K + 1 cross.

    Examples:
        >>> overlap(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), k=2)
        Overlap(k=2, low=0.0, high=0.3)
    """
    scores = as_scores(scores)
    k = checked_k(scores, k)
    if k == scores.n_classes:
        raise InputError(f"With {k} classes there is no class after the {k}-th. Lower K.")
    return Overlap(k, float(rising_at(scores, k)[0]), float(rising_at(scores, k + 1)[-1]))


def dispersion(scores: ScoresLike, k: int) -> Results[Dispersion]:
    """Explain the adaptive gain by how much ambiguity differs between samples.

    The strength of order j is the mean, over all pairs of samples x and x′, of max(0, p(K+j)(x) −
    p(K+1−j)(x′)).

    Args:
        scores: The scores, or an array or table of probabilities.
        k: The list length.

    Returns:
        A list with a `Dispersion` for each order. It also has `to_frame()`.

    Examples:
        >>> dispersion(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), k=2)
        [Dispersion(order=1, weight=0.25, magnitude=0.3)]
    """
    scores = as_scores(scores)
    k = checked_k(scores, k)
    orders = Results[Dispersion]()
    for order in range(1, min(k, scores.n_classes - k) + 1):
        gained = rising_at(scores, k + order)
        lost = rising_at(scores, k + 1 - order)
        smaller = np.searchsorted(lost, gained)
        sums = np.concatenate([[0], lost.cumsum(dtype=np.float64)])
        pairs = int(smaller.sum())
        total = max(0.0, float((smaller * gained.astype(np.float64) - sums[smaller]).sum()))
        orders.append(Dispersion(order, pairs / len(scores) ** 2, total / pairs if pairs else 0.0))
    return orders
