"""What every rule has in common, before and after fitting."""

from __future__ import annotations

import json
import math
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, fields
from typing import ClassVar, Literal

from shortlist.core.errors import InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.cut import Cut
from shortlist.core.scores import Scores, Seen
from shortlist.core.sets import Sets

Needs = Literal["nothing", "scores", "labels"]
Family = Literal["fixed size", "adaptive size", "error"]

FORMAT_VERSION = 1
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

    def __post_init__(self) -> None:
        for name, value in self.parameters.items():
            object.__setattr__(self, name, PARAMETERS[name].checked(value))

    @classmethod
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls))

    @property
    def parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    def fit(self, scores: Scores | None = None) -> FittedRule:
        """Learn the rule's threshold from these scores. A rule that needs nothing ignores them."""
        if self.needs == "nothing":
            return FittedRule(self)
        if scores is None:
            raise InputError(f"The {self.name} rule learns a threshold. Give it scores to fit on.")
        if self.needs == "labels" and scores.labels is None:
            raise InputError(
                f"The {self.name} rule needs labels, and the scores it is fitted on have none. "
                "Add labels, or use pointwise-error, which needs none."
            )
        return FittedRule(self, self._learn(scores), scores.classes, scores.seen)

    def _learn(self, scores: Scores) -> Cut:
        raise NotImplementedError("A rule that needs data says here what it learns from it.")

    @abstractmethod
    def _sets(self, scores: Scores, cut: Cut) -> Sets: ...


@dataclass(frozen=True)
class FittedRule:
    """A rule with what it learnt. Immutable, and equal to itself after a trip through JSON."""

    rule: Rule
    _cut: Cut = _NO_CUT
    _classes: tuple[str, ...] | None = None
    _seen: Seen | None = None

    @property
    def threshold(self) -> float | None:
        """The learnt λ, which may be infinite; None for a rule that learns nothing."""
        return None if self._seen is None else self._cut.threshold

    def predict(self, scores: Scores) -> Sets:
        self._check_classes(scores.classes)
        sets = self.rule._sets(scores, self._cut)
        in_sample = self._seen is not None and self._seen.overlaps(scores.seen)
        return sets.annotated(in_sample=in_sample, notes=sets.notes)

    def _check_classes(self, classes: tuple[str, ...]) -> None:
        if self._classes is None or self._classes == classes:
            return
        remedy = "Fit it on scores from the same model."
        if len(self._classes) != len(classes):
            raise InputError(
                f"The rule was fitted on {len(self._classes)} classes, and these scores have "
                f"{len(classes)}. {remedy}"
            )
        unnamed = tuple(map(str, range(len(classes))))
        strangers = set(classes) - set(self._classes)
        if strangers and unnamed not in (classes, self._classes):
            raise InputError(
                f"These scores have the class “{min(strangers)}”, which the rule was not fitted "
                f"on. {remedy}"
            )

    def to_json(self) -> str:
        learnt = None
        if self._seen is not None:
            learnt = asdict(self._cut) | {"classes": self._classes, "on": self._seen.fingerprint}
            if math.isinf(self._cut.threshold):
                learnt["threshold"] = None  # JSON has no infinity.
        document = {
            "format": FORMAT_VERSION,
            "rule": self.rule.name,
            "parameters": self.rule.parameters,
            "learnt": learnt,
        }
        return json.dumps(document, allow_nan=False)

    @staticmethod
    def from_json(text: str) -> FittedRule:
        from shortlist.core.rules.registry import make_rule  # The registry imports this module.

        try:
            document = json.loads(text)
            if document["format"] != FORMAT_VERSION:
                raise InputError(
                    f"This rule is saved in format {document['format']}, and this version of "
                    f"Shortlist reads format {FORMAT_VERSION}. Upgrade Shortlist."
                )
            rule = make_rule(document["rule"], **document["parameters"])
            if rule.needs == "nothing":
                return FittedRule(rule)
            learnt = document["learnt"]
            cut = Cut(
                math.inf if learnt["threshold"] is None else float(learnt["threshold"]),
                None if learnt["tie_rank"] is None else int(learnt["tie_rank"]),
                float(learnt["tie_draw"]),
            )
            return FittedRule(rule, cut, tuple(learnt["classes"]), Seen(learnt["on"]))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"This is not a saved rule ({error!r}). Give the text that to_json wrote."
            ) from error
