"""A cut from labelled scores or a saved rule, on another batch that is real or made up."""

from functools import cached_property

import numpy as np

from shortlist.core import (
    LAC,
    Count,
    FittedRule,
    InputError,
    Rule,
    Scores,
    Shift,
    check_shift,
    count_classes,
    evaluate,
)
from shortlist.core.field.adaptation import Adapter, why_not_adapt
from shortlist.core.field.shift import after_steps_of, columns_in
from shortlist.core.numerics.arrays import Ints
from shortlist.core.steps.scaling import Scaling
from shortlist.core.studies.compare import dial_of
from shortlist.core.studies.holdout import Holdout, Outcome, rows_behind
from shortlist.workflows.studies.promises import promises_an_error

TRIALS = {
    "hardest": "A trial: mostly the hardest classes",
    "half": "A trial: a random half of this dataset",
}
_NO_SOURCE = (
    "Adapting and counting need the labelled scores that the saved rule was fitted on. Load them "
    "on the Data and models page."
)
_ELSEWHERE = 0.05
"""The share of the other classes' samples that the trial site also holds."""


def hardest_classes(scores: Scores) -> Ints:
    """The tenth of the labelled classes whose best name is most often wrong."""
    labels, counts = np.asarray(scores.labels)[scores.labelled], scores.label_counts
    wrong = np.bincount(labels, scores.best[scores.labelled] != labels, scores.n_classes)
    errors = np.where(counts > 0, wrong / np.maximum(counts, 1), -1)
    return np.argsort(-errors, kind="stable")[: max(1, np.count_nonzero(counts) // 10)]


def was_fitted_on(saved: FittedRule, scores: Scores) -> bool:
    return bool(saved._seen and scores.labels is not None and saved._seen.is_among(scores.seen))


def _calibration_of(saved: FittedRule, source: Scores) -> Scores:
    """The rows of `source` that set the cut, as the rule saw them."""
    scores = saved._prepared(source)
    cut, scaled = (
        rows_behind(fits, source) for fits in ([saved._seen], (step.seen for step in saved.steps))
    )
    if cut is None or scaled is None:  # Too many rows are alike to tell.
        methods = [step.method for step in saved.steps if isinstance(step, Scaling)]
        half = Holdout(source, *methods[:1]).calibration
        return saved._prepared(half.original) if was_fitted_on(saved, half) else scores
    return scores.take(cut & ~scaled) if (cut & ~scaled).any() else scores


def adaptable_form(rule: Rule) -> LAC | None:
    """The one rule that can be adapted, with this one's share of misses, if it has such a share."""
    return LAC(rule.parameters[dial_of(rule)]) if promises_an_error(rule) else None


def why_rule_cannot_adapt(rule: Rule) -> str | None:
    """Adapting sets one cut, which would take each value's own promise away."""
    return f"A cut for each {rule.cut_by} cannot be adapted too." if rule.cut_by else None


class NewBatch:
    """`batch` is the id of a trial, or other scores.

    With a `saved` rule, the cut is that rule's, and the calibration is found in its `source`.
    """

    def __init__(
        self,
        holdout: Holdout,
        batch: str | Scores,
        saved: FittedRule | None = None,
        source: Scores | None = None,
    ) -> None:
        calibration, scores = holdout.calibration, holdout.test
        if isinstance(batch, Scores):
            calibration, scores = calibration if holdout.scaling else holdout.scores, batch
        elif batch == "hardest":
            at_site = np.isin(np.asarray(scores.labels), hardest_classes(holdout.scores))
            at_site |= np.random.default_rng(0).random(len(at_site)) < _ELSEWHERE
            scores = scores.take(at_site) if at_site.any() else scores
        self.holdout, self.saved, self.source, self.as_given = holdout, saved, source, scores
        self._calibration: Scores | None = calibration
        try:
            if saved is None:
                columns_in(calibration, scores)
                self.scores = after_steps_of(calibration, scores)
            else:
                self.scores = saved._prepared(scores)
                saved._columns_of(self.scores)
                self._calibration = source and _calibration_of(saved, source)
        except InputError as error:
            raise InputError(
                f"That batch was not scored by the same model, or not in the same way. {error}"
            ) from error

    @property
    def calibration(self) -> Scores:
        if self._calibration is None:
            raise InputError(_NO_SOURCE)
        return self._calibration

    @cached_property
    def shift(self) -> Shift | None:
        if self.saved is not None:
            return self.saved.check_shift(self.scores)
        return check_shift(self.calibration.labelled_part, self.scores)

    @cached_property
    def why_not_adapt(self) -> str | None:
        if self.saved and (reason := why_rule_cannot_adapt(self.saved.rule)):
            return reason
        if self.saved and not adaptable_form(self.saved.rule):
            return "The saved rule promises no share of misses, so there is none to adapt."
        if self._calibration is None:
            return _NO_SOURCE
        if self._calibration.scaled_on_itself:
            return "The saved rule’s scaling left no other samples to adapt with. Save it afresh."
        return why_not_adapt(self._calibration, self.scores)

    @cached_property
    def adapter(self) -> Adapter:
        return Adapter(self.calibration, self.scores)

    @cached_property
    def counts(self) -> list[Count]:
        return count_classes(self.calibration, self.scores)

    def outcome(self, rule: Rule, *, adapted: bool, keep_top: bool) -> Outcome:
        if self.saved is not None and not adapted:
            return Holdout(self.as_given).apply_saved(self.saved, keep_top=keep_top)
        fitted = rule.fit(self.calibration)
        sets = self.adapter.sets(rule) if adapted else fitted.predict(self.scores)
        sets = sets.keep_top() if keep_top else sets
        return Outcome(fitted, sets, evaluate(sets), shift=self.shift)
