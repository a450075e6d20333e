"""The reject option: answer with the top class, or refuse (Lorieul 2020, chapter 3)."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from shortlist.core.arrays import Bools, Floats
from shortlist.core.errors import InputError
from shortlist.core.evaluation import Basis, basis_of, share, wilson_interval
from shortlist.core.exact import TOLERANCE, floor_count
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scores import Scores, Seen


def chance_of_error(scores: Scores) -> Floats:
    """1 − p(1): how likely the model thinks it is that its top class is wrong."""
    return np.maximum(0, 1 - scores.ordered(1))


CRITERIA: Mapping[str, Callable[[Scores], Floats]] = {"confidence": chance_of_error}
"""Each gives a doubt per sample. The most doubtful are rejected first."""


def doubts(scores: Scores, criterion: str) -> Floats:
    return CRITERIA[_checked_criterion(criterion)](scores)


def _checked_criterion(name: str) -> str:
    if name not in CRITERIA:
        raise InputError(f"There is no criterion “{name}”. Choose from {', '.join(CRITERIA)}.")
    return name


@dataclass(frozen=True, kw_only=True)
class Reject:
    """Refuse at a `cost`, where a wrong answer costs 1, or refuse at most a `rate` of samples.

    >>> scores = Scores([[0.9, 0.1], [0.8, 0.2], [0.6, 0.4]])
    >>> Reject(cost=0.2).fit().predict(scores)
    array([False, False,  True])
    >>> Reject(rate=0.7).fit(scores).predict(scores)
    array([False,  True,  True])
    """

    cost: float | None = None
    rate: float | None = None
    criterion: str = "confidence"

    def __post_init__(self) -> None:
        if (self.cost is None) == (self.rate is None):
            raise InputError("Give either a rejection cost or a rejection rate, and not both.")
        name = "rate" if self.cost is None else "cost"
        object.__setattr__(self, name, PARAMETERS[name].checked(getattr(self, name)))
        _checked_criterion(self.criterion)

    def fit(self, scores: Scores | None = None) -> FittedReject:
        if self.cost is not None:
            return FittedReject(self, self.cost + TOLERANCE)
        if scores is None or self.rate is None:
            raise InputError("Rejecting at a rate learns a cut. Give it scores to fit on.")
        kept = len(scores) - floor_count(len(scores), self.rate)
        rising = np.sort(doubts(scores, self.criterion))
        return FittedReject(self, float(rising[kept - 1]) if kept else -math.inf, scores.seen)


@dataclass(frozen=True)
class FittedReject:
    rule: Reject
    cut: float
    """A sample is rejected when its doubt is above this. Ties are rejected together."""
    _seen: Seen | None = None

    def predict(self, scores: Scores) -> Bools:
        """True for each sample that is rejected."""
        return doubts(scores, self.rule.criterion) > self.cut


@dataclass(frozen=True)
class RejectEvaluation:
    """Measured figures are None without labels."""

    n: int
    n_labelled: int
    rejection_rate: float
    error: float | None
    """P(wrong and answered)."""
    error_interval: tuple[float, float] | None
    selective_error: float | None
    """P(wrong | answered); None when nothing is answered."""
    risk: float | None
    """error + cost × rejection rate; None when rejecting at a rate."""
    auc: float | None
    top_1_error: float | None
    """The error with no rejection."""
    expected_error: float
    expected_selective_error: float | None
    basis: Basis


@dataclass(frozen=True, eq=False)
class RejectCurve:
    """One point per distinct doubt, from rejecting nothing to rejecting everything."""

    doubt: Floats
    """The lowest doubt that each point rejects; infinite for the first."""
    rejection_rate: Floats
    error: Floats

    @property
    def auc(self) -> float:
        """The area under the curve. Straight lines between points make ties count half."""
        return float(np.trapezoid(self.error, self.rejection_rate))

    @property
    def best_auc(self) -> float:
        return float(self.error[0]) ** 2 / 2

    @property
    def chance_auc(self) -> float:
        return float(self.error[0]) / 2

    def best_error(self, rates: Floats) -> Floats:
        """The error if only wrong answers were rejected."""
        errors: Floats = np.maximum(0, float(self.error[0]) - rates)
        return errors

    def chance_error(self, rates: Floats) -> Floats:
        """The error if samples were rejected at random."""
        return float(self.error[0]) * (1 - rates)

    def risk(self, costs: Floats) -> Floats:
        """error + cost × rejection rate, when cutting at each cost."""
        point = np.searchsorted(-self.doubt, -(costs + TOLERANCE)) - 1
        risks: Floats = self.error[point] + costs * self.rejection_rate[point]
        return risks


def reject_curve(scores: Scores, criterion: str = "confidence") -> RejectCurve:
    """Error against rejection rate on the labelled rows; without labels, the expected error.

    >>> reject_curve(Scores([[0.9, 0.1], [0.6, 0.4]], labels=[0, 1])).auc
    0.125
    """
    doubt, wrong = doubts(scores, criterion), chance_of_error(scores)
    if scores.labels is not None:
        doubt = doubt[scores.labelled]
        wrong = (scores.label_rank[scores.labelled] > 1).astype(np.float64)
    levels, level, counts = np.unique(doubt, return_inverse=True, return_counts=True)
    still_wrong = np.concatenate([[0], np.bincount(level, wrong).cumsum()])[::-1]
    return RejectCurve(
        doubt=np.concatenate([[np.inf], levels[::-1]]),
        rejection_rate=np.concatenate([[0], counts[::-1].cumsum()]) / len(doubt),
        error=still_wrong / len(doubt),
    )


def evaluate_rejection(fitted: FittedReject, scores: Scores) -> RejectEvaluation:
    """What rejecting costs and saves on these scores."""
    rejected = fitted.predict(scores)
    rate = float(rejected.mean())
    wrong, answered = (scores.label_rank > 1)[scores.labelled], ~rejected[scores.labelled]
    error, cost = share(wrong & answered), fitted.rule.cost
    expected_error = float((chance_of_error(scores) * ~rejected).mean())
    return RejectEvaluation(
        n=len(scores),
        n_labelled=len(wrong),
        rejection_rate=rate,
        error=error,
        error_interval=wilson_interval(wrong & answered),
        selective_error=share(wrong[answered]),
        risk=None if error is None or cost is None else error + cost * rate,
        auc=None if error is None else reject_curve(scores, fitted.rule.criterion).auc,
        top_1_error=share(wrong),
        expected_error=expected_error,
        expected_selective_error=expected_error / (1 - rate) if rate < 1 else None,
        basis=basis_of(
            scores, in_sample=fitted._seen is not None and fitted._seen.overlaps(scores.seen)
        ),
    )
