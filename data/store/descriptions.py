"""The small JSON file that describes each item in the workspace."""

import json
from pathlib import Path
from typing import Any, Literal, TypedDict

from shortlist.core import InputError
from shortlist.core.stored_formats import damage_as, read_versioned
from shortlist.data.store.atomic import atomic_file

Kind = Literal["dataset", "model", "rule", "checklist", "taxonomy"]

FORMAT_VERSION = 1


class _Item(TypedDict):
    name: str
    shared: bool


class _Rule(_Item):
    provenance: str


class _Dataset(_Item):
    provenance: str
    model: str | None


class _Model(_Item):
    model: str
    calibration: str | None


class _Checklist(_Item):
    names: list[str]


_SHAPES = {"dataset": _Dataset, "model": _Model, "rule": _Rule, "checklist": _Checklist}


class DamagedRecordError(InputError):
    """A description cannot be read. Unlike one in a newer format, it may be written over."""


def write_record(folder: Path, kind: Kind, fields: dict[str, Any]) -> None:
    record = {"format": FORMAT_VERSION, "shared": False} | fields
    with atomic_file(folder / f"{kind}.json") as file:
        file.write(json.dumps(record, indent=2).encode())


def read_record(folder: Path, kind: Kind) -> dict[str, Any]:
    path = folder / f"{kind}.json"
    damaged = f"{path} is damaged. Add the {kind} again to repair it, or delete it."
    with damage_as(DamagedRecordError(damaged)):
        shape = _SHAPES.get(kind, _Item)
        record: dict[str, Any] = read_versioned(path.read_bytes(), path, FORMAT_VERSION, shape)
    return record
