"""What every rule has in common, before and after fitting."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any, ClassVar, Literal

from shortlist.core.errors import InputError
from shortlist.core.exact import count_to_cover
from shortlist.core.names import matching_columns
from shortlist.core.parameters import PARAMETERS, Parameter
from shortlist.core.rules.cut import Cut
from shortlist.core.scaling import scaled_to_fit_on
from shortlist.core.scores import Scores, Step
from shortlist.core.seen import Seen
from shortlist.core.sets import Sets

Needs = Literal["nothing", "scores", "labels"]
Family = Literal["fixed size", "adaptive size", "error", "guarantee", "utility", "taxonomy"]

_NO_CUT = Cut(0.0)


@dataclass(frozen=True)
class Rule(ABC):
    """A way to choose sets. Its fields are named in `PARAMETERS`, which checks them."""

    name: ClassVar[str]
    title: ClassVar[str]
    goal: ClassVar[str]
    """What the rule minimises, in one plain line."""
    needs: ClassVar[Needs] = "nothing"
    family: ClassVar[Family]
    taxonomic: ClassVar[bool] = False
    """Whether it also takes a `taxonomy`, which is no parameter."""
    own_parameters: ClassVar[tuple[Parameter, ...]] = ()
    """Parameters that this rule words or starts differently from the others."""

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            object.__setattr__(self, name, PARAMETERS[name].checked(value))

    @classmethod
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls) if not field.kw_only)

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        known = next((own for own in cls.own_parameters if own.name == name), PARAMETERS[name])
        default = next(field.default for field in fields(cls) if field.name == name)
        return known if default is MISSING else replace(known, start=default)

    @property
    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    def fit(
        self, scores: Scores | None = None, *, scaling: str | None = None, seed: int = 0
    ) -> FittedRule:
        """Learn what the rule needs from these scores, and remember their classes and scaling.

        `scaling` names one to fit first. A rule that needs labels then splits the rows between
        the two. `seed` keys that split and every random draw.
        """
        if scores is None:
            if self.needs == "nothing" and scaling is None:
                return FittedRule(self)
            raise InputError(f"The {self.name} rule has something to learn. Give it scores.")
        if self.needs == "labels" and scores.labels is None:
            raise InputError(
                f"The {self.name} rule needs labels, and the scores it is fitted on have none. "
                "Add labels, or use pointwise-error, which needs none."
            )
        seen = None if self.needs == "nothing" else scores.seen
        if self.family == "guarantee" and scores.scaled_on_itself:
            raise InputError(
                "These rows also fitted the scaling, which voids the guarantee. Fit the two on "
                "separate rows, as fit(scores, scaling=...) does."
            )
        if scaling is not None:
            scores = scaled_to_fit_on(scores, scaling, apart=self.needs == "labels", seed=seed)
        cut = self._learn(scores, seed)
        if self.needs == "labels" and scores.cut_short:
            cut = replace(cut, notes=(*cut.notes, *self._beyond_the_lists(scores)))
        return FittedRule(self, cut, scores.classes, scores.steps, seen)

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


@dataclass(frozen=True)
class FittedRule:
    """A rule with what it learnt. Immutable, and equal to itself after a trip through JSON."""

    rule: Rule
    _cut: Cut = _NO_CUT
    classes: tuple[str, ...] | None = None
    steps: tuple[Step, ...] = ()
    """The scaling, checklist or the like that `predict` applies to scores that lack it."""
    _seen: Seen | None = None

    @property
    def threshold(self) -> float | None:
        """The learnt cut, which may be infinite; None if the rule has none, or one per class."""
        return None if self.rule.needs == "nothing" or self._cut.by_class else self._cut.threshold

    @property
    def classes_without_guarantee(self) -> tuple[str, ...]:
        """Under the class-wise rule, those with too few samples for a threshold of their own."""
        return self._cut.unguaranteed

    @property
    def _fits(self) -> list[Seen]:
        """The rows behind the cut, and those behind each step."""
        return [seen for seen in (self._seen, *(step.seen for step in self.steps)) if seen]

    def predict(self, scores: Scores) -> Sets:
        """Classes are matched by name, in any order. Other classes are refused."""
        cut = self._cut
        if self.steps or self.rule.needs != "nothing":
            scores = scores.through(self.steps)
        order = matching_columns(self.classes, scores.classes, need_names=bool(cut.by_class))
        if cut.by_class:
            cut = replace(cut, by_class=tuple(cut.by_class[column] for column in order))
        sets = self.rule._sets(scores, cut)
        return sets.annotated(
            in_sample=scores.is_in_sample(self._seen),
            notes=[
                *(note for step in scores.steps for note in step.notes),
                *cut.notes,
                *sets.notes,
            ],
        )

    def to_json(self) -> str:
        from shortlist.core.rules import saving  # It imports every rule, and so this module.

        return saving.to_json(self)

    @staticmethod
    def from_json(text: str | bytes) -> FittedRule:
        from shortlist.core.rules import saving

        return saving.from_json(text)
