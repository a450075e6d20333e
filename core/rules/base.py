"""What every rule has in common, before and after fitting."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import partial
from types import MappingProxyType
from typing import Any, ClassVar, Literal

from shortlist.core.errors import InputError
from shortlist.core.field.shift import Shift, saved_tally, shift_from, tally
from shortlist.core.numerics.arrays import Ints
from shortlist.core.numerics.exact import count_to_cover
from shortlist.core.parameters import PARAMETERS, Parameter
from shortlist.core.rules.cut import Cut, samples_needed
from shortlist.core.rules.value_cuts import ValueCuts
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.known_classes import columns_among
from shortlist.core.scores.scores import Scores, ScoresLike, Step, as_scores
from shortlist.core.sets import Sets
from shortlist.core.steps import saving
from shortlist.core.steps.regrouping import input_classes
from shortlist.core.steps.scaling import check_scaled_apart, scaled_to_fit_on
from shortlist.core.taxonomy.taxonomy import Taxonomy

Needs = Literal["nothing", "scores", "labels"]
Family = Literal["fixed size", "adaptive size", "error", "guarantee", "utility", "taxonomy"]

_NO_CUT = Cut(0.0)
_LEAST_FOR_A_CUT = 20
_BY_NAME: dict[str, type[Rule]] = {}


@dataclass(frozen=True)
class Rule(ABC):
    """A way to choose a set of classes for each sample. Every rule is a subclass of this one.

    A rule holds only its settings. `fit` gives a `FittedRule`, which makes the sets.

    Args:
        cut_by: For any rule that learns a cut, one of the scores' own columns. Each of its values
            then gets its own cut. One that is new, or had too few samples, gets the cut of all.

    Attributes:
        name: What the command line and saved files call it.
        title: What the dashboard calls it.
        goal: What it is best at, in one plain line.
        needs: What it must be fitted on: "nothing", "scores" or "labels".
        family: Its kind, which gives it a colour in charts.

    Examples:
        >>> rule = LAC(mean_error=0.1)
        >>> rule.name, rule.needs, rule.parameters
        ('lac', 'labels', {'mean_error': 0.1})
    """

    name: ClassVar[str]
    title: ClassVar[str]
    goal: ClassVar[str]
    needs: ClassVar[Needs] = "nothing"
    family: ClassVar[Family]
    taxonomic: ClassVar[bool] = False
    """Whether it also takes a `taxonomy`, which is no parameter."""
    own_parameters: ClassVar[tuple[Parameter, ...]] = ()
    """Parameters that this rule words or starts differently from the others."""

    cut_by: str = field(default="", kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if self.cut_by and self.needs == "nothing":
            raise InputError(
                f"The {self.name} rule learns no cut, so it cannot have one for each "
                f"{self.cut_by}. Use one that does, such as lac."
            )
        for name, value in self.parameters.items():
            object.__setattr__(self, name, PARAMETERS[name].checked(value))

    @classmethod
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(each.name for each in fields(cls) if not each.kw_only)

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        known = next(
            (reworded for reworded in cls.own_parameters if reworded.name == name), PARAMETERS[name]
        )
        default = next(each.default for each in fields(cls) if each.name == name)
        return known if default is MISSING else replace(known, start=default)

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    def fit(
        self,
        scores: ScoresLike | None = None,
        labels: Iterable[Any] | None = None,
        *,
        scaling: str | None = None,
        seed: int = 0,
    ) -> FittedRule:
        """Learn what the rule needs, and remember the classes and the scaling.

        Args:
            scores: The scores, or an array or table of probabilities. A rule that learns nothing
                can do without.
            labels: A class name or column number for each sample, if the scores have no labels of
                their own.
            scaling: "temperature", "vector" or "matrix", to correct the probabilities first. A rule
                that needs labels then gets half of the samples, and the scaling the other half.
            seed: Fixes that split and every random draw.

        Returns:
            The fitted rule. This one is left as it is.
        """
        if scores is None:
            if self.needs == "nothing" and scaling is None:
                return FittedRule(self)
            raise InputError(f"The {self.name} rule has something to learn. Give it scores.")
        scores = as_scores(scores, labels)
        if self.needs == "labels" and scores.labels is None:
            raise InputError(
                f"The {self.name} rule needs labels, and the scores it is fitted on have none. "
                "Add labels, or use pointwise-error, which needs none."
            )
        seen = None if self.needs == "nothing" else scores.seen
        if self.family == "guarantee":
            check_scaled_apart(scores)
        if scaling is not None:
            scores = scaled_to_fit_on(scores, scaling, apart=self.needs == "labels", seed=seed)
        cut = self._learn(scores, seed)
        if self.needs == "labels" and scores.cut_short:
            cut = replace(cut, notes=(*cut.notes, *self._beyond_the_lists(scores)))
        best_names = tally(scores, labelled_only=self.needs == "labels") if seen else None
        classes, steps = scores.classes, scores.steps
        by_value = self._learn_by_value(scores, seed) if self.cut_by else None
        return FittedRule(self, cut, classes, steps, seen, best_names, scores.cut_short, by_value)

    def _learn_by_value(self, scores: Scores, seed: int) -> ValueCuts:
        usable = scores.labelled | (self.needs != "labels")
        error = self.parameters.get("mean_error")
        least = max(samples_needed(error), 1) if error else _LEAST_FOR_A_CUT
        return ValueCuts.learnt(
            scores, self.cut_by, usable, int(least), partial(self._learn, seed=seed)
        )

    def _beyond_the_lists(self, scores: Scores) -> list[str]:
        n, listed = int(scores.labelled.sum()), int((scores.label_prob > 0).sum())
        needed = count_to_cover(n + (self.family == "guarantee"), self.parameters["mean_error"])
        if listed >= min(n, needed):
            return []
        return [
            f"The target cannot be reached: for {n - listed:,} of the {n:,} calibration samples, "
            "the right name is not among the candidates. Allow more misses, or get longer lists."
        ]

    def _learn(self, scores: Scores, seed: int) -> Cut:
        return _NO_CUT

    @abstractmethod
    def _sets(self, scores: Scores, cut: Cut) -> Sets: ...


@dataclass(frozen=True, repr=False)
class FittedRule:
    """A rule with what it has learnt, as `Rule.fit` returns it. It never changes.

    Attributes:
        rule: The rule and its settings.
        classes: The classes that it was fitted on, or None if it was fitted without scores.
        steps: The scaling, checklist or pooling that `predict` applies to scores that lack it.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> fitted = LAC(0.5).fit(scores)
        >>> fitted
        <Fitted LAC(mean_error=0.5), threshold 0.4>
        >>> FittedRule.from_json(fitted.to_json()) == fitted
        True
    """

    rule: Rule
    _cut: Cut = _NO_CUT
    classes: tuple[str, ...] | None = None
    steps: tuple[Step, ...] = ()
    _seen: FittedRows | None = None
    _best_names: tuple[int, ...] | None = field(default=None, compare=False)
    _from_lists: bool = False
    _by_value: ValueCuts | None = None

    def __repr__(self) -> str:
        learnt = "" if self.threshold is None else f", threshold {self.threshold:.4g}"
        learnt += f", a cut for each {self.rule.cut_by}" * bool(self.rule.cut_by)
        steps = "".join(f", after {type(step).__name__}" for step in self.steps)
        return f"<Fitted {self.rule!r}{learnt}{steps}>"

    @property
    def threshold(self) -> float | None:
        """The learnt cut, which may be infinite; None if the rule has none, or several."""
        has_one = not (self.rule.needs == "nothing" or self._cut.by_class or self._by_value)
        return self._cut.threshold if has_one else None

    @property
    def classes_without_guarantee(self) -> tuple[str, ...]:
        """Under `Classwise` or `Clustered`, those with too few samples for a threshold to fit."""
        return self._cut.unguaranteed

    @property
    def _fits(self) -> list[FittedRows]:
        """The rows behind the cut, and those behind each step."""
        return [seen for seen in (self._seen, *(step.seen for step in self.steps)) if seen]

    def predict(self, scores: ScoresLike) -> Sets:
        """Choose a set of classes for each sample.

        Args:
            scores: The scores, or an array or table of probabilities. Named classes may come in any
                order, and other classes are refused. The columns of a plain array must be in the
                order that the rule was fitted in. Candidate lists need not name every class.

        Returns:
            The sets.
        """
        cut, scores = self._cut, self._prepared(scores)
        order = self._columns_of(scores)

        def apply(rows: Scores, cut: Cut) -> Sets:
            if cut.by_class:
                levels = (*cut.by_class, 0.0)  # A class that calibration lacked is never ruled out.
                cut = replace(cut, by_class=tuple(levels[column] for column in order))
            return self.rule._sets(rows, cut)

        by_value = self._by_value
        sets = (
            by_value.sets(scores, self.rule.cut_by, cut, apply) if by_value else apply(scores, cut)
        )
        return sets.annotated(
            in_sample=scores.is_in_sample(self._seen),
            notes=[
                *(note for step in scores.steps for note in step.notes),
                *cut.notes,
                *sets.notes,
            ],
        )

    def check_shift(self, scores: ScoresLike) -> Shift | None:
        """Test whether these scores hold another mix of classes than the cut was set on.

        Args:
            scores: The scores, as `predict` takes them.

        Returns:
            The result, or None if the rule learns no cut or was saved without its counts.
        """
        if self._best_names is None:
            return None
        scores = self._prepared(scores)
        return shift_from(self._best_names, self._columns_of(scores), scores)

    def _columns_of(self, scores: Scores) -> Ints:
        by_class = bool(self._cut.by_class)
        return columns_among(self.classes, scores, need_names=by_class, from_lists=self._from_lists)

    def _prepared(self, scores: ScoresLike) -> Scores:
        scores = as_scores(scores, classes=input_classes(self.steps, self.classes))
        return scores.through(self.steps) if self.steps or self.rule.needs != "nothing" else scores

    def to_json(self) -> str:
        """The rule as text, with what it learnt, its classes and its steps."""
        rule, learnt = self.rule, None
        if any(map(callable, rule.parameters.values())):
            raise InputError("A function cannot be saved as JSON. Use one of the named utilities.")
        if self._seen is not None:
            learnt = self._cut.to_document() | self._seen.to_document()
            learnt["best_names"] = self._best_names
        document = {"rule": rule.name, "parameters": rule.parameters, "learnt": learnt}
        if taxonomy := getattr(rule, "taxonomy", None):
            document["taxonomy"] = taxonomy.to_document()
        if self._by_value:
            document["cut_by"] = {"column": rule.cut_by} | self._by_value.to_document()
        return saving.dumps(self.classes, self.steps, from_lists=self._from_lists, **document)

    @staticmethod
    def from_json(text: str | bytes) -> FittedRule:
        """The rule that `to_json` wrote."""
        with saving.loading(text) as saved:
            if saved["rule"] == "reject":
                raise InputError("This is a saved rejection. Open it with FittedReject.from_json.")
            taxonomy = Taxonomy.from_document(saved["taxonomy"]) if "taxonomy" in saved else None
            rule = make_rule(saved["rule"], taxonomy=taxonomy, **saved["parameters"])
            classes, steps, learnt = saved["classes"], saved["steps"], saved["learnt"]
            from_lists = saved["from_lists"]
            if rule.needs == "nothing":
                return FittedRule(rule, classes=classes, steps=steps, _from_lists=from_lists)
            cut = Cut.from_document(learnt)
            by_value = ValueCuts.from_document(saved["cut_by"]) if "cut_by" in saved else None
            rule = replace(rule, cut_by=str(saved["cut_by"]["column"])) if by_value else rule
            cuts = [cut, *dict(by_value.cuts if by_value else ()).values()]
            if any(it.by_class and len(it.by_class) != len(classes or ()) for it in cuts):
                raise ValueError("its thresholds do not match its classes")
            seen, best_names = FittedRows.from_document(learnt), saved_tally(learnt, classes)
            return FittedRule(rule, cut, classes, steps, seen, best_names, from_lists, by_value)


def register(*rules: type[Rule]) -> Mapping[str, type[Rule]]:
    """Let `make_rule` find these by name. This module cannot import them, as they import it."""
    _BY_NAME.update({rule.name: rule for rule in rules})
    return MappingProxyType(_BY_NAME)


def defaults_of(rule: type[Rule]) -> dict[str, Any]:
    """The parameters that a rule can do without, and their values."""
    given = (each for each in fields(rule) if each.default is not MISSING and not each.kw_only)
    return {each.name: each.default for each in given}


def make_rule(name: str, /, *, taxonomy: Taxonomy | None = None, **parameters: object) -> Rule:
    """Build a rule from its name, as a configuration file would give it.

    Args:
        name: A name in `RULES`.
        taxonomy: For the rules that take one. The others ignore it.
        **parameters: The rule's settings.

    Returns:
        The rule.

    Examples:
        >>> make_rule("average-k", mean_size=2)
        AverageK(mean_size=2.0)
    """
    if name not in _BY_NAME:
        raise InputError(f"There is no rule called “{name}”. Choose from {', '.join(_BY_NAME)}.")
    rule = _BY_NAME[name]
    taken = set(rule.parameter_names())
    if not taken - defaults_of(rule).keys() <= parameters.keys() <= taken:
        raise InputError(
            f"The {name} rule takes {' and '.join(rule.parameter_names())}, but was given "
            f"{' and '.join(parameters) or 'nothing'}."
        )
    given: dict[str, Any] = parameters | ({"taxonomy": taxonomy} if rule.taxonomic else {})
    return rule(**given)
