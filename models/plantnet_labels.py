"""The names of Pl@ntNet's models, whose `label_names` are only the numbers of its species."""

import json
from collections.abc import Sequence
from pathlib import Path

from shortlist.core import InputError

LABELS = "labels.json"


def read_labels(folder: Path) -> list[dict[str, str]]:
    """A row for each class, with its `species`, `genus` and `family`."""
    try:
        rows = json.loads((folder / LABELS).read_bytes())
        return [
            {key: str(cell or "") for key, cell in row.items()} | {"species": row["species"]}
            for row in rows
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"its {LABELS} does not give a species for each class") from error


def species_for(numbers: Sequence[str], folder: Path) -> list[str]:
    """By number where the rows have one, and otherwise in their order."""
    rows = read_labels(folder)
    by_number = {row.get("species_id"): row["species"] for row in rows}
    if by_number.keys() >= {*numbers}:
        return [by_number[number] for number in numbers]
    if len(rows) != len(numbers) or None not in by_number:
        raise InputError(f"its {LABELS} is for other classes")
    return [row["species"] for row in rows]
