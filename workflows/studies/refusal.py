"""Rejection on one dataset: which rows fit the cut and measure it, and the criteria ranked."""

from collections.abc import Mapping

import numpy as np

from shortlist.core import (
    CRITERIA,
    EntropySplit,
    Reject,
    RejectCurve,
    Scores,
    doubts,
    reject_curve,
    split_entropy,
)
from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.rejection.reject import cuts_at_costs
from shortlist.core.studies.holdout import Holdout
from shortlist.workflows.wording.formatting import three_digits

COSTS = np.linspace(0, 1, 201)


def rows_for(holdout: Holdout, rule: Reject) -> tuple[Scores, Scores]:
    """The rows to fit on and to measure on. They are split only where labels go into the fit."""
    if not (holdout.is_self_scaled or rule.needs_labels):
        return holdout.scores, holdout.scores
    return holdout.calibration, holdout.test


@remembered(16)
def risk_by_cost(holdout: Holdout, criterion: str) -> tuple[Floats, float]:
    """The risk at each of `COSTS`, and the error of never rejecting on the same rows."""
    calibration, test = rows_for(holdout, Reject(cost=0, criterion=criterion))
    curve = reject_curve(test, criterion)
    return curve.risk(COSTS, cuts_at_costs(calibration, criterion, COSTS)), float(curve.error[0])


def ranked_criteria(scores: Scores) -> dict[str, RejectCurve]:
    """The curve of every criterion that these scores support, least area first."""
    curves = {
        name: reject_curve(scores, name) for name, c in CRITERIA.items() if not c.lacks(scores)
    }
    return dict(sorted(curves.items(), key=lambda item: item[1].auc))


def ranks_of(areas: Mapping[str, float]) -> dict[str, int]:
    """From 1 for the least. Areas that are the same to the three digits shown share a rank.

    >>> ranks_of({"a": 0.1, "b": 0.1 + 1e-12, "c": 0.2})
    {'a': 1, 'b': 1, 'c': 3}
    """
    shown = {name: float(three_digits(area)) for name, area in areas.items()}
    return {name: 1 + sum(other < area for other in shown.values()) for name, area in shown.items()}


@remembered(16)
def most_doubtful_first(holdout: Holdout, criterion: str) -> Ints:
    return np.argsort(-doubts(holdout.scores, criterion), kind="stable")


@remembered(1)
def entropy_parts(holdout: Holdout) -> EntropySplit:
    return split_entropy(holdout.scores)
