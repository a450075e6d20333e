"""Rules that limit how often the right class is missed (Lorieul 2020, chapters 5 and 6)."""

from dataclasses import dataclass, replace

import numpy as np

from shortlist.core.numerics.arrays import Ints
from shortlist.core.numerics.exact import TOLERANCE, count_to_cover
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.base import Rule
from shortlist.core.rules.cut import Cut, cut_to_cover
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets


@dataclass(frozen=True)
class PointwiseError(Rule):
    """Add names to each list until their probabilities add up to 1 − `error`.

    It needs no labels, and is only as reliable as the model's probabilities.

    Args:
        error: The risk of a miss that each list may have, by the model's own estimate.

    Examples:
        >>> PointwiseError(0.1).fit().predict(Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]])).sizes
        array([1, 3])
    """

    error: float

    name = "pointwise-error"
    title = "Point-wise error"
    goal = "The shortest lists that the model expects to miss at most ε, each on its own."
    family = "error"

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return _aiming_at(self.error, scores, scores.size_for_mass(1 - self.error))


@dataclass(frozen=True)
class AverageError(Rule):
    """Use the highest threshold that misses at most `mean_error` of the labelled samples.

    On new samples it may miss a little more. `LAC` allows for that.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> AverageError(0.4).fit(scores).threshold
        0.4
    """

    mean_error: float

    name = "average-error"
    title = "Average error"
    goal = "The shortest lists that miss at most ε of the labelled samples."
    needs = "labels"
    family = "error"

    def _learn(self, scores: Scores, seed: int) -> Cut:
        label_probs = scores.label_prob[scores.labelled]
        return cut_to_cover(label_probs, count_to_cover(len(label_probs), self.mean_error))

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return Sets.from_sizes(scores, cut.sizes(scores))


@dataclass(frozen=True)
class HybridError(Rule):
    """Limit the risk of each list, and then add names until few enough labels are missed.

    Lorieul's Proposition 5.4.2 uses a threshold alone, which can break the limit on each list.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.
        error: The risk of a miss that each list may have, by the model's own estimate.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> HybridError(mean_error=0, error=0.5).fit(scores).predict(scores).sizes
        array([1, 2, 2])
    """

    mean_error: float
    error: float

    name = "hybrid-error"
    title = "Hybrid error"
    goal = "The shortest lists, with a limit on misses overall and on each list’s risk."
    own_parameters = (replace(PARAMETERS["error"], start=0.2),)
    needs = "labels"
    family = "error"

    def _learn(self, scores: Scores, seed: int) -> Cut:
        covered = scores.label_rank <= scores.size_for_mass(1 - self.error)
        required = count_to_cover(int(scores.labelled.sum()), self.mean_error)
        missed = scores.label_prob[scores.labelled & ~covered]
        return cut_to_cover(missed, required - int(covered.sum()))

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        sizes = np.maximum(scores.size_for_mass(1 - self.error), cut.sizes(scores))
        return _aiming_at(self.error, scores, sizes)


@dataclass(frozen=True)
class PlantNet(Rule):
    """Point-wise error, without the names that are too improbable to be worth reading.

    This is the rule of the Pl@ntNet app, as Lorieul (2020, §6.2.3) gives it.

    Args:
        threshold: The least probability that a name must have.
        error: The risk of a miss that each list may have, by the model's own estimate.

    Examples:
        >>> PlantNet().fit().predict(Scores([[0.98, 0.008, 0.004, 0.004, 0.004]])).sizes
        array([2])
    """

    threshold: float = 0.005
    error: float = 0.01

    name = "plantnet"
    title = "Pl@ntNet"
    goal = "Point-wise error, without the names that are too improbable to be worth reading."
    family = "error"

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        sizes = scores.size_for_mass(1 - self.error)
        sizes = np.minimum(sizes, scores.count_at_least(self.threshold))
        return _aiming_at(self.error, scores, sizes)


def _aiming_at(error: float, scores: Scores, sizes: Ints) -> Sets:
    """The sets, with a note on rows whose whole mass is less than 1 − error."""
    sets = Sets.from_sizes(scores, sizes)
    short = int((scores.total_mass < 1 - error - TOLERANCE).sum())
    if not short:
        return sets
    note = (
        f"In {short:,} of {len(scores):,} rows the probabilities add up to less than "
        f"{1 - error:g}, so no list can reach that target. Classes of probability zero are not "
        "added to make up for it."
    )
    return sets.annotated(notes=[note])
