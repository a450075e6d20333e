"""A folder of Parquet shards that together are one score file. docs/formats.md describes it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.numerics.blocks import places_by
from shortlist.core.scores.validation import softmax
from shortlist.core.stored_formats import damage_as, read_versioned
from shortlist.data import limits
from shortlist.data.scores.draft import Draft
from shortlist.data.store.atomic import atomic_file

FORMAT_VERSION = 1
MANIFEST = "shortlist_shards.json"


class _Manifest(TypedDict):
    model: str
    classes: list[str]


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


def draft_from_shards(
    folder: Path, within: limits.ScoreLimits, map_above: float | None = None
) -> Draft:
    """Rows are in the order of their ids, as one process would have scored them."""
    classes, paths = _manifest(folder)["classes"], _shards(folder)
    tables = [_read(path, ["id", "label", "group", "digest"]) for path in paths]

    def cells(name: str) -> np.ndarray:
        return np.array([cell for table in tables for cell in table[name].to_pylist()], object)

    ids = cells("id")
    if not len(ids):
        raise InputError("It holds no scores yet. Run the command that made it again.")
    order = np.argsort(ids, kind="stable")
    labels, groups, digests = (cells(name)[order].tolist() for name in ("label", "group", "digest"))
    draft = Draft(
        None,
        classes=classes,
        labels=labels,
        ids=ids[order].tolist(),
        groups=groups if any(groups) else None,
        draw_keys=digests,
    )
    members = len(_logits_in(paths[0], len(classes)))
    starts = np.cumsum([0, *map(len, tables)])
    stored = _ShardedLogits(tuple(paths), starts, order, members, len(classes))
    entries = members * len(ids) * len(classes)
    if map_above is not None and members == 1 and 4 * entries > map_above:
        draft.logits = stored
    elif map_above is not None and entries > within.array_entries:
        draft.values = _MeanOfMembers(stored)
        draft.notices.append("It is too large for memory, so only the members’ mean is read.")
    else:
        limits.check(entries, within.array_entries, "entries", "Use the command line for it.")
        logits = frozen(stored.read_members(np.arange(len(ids))))
        draft.logits = logits[0] if members == 1 else logits
    return draft


@dataclass(frozen=True, eq=False)
class _ShardedLogits:
    paths: tuple[Path, ...]
    starts: Ints
    """Where each shard begins, with all of them end to end."""
    places: Ints
    """Where each row is among those."""
    members: int
    n_classes: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.places), self.n_classes

    def read(self, rows: Ints) -> Floats:
        return np.asarray(self.read_members(rows)[0])

    def read_members(self, rows: Ints) -> Floats:
        places = self.places[rows]
        shards = np.searchsorted(self.starts, places, side="right") - 1
        logits = np.empty((self.members, len(rows), self.n_classes), np.float32)
        for together in places_by(shards):
            shard = shards[together[0]]
            shard_logits = _logits_in(self.paths[shard], self.n_classes)
            logits[:, together] = shard_logits[:, places[together] - self.starts[shard]]
        return logits


@dataclass(frozen=True)
class _MeanOfMembers:
    logits: _ShardedLogits

    @property
    def shape(self) -> tuple[int, int]:
        return self.logits.shape

    def read(self, rows: Ints) -> Floats:
        return np.asarray(softmax(self.logits.read_members(rows)).mean(axis=0, dtype=np.float64))


def _logits_in(path: Path, n_classes: int) -> Floats:
    """Members × rows × C."""
    column = _read(path, ["logits"])["logits"].combine_chunks()
    logits: Floats = column.flatten().to_numpy().reshape(len(column), -1, n_classes)
    return logits.swapaxes(0, 1)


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
    with damage_as(InputError(f"{folder / MANIFEST} is damaged. Restore it from a backup.")):
        record = read_versioned((folder / MANIFEST).read_bytes(), folder, FORMAT_VERSION, _Manifest)
    return {"model": record["model"], "classes": record["classes"]}
