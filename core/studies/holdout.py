"""The one seeded split on which pages fit a rule and measure it."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.field.shift import Shift
from shortlist.core.measures.evaluation import Evaluation, evaluate, evaluate_rows
from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.core.rules.base import FittedRule, Rule
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets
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

    @cached_property
    def measured_sets(self) -> Sets:
        return self.sets if self.measured_rows is None else self.sets[self.measured_rows]

    @property
    def parts(self) -> list[str]:
        """Whether each sample was there to set the cut, to measure it, or both."""
        if self.measured_rows is None:
            return ["both" if self.sets.in_sample else "test"] * len(self.sets)
        is_measured = np.isin(np.arange(len(self.sets)), self.measured_rows)
        return [*map(str, np.where(is_measured, "test", "calibration"))]


def rows_behind(fits: Iterable[FittedRows | None], scores: Scores) -> Bools | None:
    """Which of these rows went into any of those fits. None if that cannot be told."""
    used = [seen.rows_in(scores.seen) for seen in fits if seen]
    known = [rows for rows in used if rows is not None]
    none = np.zeros(len(scores), bool)
    return np.asarray(np.any([none, *known], axis=0)) if len(known) == len(used) else None


def _predicted(fitted: FittedRule, scores: Scores, keep_top: bool) -> Sets:
    sets = fitted.predict(scores)
    return sets.keep_top() if keep_top else sets


class Holdout:
    """The dashboard's split: half of the samples to fit a rule on, and half to measure it on.

    Without labels in both halves, all rows do both. A scaling takes half of the first half. If the
    scores come scaled already, the rows that fitted that scaling are in neither half.

    Args:
        scores: The scores.
        scaling: "temperature", "vector" or "matrix", to correct the probabilities first.

    Attributes:
        calibration: The rows to fit on.
        test: The rows to measure on.
        scores: All rows, after any scaling.

    Examples:
        >>> holdout = Holdout(Scores([[0.75, 0.25]] * 8, labels=[0] * 8))
        >>> evaluate(LAC(0.2).fit(holdout.calibration).predict(holdout.test)).n
        4
    """

    def __init__(self, scores: Scores, scaling: str | None = None) -> None:
        halves, is_self_scaled = None, scores.scaled_on_itself
        with contextlib.suppress(InputError):  # One specimen cannot be split.
            first, fits = scores.split_mask(0.5, seed=0), (step.seen for step in scores.steps)
            used = rows_behind(fits, scores) if is_self_scaled else None
            free = True if used is None else ~used
            if all(scores.labelled[half & free].any() for half in (first, ~first)):
                halves = np.flatnonzero(first & free), np.flatnonzero(~first & free)
        self.calibration = scores if halves is None else scores.take(halves[0])
        if scaling is not None:
            self.calibration = scaled_to_fit_on(self.calibration, scaling, apart=True)
        self.scores = scores.through(self.calibration.steps) if scaling else scores
        self.test = self.scores if halves is None else self.scores.take(halves[1])
        self._test_rows = None if halves is None else halves[1]
        self.scaling = scaling
        self.is_self_scaled = is_self_scaled or scaling is not None

    @property
    def rows_apart_from_scaling(self) -> Ints | slice:
        """Those on which to measure something that learns nothing itself."""
        is_split = self.is_self_scaled and self._test_rows is not None
        return np.asarray(self._test_rows) if is_split else slice(None)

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
        used = rows_behind(fitted._fits, self.scores)
        if used is None:
            return None
        # A file that was rounded or saved again keeps only some of its rows' hashes.
        n_fitted = sum(len(seen.hashes) for seen in fitted._fits if seen.hashes is not None)
        if n_fitted == len(used):
            return None
        if n_fitted == len(self.calibration) and not used[self._test_rows].any():
            return self._test_rows
        return np.flatnonzero(~used)
