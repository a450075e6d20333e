"""A labelled dataset as the calibration for another batch, real or made up from its other half."""

from functools import cached_property

import numpy as np

from shortlist.core import Count, InputError, Rule, Scores, Sets, Shift, check_shift, count_classes
from shortlist.core.field.adaptation import Adapter, why_not_adapt
from shortlist.core.field.shift import after_steps_of
from shortlist.core.names.matching import matching_columns
from shortlist.core.numerics.arrays import Ints
from shortlist.workflows.studies.holdout import Holdout

TRIALS = {
    "hardest": "A trial: mostly the hardest classes",
    "half": "A trial: a random half of this dataset",
}
_ELSEWHERE = 0.05
"""The share of the other classes' samples that the trial site also holds."""


def hardest_classes(scores: Scores) -> Ints:
    """The tenth of the labelled classes whose best name is most often wrong."""
    labels, counts = np.asarray(scores.labels)[scores.labelled], scores.label_counts
    wrong = np.bincount(labels, scores.best[scores.labelled] != labels, scores.n_classes)
    errors = np.where(counts > 0, wrong / np.maximum(counts, 1), -1)
    return np.argsort(-errors, kind="stable")[: max(1, np.count_nonzero(counts) // 10)]


class NewBatch:
    """`batch` is the id of a trial, or other scores."""

    def __init__(self, holdout: Holdout, batch: str | Scores) -> None:
        self.calibration, self.scores = holdout.calibration, holdout.test
        if isinstance(batch, Scores):
            if holdout.scaling is None:
                self.calibration = holdout.scores
            try:
                matching_columns(holdout.scores.classes, batch.classes, need_names=False)
            except InputError as error:
                raise InputError(f"That batch was not scored by the same model. {error}") from error
            self.scores = after_steps_of(self.calibration, batch)
        elif batch == "hardest":
            at_site = np.isin(np.asarray(self.scores.labels), hardest_classes(holdout.scores))
            at_site |= np.random.default_rng(0).random(len(at_site)) < _ELSEWHERE
            self.scores = self.scores.take(at_site) if at_site.any() else self.scores

    @cached_property
    def shift(self) -> Shift:
        return check_shift(self.calibration.labelled_part, self.scores)

    @cached_property
    def why_not_adapt(self) -> str | None:
        return why_not_adapt(self.calibration, self.scores)

    @cached_property
    def adapter(self) -> Adapter:
        return Adapter(self.calibration, self.scores)

    @cached_property
    def counts(self) -> list[Count]:
        return count_classes(self.calibration, self.scores)

    def sets(self, rule: Rule, *, adapted: bool, keep_top: bool) -> Sets:
        sets = (
            self.adapter.sets(rule) if adapted else rule.fit(self.calibration).predict(self.scores)
        )
        return sets.keep_top() if keep_top else sets
