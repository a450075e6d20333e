"""The one seeded split on which pages fit a rule and measure it."""

import contextlib
from dataclasses import dataclass

import numpy as np

from shortlist.core import Evaluation, FittedRule, InputError, Rule, Scores, Sets, Shift, evaluate
from shortlist.core.measures.evaluation import evaluate_rows
from shortlist.core.numerics.arrays import Ints
from shortlist.core.steps.scaling import scaled_to_fit_on


@dataclass(frozen=True, eq=False)
class Outcome:
    """A rule's sets for every sample, and its figures on the samples that it was not fitted on."""

    fitted: FittedRule
    sets: Sets
    evaluation: Evaluation
    measured_rows: Ints | None = None
    """None for all of them."""
    shift: Shift | None = None
    """For a saved rule: whether these samples are unlike those that set its cut."""

    @property
    def measured_sets(self) -> Sets:
        return self.sets if self.measured_rows is None else self.sets[self.measured_rows]


def _predicted(fitted: FittedRule, scores: Scores, keep_top: bool) -> Sets:
    sets = fitted.predict(scores)
    return sets.keep_top() if keep_top else sets


class Holdout:
    """Half to fit on and half to measure on. Without labels in both halves, all rows do both.

    A scaling takes half of the first half, which leaves the other for the rule.
    """

    def __init__(self, scores: Scores, scaling: str | None = None) -> None:
        first = None
        with contextlib.suppress(InputError):  # One specimen cannot be split.
            mask = scores.split_mask(0.5, seed=0)
            if scores.labelled[mask].any() and scores.labelled[~mask].any():
                first = mask
        self.calibration = scores if first is None else scores.take(first)
        if scaling is not None:
            self.calibration = scaled_to_fit_on(self.calibration, scaling, apart=True)
        self.scores = scores.through(self.calibration.steps) if scaling else scores
        self.test = self.scores if first is None else self.scores.take(~first)
        self._test_rows = None if first is None else np.flatnonzero(~first)
        self.scaling = scaling

    def apply(self, rule: Rule, *, keep_top: bool) -> Outcome:
        fitted = rule.fit(self.calibration)
        sets = _predicted(fitted, self.scores, keep_top)
        if self._test_rows is None or (rule.needs == "nothing" and self.scaling is None):
            return Outcome(fitted, sets, evaluate(sets, sets.scores))
        return Outcome(
            fitted, sets, evaluate_rows(sets, self._test_rows, in_sample=False), self._test_rows
        )

    def test_sets(self, rule: Rule) -> Sets:
        return rule.fit(self.calibration).predict(self.test)

    def apply_saved(self, fitted: FittedRule, *, keep_top: bool) -> Outcome:
        """Measured on the rows that it was not fitted on or, if none is known to be, on all."""
        sets = _predicted(fitted, self.scores, keep_top)
        rows = self._rows_new_to(fitted) if sets.in_sample else None
        shift = fitted.check_shift(sets.scores)
        if rows is None or not sets.scores.labelled[rows].any():
            return Outcome(fitted, sets, evaluate(sets, sets.scores), shift=shift)
        return Outcome(fitted, sets, evaluate_rows(sets, rows, in_sample=False), rows, shift)

    def _rows_new_to(self, fitted: FittedRule) -> Ints | None:
        if all(seen.is_among(self.calibration.seen) for seen in fitted._fits):
            return self._test_rows
        used = [seen.rows_in(self.scores.seen) for seen in fitted._fits]
        known = [rows for rows in used if rows is not None]
        return np.flatnonzero(~np.any(known, axis=0)) if len(known) == len(used) else None
