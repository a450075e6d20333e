"""The versioned JSON that fitted rules and rejections share. docs/formats.md describes it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from shortlist.core.errors import InputError
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.scores import Step
from shortlist.core.steps.pooling import Pooling
from shortlist.core.steps.regrouping import Regrouping
from shortlist.core.steps.scaling import Scaling

FORMAT_VERSION = 1
Document = dict[str, Any]


def dumps(classes: tuple[str, ...] | None, steps: tuple[Step, ...], **document: object) -> str:
    common = {"classes": classes, "steps": list(map(_step_document, steps))}
    return json.dumps({"format": FORMAT_VERSION} | document | common, allow_nan=False)


@contextmanager
def loading(text: str | bytes) -> Iterator[Document]:
    """The document, with its classes and steps rebuilt. A fault in the block counts as damage."""
    try:
        document = json.loads(text)
        if document["format"] > FORMAT_VERSION:
            raise InputError(
                f"This rule is saved in format {document['format']}, and this version of "
                f"Shortlist reads format {FORMAT_VERSION}. Upgrade Shortlist."
            )
        steps = tuple(map(_step, document["steps"]))
        yield document | {"classes": _names(document["classes"]), "steps": steps}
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
        FittedRows.from_document(document) if document["on"] else None,
        tuple(map(str, document["notes"])),
    )


def _names(names: list[object] | None) -> tuple[str, ...] | None:
    return None if names is None else tuple(map(str, names))
