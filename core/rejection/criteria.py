"""Ways to measure doubt about a sample's top class (Lorieul 2020, chapter 3)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.core.numerics.blocks import map_blocks
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores
from shortlist.core.steps.ensembles import entropy, split_entropy


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    meaning: str
    measure: Callable[[Scores], Floats]
    needs: Literal["probabilities", "logits", "members"] = "probabilities"
    is_chance_of_error: bool = False
    """If so, a rejection cost is itself the cut. Otherwise the cut is learnt from labels."""

    def lacks(self, scores: Scores) -> str | None:
        if self.needs == "members" and scores.unscaled.n_members < 2:
            return "an ensemble: combine the scores of two or more models"
        if self.needs == "logits" and not scores.unscaled.has_logits:
            return "logits: load the scores as logits, not probabilities"
        return None


def chance_of_error(scores: Scores) -> Floats:
    """1 − p(1): how likely the model thinks it is that its top class is wrong."""
    return np.maximum(0, 1 - scores.ordered(1))


def _max_logit(scores: Scores) -> Floats:
    """For an ensemble, of the members' mean logits."""
    unscaled = scores.unscaled

    def best(rows: slice) -> Floats:
        logits = np.asarray(unscaled.take(rows).logits)
        return np.asarray(logits.reshape(-1, *logits.shape[-2:]).mean(axis=0).max(axis=1))

    return -np.concatenate(map_blocks(best, len(scores), scores.n_classes)).astype(np.float64)


def _entropy(scores: Scores) -> Floats:
    if scores.cut_short:
        lengths, _, probs = scores.to_lists()
        rows = np.repeat(np.arange(len(scores)), lengths)
        return np.bincount(rows, -probs * np.log(probs), len(scores)).astype(np.float64)
    return scores.per_row(entropy)


def _over_members(measure: Callable[[Floats, Floats], Floats]) -> Callable[[Scores], Floats]:
    def for_all_rows(scores: Scores) -> Floats:
        blocks = (members.astype(np.float64) for members in scores.unscaled.member_blocks())
        return np.concatenate([measure(members, members.mean(axis=0)) for members in blocks])

    return for_all_rows


def _disagreement(members: Floats, mean: Floats) -> Floats:
    share: Floats = (members.argmax(axis=2) != mean.argmax(axis=1)).mean(axis=0)
    return share


def _variance(members: Floats, mean: Floats) -> Floats:
    variance: Floats = members[:, np.arange(len(mean)), mean.argmax(axis=1)].var(axis=0)
    return variance


def _fusion(members: Floats, mean: Floats) -> Floats:
    doubt: Floats = 1 - mean[np.arange(len(mean)), members.argmax(axis=2)].mean(axis=0)
    return doubt


_CRITERIA = (
    Criterion(
        "confidence",
        "Confidence",
        "How far the best name’s probability is from 100%.",
        chance_of_error,
        is_chance_of_error=True,
    ),
    Criterion(
        "margin",
        "Margin",
        "How close the second name is to the first.",
        lambda scores: scores.ordered(2) - scores.ordered(1),
    ),
    Criterion(
        "entropy",
        "Entropy",
        "How evenly the probability is spread over all names.",
        _entropy,
    ),
    Criterion(
        "max-logit", "Largest logit", "How low the best raw score is.", _max_logit, needs="logits"
    ),
    Criterion(
        "disagreement",
        "Disagreement",
        "The share of the ensemble’s members that would give another answer.",
        _over_members(_disagreement),
        needs="members",
    ),
    Criterion(
        "variance",
        "Variance",
        "How much the members’ probabilities for the answer vary.",
        _over_members(_variance),
        needs="members",
    ),
    Criterion(
        "kl",
        "KL divergence",
        "How far the members’ probabilities are from their average.",
        lambda scores: split_entropy(scores).model_uncertainty,
        needs="members",
    ),
    Criterion(
        "fusion",
        "Fusion",
        "The ensemble’s doubt about each member’s own answer, averaged.",
        _over_members(_fusion),
        needs="members",
        is_chance_of_error=True,
    ),
)
CRITERIA: Mapping[str, Criterion] = MappingProxyType({c.name: c for c in _CRITERIA})
"""Every measure of doubt by its name. Each has a `title`, a `meaning` and what it `needs`.

Examples:
    >>> CRITERIA["margin"].needs, CRITERIA["disagreement"].needs
    ('probabilities', 'members')
"""


def criterion_named(name: str) -> Criterion:
    if name not in CRITERIA:
        raise InputError(f"There is no criterion “{name}”. Choose from {', '.join(CRITERIA)}.")
    return CRITERIA[name]


def doubts(scores: ScoresLike, criterion: str = "confidence") -> Floats:
    """Measure the doubt about each sample's best class.

    Criteria that look at an ensemble's members, or at logits, see them as they were before any
    scaling.

    Args:
        scores: The scores, or an array or table of probabilities.
        criterion: How doubt is measured: a name from `CRITERIA`.

    Returns:
        One number for each sample. The highest are refused first.

    Examples:
        >>> doubts(Scores([[[0.9, 0.1]], [[0.4, 0.6]]]), "disagreement")
        array([0.5])
    """
    scores = as_scores(scores)
    chosen = criterion_named(criterion)
    if missing := chosen.lacks(scores):
        raise InputError(f"The {criterion} criterion needs {missing}.")
    return _measured(scores, criterion)


@remembered(len(CRITERIA))
def _measured(scores: Scores, criterion: str) -> Floats:
    return frozen(CRITERIA[criterion].measure(scores))
