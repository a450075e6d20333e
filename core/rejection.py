"""The reject option: answer with the top class, or refuse (Lorieul 2020, chapter 3)."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from shortlist.core.arrays import Bools, Floats, frozen
from shortlist.core.criteria import chance_of_error, criterion_named, doubts
from shortlist.core.errors import InputError
from shortlist.core.evaluation import Basis, basis_of
from shortlist.core.exact import TOLERANCE, floor_count
from shortlist.core.intervals import Interval, share, share_interval
from shortlist.core.memo import remembered
from shortlist.core.names import matching_columns
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scaling import scaled_to_fit_on
from shortlist.core.scores import Scores, Step
from shortlist.core.seen import Seen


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
        criterion_named(self.criterion)

    @property
    def needs_labels(self) -> bool:
        """At a cost, a doubt that is no probability takes the cut of least measured risk."""
        return self.cost is not None and not criterion_named(self.criterion).is_chance_of_error

    def fit(self, scores: Scores | None = None, *, scaling: str | None = None) -> FittedReject:
        if scores is None:
            if self.cost is None or self.needs_labels or scaling is not None:
                raise InputError("This way to reject has something to learn. Give it scores.")
            return FittedReject(self, self.cost + TOLERANCE)
        if scaling is not None:
            scores = scaled_to_fit_on(scores, scaling, apart=False)
        if self.rate is not None:
            kept = len(scores) - floor_count(len(scores), self.rate)
            cut = float(np.sort(doubts(scores, self.criterion))[kept - 1]) if kept else -math.inf
        else:
            cut = float(cuts_at_costs(scores, self.criterion, np.array([self.cost]))[0])
        learnt = self.rate is not None or self.needs_labels
        return FittedReject(
            self, cut, scores.classes, scores.steps, scores.seen if learnt else None
        )


def cuts_at_costs(calibration: Scores, criterion: str, costs: Floats) -> Floats:
    if criterion_named(criterion).is_chance_of_error:
        return costs + TOLERANCE
    curve = reject_curve(calibration, criterion)
    if calibration.labels is None:
        raise InputError(
            f"At a cost, the {criterion} criterion learns its cut from labels, and there are "
            "none. Add labels, reject at a rate, or use confidence."
        )
    # The highest doubt that each point still answers. Of equal risks, the first rejects least.
    cuts = np.concatenate([[np.inf], curve.doubt[2:], [-np.inf]])
    risks = (curve.error + cost * curve.rejection_rate for cost in costs)
    return np.array([cuts[np.argmax(risk <= risk.min() + 1e-12)] for risk in risks])


@dataclass(frozen=True)
class FittedReject:
    rule: Reject
    cut: float
    """A sample is rejected when its doubt is above this. Ties are rejected together."""
    classes: tuple[str, ...] | None = None
    steps: tuple[Step, ...] = ()
    _seen: Seen | None = None

    def predict(self, scores: Scores) -> Bools:
        """True for each sample that is rejected."""
        return doubts(self._prepared(scores), self.rule.criterion) > self.cut

    def _prepared(self, scores: Scores) -> Scores:
        scores = scores.through(self.steps) if self.steps or self._seen else scores
        matching_columns(self.classes, scores.classes, need_names=False)
        return scores


@dataclass(frozen=True)
class RejectEvaluation:
    """Measured figures are None without labels."""

    n: int
    n_labelled: int
    rejection_rate: float
    rejection_rate_interval: Interval | None
    error: float | None
    """P(wrong and answered)."""
    error_interval: Interval | None
    selective_error: float | None
    """P(wrong | answered); None when nothing is answered."""
    selective_error_interval: Interval | None
    risk: float | None
    """error + cost × rejection rate; None when rejecting at a rate."""
    auc: float | None
    top_1_error: float | None
    """The error with no rejection."""
    top_1_error_interval: Interval | None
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

    def risk(self, costs: Floats, cuts: Floats | None = None) -> Floats:
        """error + cost × rejection rate, with each cost's cut; by default, the cost itself."""
        cuts = costs + TOLERANCE if cuts is None else cuts
        point = np.searchsorted(-self.doubt[1:], -cuts)
        risks: Floats = self.error[point] + costs * self.rejection_rate[point]
        return risks


def reject_curve(scores: Scores, criterion: str = "confidence") -> RejectCurve:
    """Error against rejection rate on the labelled rows; without labels, the expected error.

    >>> reject_curve(Scores([[0.9, 0.1], [0.6, 0.4]], labels=[0, 1])).auc
    0.125
    """
    return _curve(scores, criterion)


@remembered(2)
def _curve(scores: Scores, criterion: str) -> RejectCurve:
    doubt, wrong = doubts(scores, criterion), chance_of_error(scores)
    if scores.labels is not None:
        doubt = doubt[scores.labelled]
        wrong = (scores.label_rank[scores.labelled] > 1).astype(np.float64)
    levels, level, counts = np.unique(doubt, return_inverse=True, return_counts=True)
    still_wrong = np.concatenate([[0], np.bincount(level, wrong).cumsum()])[::-1]
    return RejectCurve(
        doubt=frozen(np.concatenate([[np.inf], levels[::-1]])),
        rejection_rate=frozen(np.concatenate([[0], counts[::-1].cumsum()]) / len(doubt)),
        error=frozen(still_wrong / len(doubt)),
    )


def evaluate_rejection(fitted: FittedReject, scores: Scores) -> RejectEvaluation:
    """What rejecting costs and saves on these scores."""
    scores = fitted._prepared(scores)
    rejected = fitted.predict(scores)
    rate = float(rejected.mean())
    wrong, answered = (scores.label_rank > 1)[scores.labelled], ~rejected[scores.labelled]
    error, cost = share(wrong & answered), fitted.rule.cost
    expected_error = float((chance_of_error(scores) * ~rejected).mean())
    return RejectEvaluation(
        n=len(scores),
        n_labelled=len(wrong),
        rejection_rate=rate,
        rejection_rate_interval=share_interval(rejected),
        error=error,
        error_interval=share_interval(wrong & answered),
        selective_error=share(wrong[answered]),
        selective_error_interval=share_interval(wrong[answered]),
        risk=None if error is None or cost is None else error + cost * rate,
        auc=None if error is None else reject_curve(scores, fitted.rule.criterion).auc,
        top_1_error=share(wrong),
        top_1_error_interval=share_interval(wrong),
        expected_error=expected_error,
        expected_selective_error=expected_error / (1 - rate) if rate < 1 else None,
        basis=basis_of(scores, in_sample=scores.is_in_sample(fitted._seen)),
    )
