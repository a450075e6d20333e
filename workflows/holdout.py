"""The one seeded split on which pages fit a rule and measure it."""

import contextlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from shortlist.core import Evaluation, FittedRule, InputError, Rule, Scores, Sets, evaluate
from shortlist.core.scaling import scaled_to_fit_on

_Result = TypeVar("_Result")
_RESULTS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Outcome:
    """A rule's sets for every sample, and its figures on the samples that it was not fitted on."""

    fitted: FittedRule
    sets: Sets
    evaluation: Evaluation


def _outcome_of(fitted: FittedRule, scores: Scores, test: Scores, *, keep_top: bool) -> Outcome:
    def predict(rows: Scores) -> Sets:
        sets = fitted.predict(rows)
        return sets.keep_top() if keep_top else sets

    sets = predict(scores)
    measured = sets if test is scores else predict(test)
    return Outcome(fitted, sets, evaluate(measured, measured.scores))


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
        self.scaling = scaling
        self._results: dict[Hashable, Any] = {}

    def apply(self, rule: Rule, *, keep_top: bool) -> Outcome:
        learns = rule.needs != "nothing" or self.scaling is not None
        test = self.test if learns else self.scores
        return _outcome_of(rule.fit(self.calibration), self.scores, test, keep_top=keep_top)

    def test_sets(self, rule: Rule) -> Sets:
        return rule.fit(self.calibration).predict(self.test)

    def remembered(self, study: Callable[..., _Result], *options: Hashable) -> _Result:
        """`study(self, *options)`, worked out once."""
        # A plain dict: a cache that held `self` would keep whole matrices alive in a cycle.
        results, key = self._results, (study, options)
        if key not in results:
            results = dict(list(results.items())[-_RESULTS_KEPT:]) | {key: study(self, *options)}
            self._results = results
        result: _Result = results[key]
        return result

    def apply_saved(self, fitted: FittedRule, *, keep_top: bool) -> Outcome:
        """Measured on every row, unless the rule was fitted on this dataset's own first half."""
        outcome = _outcome_of(fitted, self.scores, self.scores, keep_top=keep_top)
        if outcome.sets.in_sample:
            return _outcome_of(fitted, self.scores, self.test, keep_top=keep_top)
        return outcome
