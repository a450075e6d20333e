"""Rules that limit how long the lists are (Lorieul 2020, chapters 4 and 5)."""

from dataclasses import dataclass, replace

import numpy as np

from shortlist.core.numerics.exact import floor_count
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.base import Rule
from shortlist.core.rules.cut import Cut, cut_for_budget
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets


@dataclass(frozen=True)
class TopK(Rule):
    """List the `k` most probable classes for every sample.

    Args:
        k: The number of names in each list.

    Examples:
        >>> TopK(2).fit().predict(Scores([[0.1, 0.7, 0.2]]))[0]
        array([1, 2])
    """

    k: int

    name = "top-k"
    title = "Top-K"
    goal = "The fewest misses, with K names in every list."
    family = "fixed size"

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        sets = Sets.from_sizes(scores, np.full(len(scores), min(self.k, scores.n_classes)))
        if short := int((sets.sizes < min(self.k, scores.n_classes)).sum()):
            note = f"{short:,} of the {len(scores):,} samples list fewer than {self.k} candidates."
            return sets.annotated(notes=[note])
        return sets


@dataclass(frozen=True)
class Threshold(Rule):
    """List every class whose probability reaches a threshold.

    This gives the least error + threshold × size, so the threshold is the price of one more name.

    Args:
        threshold: The least probability that a name must have.

    Examples:
        >>> Threshold(0.2).fit().predict(Scores([[0.1, 0.7, 0.2], [0.9, 0.1, 0.0]])).sizes
        array([2, 1])
    """

    threshold: float

    name = "threshold"
    title = "Threshold"
    goal = "The fewest misses, when every name listed has a price."
    family = "adaptive size"

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return Sets.from_sizes(scores, scores.count_at_least(self.threshold))


@dataclass(frozen=True)
class AverageK(Rule):
    """Spend a budget of names where they help most: few on easy samples, more on hard ones.

    It needs no labels. The threshold is the ⌊n × mean_size⌋-th largest of all the probabilities,
    and a class of probability zero is never listed.

    Args:
        mean_size: The number of names per list, on average. It need not be whole.

    Examples:
        >>> scores = Scores([[0.98, 0.01, 0.01], [0.4, 0.3, 0.3]])
        >>> AverageK(mean_size=2).fit(scores).predict(scores).sizes
        array([1, 3])
    """

    mean_size: float

    name = "average-k"
    title = "Average-K"
    goal = "The fewest misses, with K names per list on average."
    needs = "scores"
    family = "adaptive size"

    def _learn(self, scores: Scores, seed: int) -> Cut:
        return cut_for_budget(
            scores, floor_count(len(scores), self.mean_size), scores.n_classes, seed
        )

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return Sets.from_sizes(scores, cut.sizes(scores))


@dataclass(frozen=True)
class HybridSize(Rule):
    """Average-K, with a limit on the longest list.

    Args:
        mean_size: The number of names per list, on average. It need not be whole.
        k: The most names that a list may hold.

    Examples:
        >>> scores = Scores([[0.98, 0.01, 0.01], [0.4, 0.3, 0.3]])
        >>> HybridSize(mean_size=1.5, k=2).fit(scores).predict(scores).sizes
        array([1, 2])
    """

    mean_size: float
    k: int

    name = "hybrid-size"
    title = "Hybrid size"
    goal = "The fewest misses, with a limit on the average list and on the longest."
    own_parameters = (replace(PARAMETERS["k"], label="Longest list", start=5),)
    needs = "scores"
    family = "adaptive size"

    def _learn(self, scores: Scores, seed: int) -> Cut:
        budget = floor_count(len(scores), self.mean_size)
        return cut_for_budget(scores, budget, min(self.k, scores.n_classes), seed)

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return Sets.from_sizes(scores, np.minimum(cut.sizes(scores), min(self.k, scores.n_classes)))
