"""Sets that can be written with a few nodes of a taxonomy (Mortier 2023)."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import ClassVar

import numpy as np

from shortlist.core.numerics.arrays import Floats
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.base import Family, Rule
from shortlist.core.rules.conformal import conformal_quantile, shortfall
from shortlist.core.rules.cut import Cut
from shortlist.core.rules.utility import Utility
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets
from shortlist.core.taxonomy.frontier import Frontier, NodeSets, frontier
from shortlist.core.taxonomy.taxonomy import Taxonomy


@dataclass(frozen=True)
class TaxonomicRule(Rule):
    """Without a taxonomy, a class's genus is the first word of its name."""

    nodes: int
    taxonomy: Taxonomy | None = field(default=None, kw_only=True)

    family: ClassVar[Family] = "taxonomy"
    taxonomic: ClassVar[bool] = True

    def taxonomy_for(self, scores: Scores) -> Taxonomy:
        return _over(self.taxonomy, scores.classes)

    def _frontier(self, scores: Scores, k: int | None = None) -> Frontier:
        return frontier(scores, self.taxonomy_for(scores).tree, self.nodes, k or scores.n_classes)

    def _noted(self, sets: Sets, *notes: str) -> Sets:
        return sets.annotated(notes=[*self.taxonomy_for(sets.scores).notes, *notes])


@lru_cache(maxsize=16)
def _over(taxonomy: Taxonomy | None, classes: tuple[str, ...]) -> Taxonomy:
    return Taxonomy.from_names(classes) if taxonomy is None else taxonomy.placing(classes)


@dataclass(frozen=True)
class Hierarchical(TaxonomicRule):
    """Give the likeliest answer that can be said in a few taxa, such as "an oak".

    Of two equally likely answers, the one with fewer classes is taken.

    Args:
        nodes: The most taxa that an answer may name. A single class counts as one.
        k: The most classes that those taxa may hold between them.
        taxonomy: The groups that the classes form. By default, a class's genus is the first word of
            its name.

    Examples:
        >>> classes = ["Quercus alba", "Quercus rubra", "Fagus crenata"]
        >>> oaks = Scores([[0.3, 0.3, 0.4]], classes=classes)
        >>> Hierarchical(nodes=1, k=2).fit().predict(oaks).names(0)
        ['Quercus alba', 'Quercus rubra']
    """

    k: int

    name = "hierarchical"
    title = "Few taxa"
    goal = "The likeliest answer that names at most r taxa, with at most K species in all."
    own_parameters = (replace(PARAMETERS["k"], label="Species in all, at most (K)", start=10),)

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        if self.nodes >= self.k:
            return self._noted(Sets.from_sizes(scores, np.minimum(scores.support, self.k)))
        found = self._frontier(scores, self.k)
        return self._noted(found.sets(scores, found.last_where(found.sizes <= self.k)))


@dataclass(frozen=True)
class HierarchicalUtility(TaxonomicRule):
    """Give the answer in a few taxa with the highest expected reward, as `Utility` measures it.

    Args:
        nodes: The most taxa that an answer may name. A single class counts as one.
        utility: How the reward falls with the length: "f-beta", "precision", "u65" or "u80".
        beta: For "f-beta". The higher it is, the less a long list is penalised.
        taxonomy: The groups that the classes form. By default, a class's genus is the first word of
            its name.

    Examples:
        >>> classes = ["Quercus alba", "Quercus rubra", "Fagus crenata"]
        >>> oaks = Scores([[0.45, 0.45, 0.1]], classes=classes)
        >>> HierarchicalUtility(nodes=1).fit().predict(oaks).names(0)
        ['Quercus alba', 'Quercus rubra']
    """

    utility: str = "f-beta"
    beta: float = 1.0

    name = "hierarchical-utility"
    title = "Few taxa, best trade-off"
    goal = "The highest expected reward among answers that name at most r taxa."

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        found = self._frontier(scores)
        rewards = Utility(self.utility, self.beta).rewards(scores.n_classes)
        earned = rewards[found.sizes] * found.masses
        best = found.per_set(np.maximum.reduceat(earned, found.firsts))
        return self._noted(found.sets(scores, found.first_where(earned >= best - TOLERANCE)))


