"""What a rejection refuses, and how often its answers are wrong."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from shortlist.core.measures.evaluation import Basis, basis_of
from shortlist.core.numerics.intervals import Interval, share, share_interval
from shortlist.core.rejection.criteria import chance_of_error
from shortlist.core.rejection.curve import reject_curve
from shortlist.core.rejection.reject import FittedReject
from shortlist.core.results import Result
from shortlist.core.scores.scores import ScoresLike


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
        risk: error + cost × rejection rate. None unless refusing at a cost.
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
