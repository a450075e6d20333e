"""The reject option: answer with the top class, or refuse (Lorieul 2020, chapter 3)."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.field.shift import Shift, saved_tally, shift_from, tally
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.exact import TOLERANCE, floor_count
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rejection.criteria import criterion_named, doubts
from shortlist.core.rejection.curve import reject_curve
from shortlist.core.rejection.promise import tested_cut, why_no_cut
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.known_classes import columns_among
from shortlist.core.scores.scores import Scores, ScoresLike, Step, as_scores
from shortlist.core.steps import saving
from shortlist.core.steps.regrouping import input_classes
from shortlist.core.steps.scaling import check_scaled_apart, scaled_to_fit_on


@dataclass(frozen=True, kw_only=True, repr=False)
class Reject:
    """Answer with the best class, or refuse to answer when the doubt is too high.

    Give one of `cost`, `rate` and `selective_error`.

    Args:
        cost: What a refusal costs, where a wrong answer costs 1. At 0.2, a best name under 80% is
            refused.
        rate: The most samples to refuse, as a share.
        criterion: How doubt is measured: a name from `CRITERIA`.
        selective_error: A promise: the most that may be wrong, as a share of the answers given.
            It is fitted on labels. With too few, nothing is answered, and `FittedReject.notes`
            says how many would do.
        confidence: How sure it must be that this promise holds. By default, 0.9.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.8, 0.2], [0.6, 0.4]])
        >>> Reject(cost=0.2).fit().predict(scores)
        array([False, False,  True])
        >>> Reject(rate=0.7).fit(scores).predict(scores)
        array([False,  True,  True])
        >>> probs, labels = [[0.9, 0.1]] * 200 + [[0.6, 0.4]] * 50, [0] * 225 + [1] * 25
        >>> Reject(selective_error=0.02).fit(probs, labels).predict(scores)
        array([False,  True,  True])
    """

    cost: float | None = None
    rate: float | None = None
    criterion: str = "confidence"
    selective_error: float | None = None
    confidence: float | None = None

    def __post_init__(self) -> None:
        if [self.cost, self.rate, self.selective_error].count(None) != 2:
            raise InputError(
                "Give either a rejection cost, a rejection rate or a selective error, and only one."
            )
        if self.selective_error is None and self.confidence is not None:
            raise InputError("A confidence goes with a selective error only. Leave it out.")
        if self.selective_error is not None and self.confidence is None:
            object.__setattr__(self, "confidence", PARAMETERS["confidence"].start)
        for name, value in self._settings.items():
            if name != "criterion" and value is not None:
                object.__setattr__(self, name, PARAMETERS[name].checked(value))
        criterion_named(self.criterion)

    def __repr__(self) -> str:
        return f"Reject({', '.join(f'{name}={value!r}' for name, value in self._settings.items())})"

    @property
    def _settings(self) -> dict[str, Any]:
        """A promise's two settings are left out of the other ways to reject."""
        unused = ("selective_error", "confidence") * (self.selective_error is None)
        return {name: value for name, value in asdict(self).items() if name not in unused}

    @property
    def needs_labels(self) -> bool:
        """A promise does, and so does a cost if the doubt is no probability."""
        if self.selective_error is not None:
            return True
        return self.cost is not None and not criterion_named(self.criterion).is_chance_of_error

    def fit(
        self,
        scores: ScoresLike | None = None,
        labels: Iterable[Any] | None = None,
        *,
        scaling: str | None = None,
    ) -> FittedReject:
        """Set the level of doubt above which samples are refused.

        Args:
            scores: The scores, or an array or table of probabilities. At a cost, the confidence
                criterion can do without.
            labels: A class name or column number for each sample, if the scores have no labels of
                their own.
            scaling: "temperature", "vector" or "matrix", to correct the probabilities first. A
                promise then gets half of the samples, and the scaling the other half.

        Returns:
            The fitted rejection.
        """
        if scores is None:
            if self.cost is None or self.needs_labels or scaling is not None:
                raise InputError("This way to reject has something to learn. Give it scores.")
            return FittedReject(self, self.cost + TOLERANCE)
        scores = as_scores(scores, labels)
        notes: tuple[str, ...] = ()
        if scaling is not None:
            scores = scaled_to_fit_on(scores, scaling, apart=self.selective_error is not None)
        if self.selective_error is not None and self.confidence is not None:
            cut, notes = _promised_cut(
                scores, self.criterion, self.selective_error, self.confidence
            )
        elif self.rate is not None:
            kept = len(scores) - floor_count(len(scores), self.rate)
            cut = float(np.sort(doubts(scores, self.criterion))[kept - 1]) if kept else -math.inf
        else:
            cut = float(cuts_at_costs(scores, self.criterion, np.array([self.cost]))[0])
        fitted = FittedReject(self, cut, scores.classes, scores.steps, _from_lists=scores.cut_short)
        if self.rate is None and not self.needs_labels:
            return fitted
        best_names = tally(scores, labelled_only=self.needs_labels)
        return replace(fitted, _seen=scores.seen, notes=notes, _best_names=best_names)


