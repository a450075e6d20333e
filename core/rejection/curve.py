"""The error at every rejection rate."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.rejection.criteria import chance_of_error, doubts
from shortlist.core.results import Result
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores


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
