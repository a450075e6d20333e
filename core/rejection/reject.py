"""The reject option: answer with the top class, or refuse (Lorieul 2020, chapter 3)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.measures.evaluation import Basis, basis_of
from shortlist.core.memo import remembered
from shortlist.core.names.matching import matching_columns
from shortlist.core.numerics.arrays import Bools, Floats, frozen
from shortlist.core.numerics.exact import TOLERANCE, floor_count
from shortlist.core.numerics.intervals import Interval, share, share_interval
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rejection.criteria import chance_of_error, criterion_named, doubts
from shortlist.core.results import Result
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.scores import Scores, ScoresLike, Step, as_scores
from shortlist.core.steps import saving
from shortlist.core.steps.regrouping import input_classes
from shortlist.core.steps.scaling import scaled_to_fit_on


@dataclass(frozen=True, kw_only=True)
class Reject:
    """Answer with the best class, or refuse to answer when the doubt is too high.

    Give either `cost` or `rate`.

    Args:
        cost: What a refusal costs, where a wrong answer costs 1. At 0.2, a best name under 80% is
            refused.
        rate: The most samples to refuse, as a share.
        criterion: How doubt is measured: a name from `CRITERIA`.

    Examples:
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

    def fit(
        self,
        scores: ScoresLike | None = None,
        labels: Iterable[Any] | None = None,
        *,
        scaling: str | None = None,
    ) -> FittedReject:
        """Set the level of doubt above which samples are refused.

        Args:
            scores: The scores, or an array or table of probabilities. At a cost, the confidence
                criterion can do without.
            labels: A class name or column number for each sample, if the scores have no labels of
                their own.
            scaling: "temperature", "vector" or "matrix", to correct the probabilities first.

        Returns:
            The fitted rejection.
        """
        if scores is None:
            if self.cost is None or self.needs_labels or scaling is not None:
                raise InputError("This way to reject has something to learn. Give it scores.")
            return FittedReject(self, self.cost + TOLERANCE)
        scores = as_scores(scores, labels)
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


@dataclass(frozen=True, repr=False)
class FittedReject:
    """A rejection with its cut, as `Reject.fit` returns it. It never changes.

    Attributes:
        rule: The `Reject` that was fitted.
        cut: A sample is refused when its doubt is above this. Ties are refused together.
        classes: The classes that it was fitted on, or None.
        steps: The scaling or the like that `predict` applies first.

    Examples:
        >>> fitted = Reject(rate=0.5).fit([[0.9, 0.1], [0.6, 0.4]])
        >>> FittedReject.from_json(fitted.to_json()).predict([[0.95, 0.05], [0.7, 0.3]])
        array([False,  True])
    """

    rule: Reject
    cut: float
    classes: tuple[str, ...] | None = None
    steps: tuple[Step, ...] = ()
    _seen: FittedRows | None = None

    def __repr__(self) -> str:
        return f"<Fitted {self.rule!r}, cut {self.cut:.4g}>"

    def predict(self, scores: ScoresLike) -> Bools:
        """True for each sample that is rejected."""
        return doubts(self._prepared(scores), self.rule.criterion) > self.cut

    def to_json(self) -> str:
        """The rejection as text, with its cut, its classes and its steps."""
        # JSON has no infinity, and `float` reads the word.
        learnt = {"cut": self.cut if math.isfinite(self.cut) else str(self.cut)}
        learnt |= self._seen.to_document() if self._seen else {}
        document = {"rule": "reject", "parameters": asdict(self.rule), "learnt": learnt}
        return saving.dumps(self.classes, self.steps, **document)

    @staticmethod
    def from_json(text: str | bytes) -> FittedReject:
        """The rejection that `to_json` wrote."""
        with saving.loading(text) as saved:
            if saved["rule"] != "reject":
                raise InputError("This is a saved set rule. Open it with FittedRule.from_json.")
            learnt = saved["learnt"]
            if math.isnan(cut := float(learnt["cut"])):
                raise ValueError("its cut is no number")
            seen = FittedRows.from_document(learnt) if "on" in learnt else None
            return FittedReject(
                Reject(**saved["parameters"]), cut, saved["classes"], saved["steps"], seen
            )

    def _prepared(self, scores: ScoresLike, labels: Iterable[Any] | None = None) -> Scores:
        scores = as_scores(scores, classes=input_classes(self.steps, self.classes))
        scores = as_scores(scores, labels)
        scores = scores.through(self.steps) if self.steps or self._seen else scores
        matching_columns(self.classes, scores.classes, need_names=False)
        return scores


