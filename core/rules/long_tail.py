"""Conformal rules with a threshold for each class, so that rare classes are not the ones missed."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.memo import remembered
from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.numerics.exact import count_to_cover
from shortlist.core.rules.conformal import Conformal, least_kept, shortfall
from shortlist.core.rules.cut import Cut, samples_needed
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets

# These two are from Ding et al. (2023).
_QUANTILES = np.array([0.5, 0.6, 0.7, 0.8, 0.9])
_CLASSES_FOR_AN_EVEN_SPLIT = 75


@dataclass(frozen=True)
class _ByClass(Conformal):
    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return Sets.from_thresholds(scores, cut.by_class)


@dataclass(frozen=True)
class Classwise(_ByClass):
    """Guarantee the share of misses for each class on its own, at the price of longer lists.

    This is `LAC` with a threshold for each class. Classes with too few samples share one, since on
    their own each would be in every list. `FittedRule.classes_without_guarantee` names them.

    Args:
        mean_error: The share of each class's samples that may be missed.

    Examples:
        >>> probs, labels = [[0.7, 0.2, 0.1]] * 100, [0] * 70 + [1] * 20 + [2] * 10
        >>> Classwise(0.05).fit(probs, labels).classes_without_guarantee
        ('2',)
    """

    name = "classwise"
    title = "Class-wise"
    goal = "The guarantee for each class on its own, at the price of longer lists."

    def _learn(self, scores: Scores, seed: int) -> Cut:
        labels, label_probs = _labelled(scores)
        counts = scores.label_counts
        rare = counts < samples_needed(self.mean_error)
        pooled = label_probs[rare[labels]]
        shared = least_kept(pooled, self.mean_error)
        own = _thresholds(_falling_by_class(scores), counts, self.mean_error)
        thresholds = tuple(np.where(rare, shared, own).tolist())
        names = tuple(scores.classes[column] for column in np.flatnonzero(rare))
        notes: tuple[str, ...] = ()
        if names:
            notes = (
                f"{len(names):,} of the {scores.n_classes:,} classes have too few labelled samples "
                "for a guarantee of their own, and share one threshold: "
                f"{some_of(names)}.",
                *shortfall(len(pooled), self.mean_error, "Those classes are in every list"),
            )
        if scores.cut_short and min(thresholds) == 0:
            notes += ("Some classes are too often missing from the candidate lists to guarantee.",)
        return Cut(shared, by_class=thresholds, unguaranteed=names, notes=notes)


@dataclass(frozen=True)
class Prevalence(_ByClass):
    """Guarantee the share of misses overall, and keep them from falling on the rare classes.

    A model gives a rare class low probabilities, so `LAC` misses it far more often than a common
    one. This rule divides each probability by its class's mean before it cuts. It needs no more
    labels than `LAC`. The lists are longer, and the commonest classes are missed more often.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.

    Examples:
        >>> probs, labels = [[0.98, 0.02]] * 90 + [[0.7, 0.3]] * 10, [0] * 90 + [1] * 10
        >>> [rule.fit(probs, labels).predict([[0.7, 0.3]]).names(0)
        ...  for rule in (LAC(0.15), Prevalence(0.15))]
        [[], ['1']]
    """

    name = "prevalence"
    title = "Favour rare classes"
    goal = "The guarantee, with rare classes missed less often and common ones more."

    def _learn(self, scores: Scores, seed: int) -> Cut:
        labels, label_probs = _labelled(scores)
        shares = _prevalence(scores)
        ratio = least_kept(label_probs / shares[labels], self.mean_error)
        # Multiplying back must not round the threshold above the label that set it.
        thresholds = ratio * shares * (1 - 4 * np.finfo(float).eps)
        return Cut(ratio, by_class=tuple(thresholds.tolist()), notes=self._why_long(scores))


@remembered(1)
def _prevalence(scores: Scores) -> Floats:
    """The mean probability of each class over the labelled rows.

    No class counts as rarer than half a sample, or one that the calibration lacks would be listed
    at any trace of probability.
    """
    labelled = scores.labelled_part
    return frozen(np.maximum(labelled.mean_by_class, 0.5 / max(len(labelled), scores.n_classes)))


@dataclass(frozen=True)
class Clustered(_ByClass):
    """Guarantee the share of misses within each group of classes that are about equally hard.

    Some of the labelled samples group the classes, and the rest give each group a threshold. It
    lies between `LAC` and `Classwise`, and suits many classes with 20 to 100 samples each. Classes
    with too few samples to be placed take the overall threshold, or their pooled one if that is
    lower. `FittedRule.classes_without_guarantee` names them.

    Args:
        mean_error: The share of each group's samples that may be missed.

    Examples:
        >>> probs, labels = [[0.7, 0.2, 0.1]] * 100, [0] * 70 + [1] * 20 + [2] * 10
        >>> Clustered(0.15).fit(probs, labels).predict(probs).names(0)
        ['0', '1']
    """

    name = "clustered"
    title = "Clustered"
    goal = "The guarantee for each group of classes that are about equally hard."

    def _learn(self, scores: Scores, seed: int) -> Cut:
        needed = samples_needed(self.mean_error)
        cluster_of, labels, label_probs = _clusters(scores, needed, seed)
        # Cluster 0 is for the classes that could not be placed.
        sizes = np.bincount(cluster_of[labels], minlength=cluster_of.max() + 1)
        cluster_of = np.where(sizes[cluster_of] < needed, 0, cluster_of)
        clusters = cluster_of[labels]
        sizes = np.bincount(clusters, minlength=len(sizes))
        falling = label_probs[np.lexsort((-label_probs, clusters))]
        thresholds = _thresholds(falling, sizes, self.mean_error)
        overall = least_kept(label_probs, self.mean_error)
        # If the unplaced classes are the hard ones, the overall threshold would break the promise.
        thresholds[0] = min(overall, thresholds[0]) if sizes[0] >= needed else overall
        names = tuple(scores.classes[column] for column in np.flatnonzero(cluster_of == 0))
        notes = self._why_long(scores)
        if len(names) == scores.n_classes:
            notes += (
                "There are too few classes, or too few labelled samples of each, to form groups. "
                "So all share one threshold, as under LAC.",
            )
        elif names:
            notes += (
                f"{len(names):,} of the {scores.n_classes:,} classes have too few labelled samples "
                f"to be put in a group, and share one threshold: {some_of(names)}.",
            )
        by_class = tuple(thresholds[cluster_of].tolist())
        return Cut(overall, by_class=by_class, unguaranteed=names, notes=notes)


@remembered(64)
def _clusters(scores: Scores, needed: float, seed: int) -> tuple[Ints, Ints, Floats]:
    """Each class's cluster, and the labels and their probabilities that are left for thresholds."""
    labels, label_probs = _labelled(scores)
    counts, labelled = scores.label_counts, scores.labelled_part
    cluster_of, fewest = np.zeros(scores.n_classes, np.intp), max(counts.min(), needed)
    usable = int((counts >= fewest).sum())
    each = int(fewest * usable / (_CLASSES_FOR_AN_EVEN_SPLIT + usable)) if usable else 0
    if each // 2 < 2 or labelled.independent.sum() < 2:
        return cluster_of, labels, label_probs
    grouping = labelled.split_mask(float(each / fewest), seed=seed)
    counts = np.bincount(labels[grouping], minlength=scores.n_classes)
    placed = np.flatnonzero(counts >= needed)
    if (n_clusters := min(each // 2, len(placed) - 1)) < 2:
        return cluster_of, labels, label_probs
    order = np.lexsort((-label_probs[grouping], labels[grouping]))
    ranks = np.ceil(counts[placed, None] * _QUANTILES).astype(np.intp)
    profiles = label_probs[grouping][order][(counts.cumsum() - counts)[placed, None] + ranks - 1]
    cluster_of[placed] = 1 + _k_means(profiles, np.sqrt(counts[placed]), n_clusters, seed)
    return cluster_of, labels[~grouping], label_probs[~grouping]


def _k_means(points: Floats, weights: Floats, k: int, seed: int) -> Ints:
    from sklearn.cluster import KMeans  # Slow to import, and few runs need it.

    # Equal points are joined and the rest sorted, so that the order of the classes plays no part.
    distinct, which = np.unique(points, axis=0, return_inverse=True)
    means = KMeans(min(k, len(distinct)), n_init=3, random_state=seed % 2**32)
    clusters: Ints = means.fit_predict(distinct, sample_weight=np.bincount(which, weights))[which]
    return clusters


def _labelled(scores: Scores) -> tuple[Ints, Floats]:
    return np.asarray(scores.labels)[scores.labelled], scores.label_prob[scores.labelled]


@remembered(1)
def _falling_by_class(scores: Scores) -> Floats:
    labels, label_probs = _labelled(scores)
    return frozen(label_probs[np.lexsort((-label_probs, labels))])


def _thresholds(falling: Floats, counts: Ints, mean_error: float) -> Floats:
    """Each group's conformal threshold, from all groups' falling probabilities, end to end."""
    distinct, which = np.unique(counts, return_inverse=True)
    ranks = np.array([count_to_cover(n + 1, mean_error) for n in distinct.tolist()])[which]
    return np.where(
        ranks > counts, 0, falling.take(counts.cumsum() - counts + ranks - 1, mode="clip")
    )