@dataclass(frozen=True)
class HierarchicalError(TaxonomicRule):
    """Give the narrowest answer in a few taxa whose probability is at least 1 − `error`.

    Args:
        nodes: The most taxa that an answer may name. A single class counts as one.
        error: The risk of a miss that each list may have, by the model's own estimate.
        taxonomy: The groups that the classes form. By default, a class's genus is the first word of
            its name.

    Examples:
        >>> classes = ["Quercus alba", "Quercus rubra", "Fagus crenata"]
        >>> oaks = Scores([[0.45, 0.45, 0.1]], classes=classes)
        >>> HierarchicalError(nodes=1, error=0.15).fit().predict(oaks).names(0)
        ['Quercus alba', 'Quercus rubra']
    """

    error: float

    name = "hierarchical-error"
    title = "Few taxa, point-wise error"
    goal = "The narrowest answer of at most r taxa that the model gives a risk of at most ε."

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        found, target = self._frontier(scores), 1 - self.error - TOLERANCE
        sets = found.sets(scores, found.first_where(found.masses >= target))
        short = int((sets.mass < target).sum())
        note = f"{short:,} samples never reach that probability, and keep every class above zero."
        return self._noted(sets, *[note] * bool(short))


@dataclass(frozen=True)
class HierarchicalConformal(TaxonomicRule):
    """Give answers in a few taxa, with a guarantee on the share of misses.

    Each answer is the smallest for its mass, and the mass is calibrated as in `APS`. Such sets are
    not nested, so a label's score is the level from which it stays in the set for good.

    Args:
        nodes: The most taxa that an answer may name. A single class counts as one.
        mean_error: The share of samples that may be missed, such as 0.05.
        taxonomy: The groups that the classes form. By default, a class's genus is the first word of
            its name.

    Examples:
        >>> classes = ["Quercus alba", "Quercus rubra", "Fagus crenata"]
        >>> oaks = Scores([[0.5, 0.5, 0]] * 40, classes=classes, labels=[0, 1] * 20)
        >>> HierarchicalConformal(nodes=1, mean_error=0.1).fit(oaks).predict(oaks).names(0)
        ['Quercus alba', 'Quercus rubra']
    """

    mean_error: float

    name = "hierarchical-conformal"
    title = "Few taxa, guaranteed"
    goal = "Answers of at most r taxa that are guaranteed to miss at most ε on average."
    needs = "labels"
    family = "guarantee"

    @staticmethod
    def _levels(found: Frontier, draws: Floats) -> Floats:
        gains = np.diff(found.masses, prepend=0)
        return np.where(found.sizes > 0, found.masses - found.per_set(draws) * gains, -np.inf)

    def _learn(self, scores: Scores, seed: int) -> Cut:
        found = self._frontier(scores)
        levels = np.append(self._levels(found, scores.draws(seed)), 0)
        settled = found.last_where(~found.contains(np.asarray(scores.labels))) + 1
        never = settled == found.firsts + found.counts
        label_scores = np.where(never, np.inf, levels[settled])[scores.labelled]
        level = conformal_quantile(label_scores, self.mean_error)
        notes = shortfall(len(label_scores), self.mean_error)
        if np.isinf(level) and not notes:
            notes = ("Every class is kept: too many labels have probability zero for that target.",)
        return Cut(level, seed=seed, notes=notes)

    def _beyond_the_lists(self, scores: Scores) -> list[str]:
        return []  # A node brings in its unlisted classes too, so the note above says it.

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        if np.isinf(cut.threshold):
            tree = self.taxonomy_for(scores).tree
            roots = np.full((len(scores), 1), tree.root)
            return self._noted(NodeSets(scores, tree, roots, scores.total_mass))
        found = self._frontier(scores)
        within = self._levels(found, scores.draws(cut.seed)) <= cut.threshold
        return self._noted(found.sets(scores, found.last_where(within)))
