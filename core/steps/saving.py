"""The versioned JSON that fitted rules and rejections share. docs/formats.md describes it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, TypedDict

import msgspec

from shortlist.core.errors import InputError
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.scores import Step
from shortlist.core.steps.pooling import Pooling
from shortlist.core.steps.regrouping import Regrouping
from shortlist.core.steps.scaling import Scaling
from shortlist.core.stored_formats import damage_as, read_versioned

FORMAT_VERSION = 2
Document = dict[str, Any]


def dumps(
    classes: tuple[str, ...] | None,
    steps: tuple[Step, ...],
    *,
    from_lists: bool,
    **document: object,
) -> str:
    common: Document = {"classes": classes, "steps": list(map(_step_document, steps))}
    common |= {"from_lists": True} if from_lists else {}
    # An earlier release would pass over the cuts by value, but can read any other rule.
    version = FORMAT_VERSION if "cut_by" in document else 1
    return json.dumps({"format": version} | document | common, allow_nan=False)


@contextmanager
def loading(text: str | bytes) -> Iterator[Document]:
    """The document, with its classes and steps rebuilt. A fault in the block counts as damage."""
    with damage_as(InputError("This is not a saved rule, or it is damaged. Save the rule again.")):
        document = read_versioned(text, "This rule", FORMAT_VERSION)
        steps, from_lists = tuple(map(_step, document["steps"])), bool(document.get("from_lists"))
        classes = msgspec.convert(document["classes"], tuple[str, ...] | None)
        yield document | {"classes": classes, "steps": steps, "from_lists": from_lists}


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


class _SavedScaling(TypedDict):
    temperature: float
    weights: tuple[float, ...]
    bias: tuple[float, ...]
    classes: tuple[str, ...] | None
    notes: tuple[str, ...]


def _step(document: Document) -> Step:
    if document["step"] == "pooling":
        return Pooling()
    if document["step"] == "regrouping":
        return msgspec.convert(document, Regrouping)
    if document["step"] != "scaling":
        raise InputError(f"This rule has the step “{document['step']}”. Upgrade Shortlist.")
    seen = FittedRows.from_document(document) if document["on"] else None
    return Scaling(**msgspec.convert(document, _SavedScaling), seen=seen)
