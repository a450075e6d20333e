"""A fitted rule as versioned JSON. docs/formats.md describes it."""

import json
import math
from dataclasses import asdict
from typing import Any

from shortlist.core.errors import InputError
from shortlist.core.pooling import Pooling
from shortlist.core.regrouping import Regrouping
from shortlist.core.rules.base import FittedRule
from shortlist.core.rules.cut import Cut
from shortlist.core.rules.hierarchical import TaxonomicRule
from shortlist.core.rules.registry import make_rule
from shortlist.core.scaling import Scaling
from shortlist.core.scores import Step
from shortlist.core.seen import Seen
from shortlist.core.taxonomy.taxonomy import Taxonomy

FORMAT_VERSION = 1


def to_json(fitted: FittedRule) -> str:
    if any(map(callable, fitted.rule.parameters.values())):
        raise InputError("A function cannot be saved as JSON. Use one of the named utilities.")
    learnt = None
    if fitted._seen is not None:
        learnt = asdict(fitted._cut) | fitted._seen.to_document()
        if math.isinf(fitted._cut.threshold):
            learnt["threshold"] = None  # JSON has no infinity.
    document = {
        "format": FORMAT_VERSION,
        "rule": fitted.rule.name,
        "parameters": fitted.rule.parameters,
        "classes": fitted.classes,
        "steps": [_step_document(step) for step in fitted.steps],
        "learnt": learnt,
    }
    if isinstance(fitted.rule, TaxonomicRule) and fitted.rule.taxonomy is not None:
        document["taxonomy"] = fitted.rule.taxonomy.to_document()
    return json.dumps(document, allow_nan=False)


def from_json(text: str | bytes) -> FittedRule:
    try:
        document = json.loads(text)
        if document["format"] > FORMAT_VERSION:
            raise InputError(
                f"This rule is saved in format {document['format']}, and this version of "
                f"Shortlist reads format {FORMAT_VERSION}. Upgrade Shortlist."
            )
        taxonomy = Taxonomy.from_document(document["taxonomy"]) if "taxonomy" in document else None
        rule = make_rule(document["rule"], taxonomy=taxonomy, **document["parameters"])
        classes, steps = _names(document["classes"]), tuple(map(_step, document["steps"]))
        if rule.needs == "nothing":
            return FittedRule(rule, classes=classes, steps=steps)
        cut = _cut(document["learnt"])
        if cut.by_class and len(cut.by_class) != len(classes or ()):
            raise ValueError("its thresholds do not match its classes")
        return FittedRule(rule, cut, classes, steps, Seen.from_document(document["learnt"]))
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise InputError(
            f"This is not a saved rule, or it is damaged ({error}). Save the rule again."
        ) from error


def _step_document(step: Step) -> dict[str, Any]:
    if isinstance(step, Pooling):
        return {"step": "pooling"}
    if isinstance(step, Regrouping):
        return {"step": "regrouping", **asdict(step)}
    if not isinstance(step, Scaling):
        raise InputError(f"A {type(step).__name__} step cannot be saved as JSON.")
    return {
        "step": "scaling",
        "temperature": step.temperature,
        "weights": step.weights,
        "bias": step.bias,
        "classes": step.classes,
        **(step.seen.to_document() if step.seen else {"on": None}),
        "notes": step.notes,
    }


def _step(document: dict[str, Any]) -> Step:
    if document["step"] == "pooling":
        return Pooling()
    if document["step"] == "regrouping":
        return Regrouping(
            tuple(map(str, document["classes"])),
            tuple(map(int, document["targets"])),
            tuple(map(str, document["names"])),
        )
    if document["step"] != "scaling":
        raise InputError(f"This rule has the step “{document['step']}”. Upgrade Shortlist.")
    return Scaling(
        float(document["temperature"]),
        tuple(map(float, document["weights"])),
        tuple(map(float, document["bias"])),
        _names(document["classes"]),
        Seen.from_document(document) if document["on"] else None,
        tuple(map(str, document["notes"])),
    )


def _cut(learnt: dict[str, Any]) -> Cut:
    return Cut(
        threshold=math.inf if learnt["threshold"] is None else float(learnt["threshold"]),
        tie_rank=None if learnt["tie_rank"] is None else int(learnt["tie_rank"]),
        tie_draw=float(learnt["tie_draw"]),
        seed=int(learnt["seed"]),
        by_class=tuple(map(float, learnt["by_class"])),
        unguaranteed=tuple(map(str, learnt["unguaranteed"])),
        notes=tuple(map(str, learnt["notes"])),
    )


def _names(names: list[object] | None) -> tuple[str, ...] | None:
    return None if names is None else tuple(map(str, names))