@dataclass(frozen=True, repr=False)
class RejectEvaluation(Result):
    """What refusing costs and saves, as `evaluate_rejection` returns it.

    Measured figures are None without labels. Each measured rate has a 95% interval beside it, under
    its own name with `_interval` added.

    Attributes:
        n: The number of samples.
        n_labelled: How many of them have a label.
        rejection_rate: The share that gets no answer.
        error: The share of all samples that is answered, and wrongly.
        selective_error: The share of the answers that is wrong. None if nothing is answered.
        risk: error + cost × rejection rate. None when refusing at a rate.
        auc: The area under the curve of error against rejection rate. Lower is better.
        top_1_error: The error if nothing were refused.
        expected_error: What `error` would be if the probabilities were true.
        expected_selective_error: The same for `selective_error`.
        basis: "held_out" if measured on samples that set no cut, "in_sample" if some did, and
            "expected" if there are no labels.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> result = evaluate_rejection(Reject(cost=0.25).fit(), scores)
        >>> result.selective_error, round(result.rejection_rate, 2)
        (0.5, 0.33)
    """

    n: int
    n_labelled: int
    rejection_rate: float
    rejection_rate_interval: Interval | None
    error: float | None
    error_interval: Interval | None
    selective_error: float | None
    selective_error_interval: Interval | None
    risk: float | None
    auc: float | None
    top_1_error: float | None
    top_1_error_interval: Interval | None
    expected_error: float
    expected_selective_error: float | None
    basis: Basis

    _headline = ("n", "rejection_rate", "error", "selective_error", "basis")


@dataclass(frozen=True, eq=False, repr=False)
class RejectCurve(Result):
    """The error at every rejection rate, from refusing nothing to refusing everything.

    `reject_curve` returns it, with a point for each distinct level of doubt.

    Attributes:
        doubt: The lowest doubt that each point refuses. It is infinite for the first.
        rejection_rate: The share of samples refused.
        error: The share of all samples that is answered, and wrongly.

    Examples:
        >>> curve = reject_curve(Scores([[0.9, 0.1], [0.6, 0.4]], labels=[0, 1]))
        >>> curve.rejection_rate, curve.error
        (array([0. , 0.5, 1. ]), array([0.5, 0. , 0. ]))
    """

    doubt: Floats
    rejection_rate: Floats
    error: Floats

    _headline = ("rejection_rate", "auc")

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


def reject_curve(scores: ScoresLike, criterion: str = "confidence") -> RejectCurve:
    """Trace how the error falls as the most doubtful samples are refused.

    Args:
        scores: The scores, or an array or table of probabilities. Only labelled samples count. With
            no labels at all, the error is the one that the model expects.
        criterion: How doubt is measured: a name from `CRITERIA`.

    Returns:
        The curve, whose `auc` compares one criterion with another.

    Examples:
        >>> reject_curve(Scores([[0.9, 0.1], [0.6, 0.4]], labels=[0, 1])).auc
        0.125
    """
    scores = as_scores(scores)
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


def evaluate_rejection(
    fitted: FittedReject, scores: ScoresLike, labels: Iterable[Any] | None = None
) -> RejectEvaluation:
    """Measure how much is refused, and how often the remaining answers are wrong.

    Args:
        fitted: A fitted rejection.
        scores: The scores, or an array or table of probabilities.
        labels: A class name or column number for each sample, if the scores have no labels of their
            own.

    Returns:
        The figures.

    Examples:
        >>> fitted = Reject(cost=0.2).fit()
        >>> evaluate_rejection(fitted, [[0.9, 0.1], [0.6, 0.4]], [0, 1]).selective_error
        0.0
    """
    scores = fitted._prepared(scores, labels)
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
