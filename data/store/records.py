"""The small JSON file that describes each item in the workspace."""

import json
from pathlib import Path
from typing import Any, Literal

from shortlist.core import InputError
from shortlist.data.store.atomic import atomic_file

Kind = Literal["dataset", "model", "rule", "checklist", "taxonomy", "survey"]

FORMAT_VERSION = 1
_FIELDS: dict[Kind, dict[str, tuple[type, ...]]] = {
    "dataset": {"provenance": (str,), "model": (str, type(None))},
    "model": {"model": (str,), "calibration": (str, type(None))},
    "rule": {"provenance": (str,)},
    "checklist": {"names": (list,)},
    "taxonomy": {},
    "survey": {"model": (str,), "checklist": (str,), "recorder": (str,), "blurred": (list,)},
}


class DamagedRecordError(InputError):
    """Unlike one in a newer format, it may be written over."""


def write_record(folder: Path, kind: Kind, fields: dict[str, Any]) -> None:
    record = {"format": FORMAT_VERSION, "shared": False} | fields
    with atomic_file(folder / f"{kind}.json") as file:
        file.write(json.dumps(record, indent=2).encode())


def read_record(folder: Path, kind: Kind) -> dict[str, Any]:
    path = folder / f"{kind}.json"
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        if record["format"] <= FORMAT_VERSION:
            types = {"name": (str,), "shared": (bool,), **_FIELDS[kind]}
            if not all(isinstance(record[key], allowed) for key, allowed in types.items()):
                raise TypeError("a field has the wrong type")
            return record
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise DamagedRecordError(
            f"{path} is damaged. Add the {kind} again to repair it, or delete it."
        ) from error
    raise InputError(
        f"{path} is in format {record['format']}, and this version of Shortlist reads up to "
        f"format {FORMAT_VERSION}. Upgrade Shortlist; the file was left as it is."
    )
