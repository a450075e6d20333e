"""JSON as a table: records, maps from a key to a name, and COCO's and FiftyOne's labels."""

import json
from collections.abc import Sequence
from typing import Any, Literal

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.tables.embeddings import EMBEDDING_KEYS, spread
from shortlist.data.tables.table import Table

About = Literal["samples", "classes"]
"""Which table to take from a file that has both."""

_Records = Sequence[dict[str, Any]]
_NAME_KEYS = ("scientificName", "name", "species")


def parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not valid JSON: {error}. Save it again as it came.") from error


def table_from_json(data: bytes, suffix: str, about: About, within: limits.ScoreLimits) -> Table:
    lines = suffix == ".jsonl"
    document = (
        [parsed(line) for line in data.splitlines() if line.strip()] if lines else parsed(data)
    )
    try:
        records = _records(document, about)
        headers = list(dict.fromkeys(key for record in records for key in record))
        limits.check(len(headers) * len(records), within.table_cells, "cells", limits.SMALLER_TABLE)
        columns = {key: [record.get(key) for record in records] for key in headers}
    except (LookupError, TypeError, AttributeError):
        columns = {}
    for key in [key for key in columns if str(key).lower() in EMBEDDING_KEYS]:
        lengths = (len(cell) for cell in columns[key] if isinstance(cell, list))
        n_cells = max(lengths, default=0) * len(columns[key])
        limits.check(n_cells, within.table_cells, "cells", limits.SMALLER_TABLE)
        columns |= spread(columns[key])
    flat = {
        key: cells
        for key, cells in columns.items()
        if not any(isinstance(cell, list | dict) for cell in cells)
    }
    if not flat:
        raise InputError(
            "This JSON is not a list of names or records, a map to names, or COCO’s or FiftyOne’s "
            "labels. Save it as a CSV table."
        )
    return Table.of(flat)


def _records(document: Any, about: About) -> _Records:
    if isinstance(document, list):
        return [item if isinstance(item, dict) else {"label": item} for item in document]
    if isinstance(document.get("categories"), list):
        return document["categories"] if about == "classes" else _coco_labels(document)
    if isinstance(document.get("labels"), dict):
        return _records(document["classes"], about) if about == "classes" else _fiftyone(document)
    document = document.get("id2label", document)  # A Hugging Face model's configuration.
    if about == "classes" and all(isinstance(value, int) for value in document.values()):
        return [{"id": number, "label": name} for name, number in document.items()]
    return [{"id": key} | _entry(value, about) for key, value in document.items()]


def _entry(value: Any, about: About) -> dict[str, Any]:
    if isinstance(value, list) and about == "classes":  # ImageNet's: a WordNet id, then a name.
        return {"label": value[-1]}
    return value if isinstance(value, dict) else {"label": value}


def _coco_labels(document: dict[str, Any]) -> _Records:
    """Kaggle's Herbarium files write `image_id` and `category_id` where COCO has `id`."""
    files = {
        image.get("id", image.get("image_id")): image["file_name"] for image in document["images"]
    }
    names = {
        category.get("id", category.get("category_id")): next(
            filter(None, map(category.get, _NAME_KEYS)), None
        )
        for category in document["categories"]
    }
    return [
        {
            "file": files[note["image_id"]],
            "image id": note["image_id"],
            "label": names[note["category_id"]],
        }
        for note in document["annotations"]
    ]


def _fiftyone(document: dict[str, Any]) -> _Records:
    classes = dict(enumerate(document.get("classes") or ()))
    labels = {
        sample: label["label"] if isinstance(label, dict) else label
        for sample, label in document["labels"].items()
    }
    return [{"id": sample, "label": classes.get(label, label)} for sample, label in labels.items()]
