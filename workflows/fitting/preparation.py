"""What happens to calibration scores before a rule is fitted on them, always in one order.

A checklist comes first, then a scaling, then pooling. So a scaling learns from single photos, and
serves specimens of any number of them. A fitted rule repeats the steps on new scores.
"""

from shortlist.core import InputError, Pooling, Regrouping, Scores
from shortlist.core.steps.scaling import scaled_to_fit_on
from shortlist.workflows.fitting.checklists import calibration_under


def prepared(
    calibration: Scores,
    *,
    checklist: Regrouping | None = None,
    scaling: str | None = None,
    apart: bool = True,
    pool: bool = False,
    seed: int = 0,
) -> Scores:
    """`apart` is for a rule that needs labels: it gets only rows that did not fit the scaling."""
    scores = calibration_under(checklist, calibration)
    if scores is None:
        raise InputError("No labelled sample is of a species on the checklist. Use a longer list.")
    if scaling is not None:
        scores = scaled_to_fit_on(scores, scaling, apart=apart, seed=seed)
    return Pooling().apply(scores) if pool else scores
