"""What a scaling does for calibration, measured on rows that did not fit it."""

from dataclasses import dataclass

from shortlist.core import Reliability, Scaling, Scores, reliability
from shortlist.core.memo import remembered
from shortlist.core.steps.scaling import scaled_to_fit_on
from shortlist.core.studies.holdout import Holdout


@dataclass(frozen=True)
class CalibrationCheck:
    scaling: Scaling
    before: Reliability
    after: Reliability
    held_out: bool


def check_scaled(scaled: Scores) -> CalibrationCheck:
    (scaling,) = (step for step in scaled.steps if isinstance(step, Scaling))
    before, after = reliability(scaled.unscaled), reliability(scaled)
    return CalibrationCheck(scaling, before, after, held_out=not scaled.scaled_on_itself)


@remembered(1)
def before_and_after(holdout: Holdout) -> CalibrationCheck:
    """Under the holdout's scaling or, if it has none, the temperature that it would get."""
    if holdout.scaling is not None:
        return check_scaled(holdout.test)
    steps = scaled_to_fit_on(holdout.calibration, "temperature", apart=True).steps
    return check_scaled(holdout.test.through(steps))