def _promised_cut(
    calibration: Scores, criterion: str, error: float, confidence: float
) -> tuple[float, tuple[str, ...]]:
    if calibration.labels is None:
        raise InputError(
            "A promise on the answers is set on labels, and there are none. Add labels, or reject "
            "at a cost or a rate."
        )
    check_scaled_apart(calibration)
    rows = np.flatnonzero(calibration.labelled)
    rows = rows[calibration.take(rows).independent]
    trial = (
        doubts(calibration, criterion)[rows],
        calibration.label_rank[rows] > 1,
        error,
        confidence,
    )
    if (cut := tested_cut(*trial)) > -math.inf:
        return cut, ()
    repeats = len(rows) < calibration.labelled.sum()
    return cut, (why_no_cut(*trial) + " A specimen’s photos count as one sample." * bool(repeats),)


def cuts_at_costs(calibration: Scores, criterion: str, costs: Floats) -> Floats:
    if criterion_named(criterion).is_chance_of_error:
        return costs + TOLERANCE
    curve = reject_curve(calibration, criterion)
    if calibration.labels is None:
        raise InputError(
            f"At a cost, the {criterion} criterion learns its cut from labels, and there are "
            "none. Add labels, reject at a rate, or use confidence."
        )
    # The highest doubt that each point still answers. Of equal risks, the first rejects least.
    cuts = np.concatenate([[np.inf], curve.doubt[2:], [-np.inf]])
    risks = (curve.error + cost * curve.rejection_rate for cost in costs)
    return np.array([cuts[np.argmax(risk <= risk.min() + 1e-12)] for risk in risks])


@dataclass(frozen=True, repr=False)
class FittedReject:
    """A rejection with its cut, as `Reject.fit` returns it. It never changes.

    Attributes:
        rule: The `Reject` that was fitted.
        cut: A sample is refused when its doubt is above this. Ties are refused together.
        classes: The classes that it was fitted on, or None.
        steps: The scaling or the like that `predict` applies first.
        notes: If a promise leaves nothing to answer, a sentence that says why.

    Examples:
        >>> fitted = Reject(rate=0.5).fit([[0.9, 0.1], [0.6, 0.4]])
        >>> FittedReject.from_json(fitted.to_json()).predict([[0.95, 0.05], [0.7, 0.3]])
        array([False,  True])
    """

    rule: Reject
    cut: float
    classes: tuple[str, ...] | None = None
    steps: tuple[Step, ...] = ()
    _seen: FittedRows | None = None
    notes: tuple[str, ...] = ()
    _best_names: tuple[int, ...] | None = field(default=None, compare=False)
    _from_lists: bool = False

    def __repr__(self) -> str:
        return f"<Fitted {self.rule!r}, cut {self.cut:.4g}>"

    def predict(self, scores: ScoresLike) -> Bools:
        """True for each sample that is rejected."""
        return doubts(self._prepared(scores), self.rule.criterion) > self.cut

    def check_shift(self, scores: ScoresLike) -> Shift | None:
        """As `FittedRule.check_shift`: whether the mix of classes is unlike the calibration's."""
        if self._best_names is None:
            return None
        scores = self._prepared(scores)
        return shift_from(self._best_names, self._columns_of(scores), scores)

    def to_json(self) -> str:
        """The rejection as text, with its cut, its classes and its steps."""
        # JSON has no infinity, and `float` reads the word.
        learnt: dict[str, Any] = {"cut": self.cut if math.isfinite(self.cut) else str(self.cut)}
        if self._seen:
            learnt |= self._seen.to_document()
            learnt |= {"notes": self.notes, "best_names": self._best_names}
        document = {"rule": "reject", "parameters": self.rule._settings, "learnt": learnt}
        return saving.dumps(self.classes, self.steps, from_lists=self._from_lists, **document)

    @staticmethod
    def from_json(text: str | bytes) -> FittedReject:
        """The rejection that `to_json` wrote."""
        with saving.loading(text) as saved:
            if saved["rule"] != "reject":
                raise InputError("This is a saved set rule. Open it with FittedRule.from_json.")
            learnt = saved["learnt"]
            if math.isnan(cut := float(learnt["cut"])):
                raise ValueError("its cut is no number")
            seen = FittedRows.from_document(learnt) if "on" in learnt else None
            rule, classes = Reject(**saved["parameters"]), saved["classes"]
            notes, best_names = (
                tuple(map(str, learnt.get("notes", ()))),
                saved_tally(learnt, classes),
            )
            steps, from_lists = saved["steps"], saved["from_lists"]
            return FittedReject(rule, cut, classes, steps, seen, notes, best_names, from_lists)

    def _prepared(self, scores: ScoresLike, labels: Iterable[Any] | None = None) -> Scores:
        scores = as_scores(scores, classes=input_classes(self.steps, self.classes))
        scores = as_scores(scores, labels)
        scores = scores.through(self.steps) if self.steps or self._seen else scores
        self._columns_of(scores)
        return scores

    def _columns_of(self, scores: Scores) -> Ints:
        return columns_among(self.classes, scores, need_names=False, from_lists=self._from_lists)
