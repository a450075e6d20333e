"""A folder of Parquet shards that together are one score file. docs/formats.md describes it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from shortlist.core import InputError
from shortlist.core.arrays import Floats, frozen
from shortlist.data import limits
from shortlist.data.atomic import atomic_file
from shortlist.data.draft import Draft

FORMAT_VERSION = 1
MANIFEST = "shortlist_shards.json"


def is_sharded(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def start_or_resume(folder: Path, model_digest: str, classes: Sequence[str]) -> None:
    if is_sharded(folder):
        if _manifest(folder)["model"] != model_digest:
            raise InputError(f"{folder} holds another model’s scores. Choose a new folder.")
    elif folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        raise InputError(f"{folder} already holds other files. Choose a new folder.")
    else:
        with atomic_file(folder / MANIFEST) as file:
            record = {"format": FORMAT_VERSION, "model": model_digest, "classes": list(classes)}
            file.write(json.dumps(record).encode())


def write_shard(folder: Path, columns: Mapping[str, Sequence[str]], logits: Floats) -> None:
    """Logits are n × members × C. The name comes from the ids, so a retry replaces its shard."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    flat = pa.array(np.ascontiguousarray(logits, np.float32).ravel())
    table = pa.table({**columns, "logits": pa.FixedSizeListArray.from_arrays(flat, logits[0].size)})
    name = hashlib.sha256(json.dumps(list(columns["id"])).encode()).hexdigest()[:20]
    with atomic_file(folder / f"part-{name}.parquet") as file:
        pq.write_table(table, file, use_dictionary=False)


def column_in(folder: Path, name: str) -> list[str]:
    return [cell for path in _shards(folder) for cell in _read(path, [name])[name].to_pylist()]


def draft_from_shards(folder: Path, within: limits.ScoreLimits) -> Draft:
    """Rows are in the order of their ids, as one process would have scored them."""
    classes, ids = _manifest(folder)["classes"], column_in(folder, "id")
    if not ids:
        raise InputError("It holds no scores yet. Run the command that made it again.")
    places, logits, done = np.argsort(np.argsort(np.array(ids, object), kind="stable")), None, 0
    for path in _shards(folder):
        column = _read(path, ["logits"])["logits"].combine_chunks()
        own = column.flatten().to_numpy().reshape(len(column), -1, len(classes)).swapaxes(0, 1)
        if logits is None:
            limits.check(
                len(own) * len(ids) * len(classes),
                within.array_entries,
                "entries",
                "Score fewer photos into one folder.",
            )
            logits = np.empty((len(own), len(ids), len(classes)), np.float32)
        logits[:, places[done : done + len(column)]] = own
        done += len(column)

    def in_order(name: str) -> list[str]:
        cells = column_in(folder, name)
        return [cells[at] for at in np.argsort(places)]

    groups, matrix = in_order("group"), frozen(np.asarray(logits))
    return Draft(
        None,
        logits=matrix[0] if len(matrix) == 1 else matrix,
        classes=classes,
        labels=in_order("label"),
        ids=sorted(ids),
        groups=groups if any(groups) else None,
        draw_keys=in_order("digest"),
    )


def _shards(folder: Path) -> list[Path]:
    return sorted(folder.glob("part-*.parquet"))


def _read(path: Path, columns: list[str]) -> Any:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        return pq.read_table(path, columns=columns)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is damaged. Delete it, and score the photos again.") from error


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / MANIFEST).read_bytes())
        if record["format"] <= FORMAT_VERSION:
            return {"model": record["model"], "classes": list(record["classes"])}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / MANIFEST} is damaged. Restore it from a backup.") from error
    raise InputError(f"{folder} is in format {record['format']}. Upgrade Shortlist.")
