"""Score files: `.npz` archives and tables. Nothing is ever unpickled."""

import io
import zipfile
import zlib
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from shortlist.core import InputError, Scores
from shortlist.core.arrays import frozen
from shortlist.data.atomic import atomic_file
from shortlist.data.score_tables import scores_from_table
from shortlist.data.tables import read_table

SUFFIXES = (".npz", ".csv", ".tsv", ".txt")
_NPZ_KEYS = ("probs", "logits", "labels", "classes", "ids", "groups", "draw_keys")


def read_scores(path: str | PathLike[str], *, logits: bool = False) -> Scores:
    """Read an `.npz` or a table. `logits` says that a table's numbers are logits."""
    path = Path(path)
    try:
        with path.open("rb") as file:
            return _parse(file, path.name, logits)
    except OSError as error:
        raise InputError(
            f"Could not read {path}: {error.strerror}. Give the path of an .npz or CSV score file."
        ) from error


def parse_scores(data: bytes, name: str, *, logits: bool = False) -> Scores:
    """`read_scores` for an upload."""
    return _parse(io.BytesIO(data), name, logits)


def _parse(file: BinaryIO, name: str, logits: bool) -> Scores:
    suffix = Path(name).suffix.lower()
    try:
        if suffix == ".npz":
            return _from_npz(file, logits)
        if suffix in SUFFIXES:
            return scores_from_table(read_table(file.read()), logits=logits)
        raise InputError("This kind of file is not read. Save the scores as .npz or .csv.")
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _from_npz(file: BinaryIO, logits: bool) -> Scores:
    arrays = {}
    try:
        with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            found = list(archive)
            for key in _NPZ_KEYS:
                if key in archive:
                    arrays[key] = frozen(np.asarray(archive[key]))
    except (ValueError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        if "allow_pickle" in str(error):
            raise InputError(
                f"“{key}” holds Python objects, which are not safe to load. Save it as plain "
                f"text or numbers, for example with np.array({key}, dtype=str)."
            ) from error
        raise InputError(
            "The file is damaged, or is not an .npz archive. Save it again with numpy.savez."
        ) from error
    if not arrays.keys() & {"probs", "logits"}:
        raise InputError(
            f"There is no “probs” or “logits” array in it, only: {', '.join(found) or 'nothing'}. "
            "Save the scores under one of those two names."
        )
    if logits and "logits" not in arrays:
        arrays["logits"] = arrays.pop("probs")
    return Scores(**arrays)


def write_scores(scores: Scores, path: str | PathLike[str]) -> None:
    """Write an `.npz` that `read_scores` reads back with the same content."""
    members = scores.members
    arrays: dict[str, Any] = {
        "probs": scores.to_dense() if members is None else members,
        "logits": scores.logits,
        "classes": scores.classes,
        "labels": _labels_to_write(scores),
        "ids": scores.ids if scores.has_ids else None,
        "groups": scores.groups,
        "draw_keys": scores.draw_keys,
    }
    with atomic_file(Path(path)) as file:
        np.savez(file, **{key: value for key, value in arrays.items() if value is not None})


def _labels_to_write(scores: Scores) -> Any:
    """Indices, unless they would be read back as the names of other classes."""
    if scores.labels is None:
        return None
    numbered_otherwise = any(
        name.lstrip("-").isdigit() and name != str(column)
        for column, name in enumerate(scores.classes)
    )
    if numbered_otherwise and len(set(scores.classes)) == scores.n_classes:
        return np.array([*scores.classes, ""])[scores.labels]
    return scores.labels
