"""The one seeded split on which pages fit a rule and measure it."""

import contextlib
from dataclasses import dataclass

from shortlist.core import Evaluation, InputError, Rule, Scores, Sets, evaluate


@dataclass(frozen=True, eq=False)
class Outcome:
    """A rule's sets for every sample, and its figures on the samples that it was not fitted on."""

    sets: Sets
    evaluation: Evaluation


class Holdout:
    """Half to fit on and half to measure on. Without labels in both halves, all rows do both."""

    def __init__(self, scores: Scores) -> None:
        self.scores = self.calibration = self.test = scores
        with contextlib.suppress(InputError):  # One specimen cannot be split.
            first = scores.split_mask(0.5, seed=0)
            if scores.labelled[first].any() and scores.labelled[~first].any():
                self.calibration, self.test = scores.take(first), scores.take(~first)

    def apply(self, rule: Rule, *, keep_top: bool) -> Outcome:
        fitted = rule.fit(self.calibration)

        def predict(scores: Scores) -> Sets:
            sets = fitted.predict(scores)
            return sets.keep_top() if keep_top else sets

        sets = predict(self.scores)
        if rule.needs == "nothing":
            return Outcome(sets, evaluate(sets, self.scores))
        return Outcome(sets, evaluate(predict(self.test), self.test))
