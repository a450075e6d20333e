"""NumPy's `.npy` and `.npz`. Nothing is unpickled, and sizes are checked from the headers."""

import io
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from shortlist.core import InputError, Scores
from shortlist.core.numerics.arrays import frozen
from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.data import limits
from shortlist.data.scores.draft import Draft
from shortlist.data.scores.mapped import mapped
from shortlist.data.source import Source
from shortlist.data.store.atomic import atomic_file
from shortlist.data.tables.embeddings import EMBEDDING_KEYS

_DESCRIPTIONS = ("classes", "labels", "ids", "groups", "draw_keys")
_LISTS = ("list_lengths", "list_columns", "list_probs")
_KEYS = ("probs", "logits", "notices", "out_of_fold", *_DESCRIPTIONS, *_LISTS)
_OWN = "column:"
_OTHER_LABEL_KEYS = ("label", "y", "y_true", "y_test", "target", "targets")
# Files without the key "out_of_fold" have a notice that starts like this in its place.
_OUT_OF_FOLD_NOTICE = "Each photo was scored by a model trained without it (out of fold)."


def read_npy(source: Source, within: limits.ScoreLimits) -> NDArray[Any]:
    with source.open(within.array_bytes) as file, _explaining_damage():
        return _read_array(file, "The array", within)


def draft_from_npy(source: Source, within: limits.ScoreLimits, map_above: float | None) -> Draft:
    with source.open(math.inf), _explaining_damage():
        matrix = mapped(source.content, map_above)
    return Draft(matrix or read_npy(source, within))


def draft_from_npz(
    source: Source, within: limits.ScoreLimits, map_above: float | None = None
) -> Draft:
    with (
        source.open(within.array_bytes if map_above is None else math.inf) as file,
        _explaining_damage(),
    ):
        archive = zipfile.ZipFile(file)
        entries = {entry.filename.removesuffix(".npy"): entry for entry in archive.infolist()}
        wanted = {key: entry for key, entry in entries.items() if key in _KEYS}
        renamed = _under_other_keys(archive, entries)
        wanted |= {key: entries[theirs] for key, theirs in renamed.items()}
        wanted |= _own_arrays(archive, entries, {*wanted.values()})
        matrices = {
            key: mapped(source.content, map_above, wanted[key])
            for key in ("probs", "logits")
            if key in wanted
        }
        arrays: dict[str, Any] = (
            {str(key): matrix for key, matrix in matrices.items()} if all(matrices.values()) else {}
        )
        wanted = {key: entry for key, entry in wanted.items() if key not in arrays}
        unpacked = sum(entry.file_size for entry in wanted.values())
        limits.check(unpacked, within.array_bytes, "bytes when unpacked", "Split it into parts.")
        for key, entry in wanted.items():
            with archive.open(entry) as member:
                arrays[key] = _read_array(member, f"“{key}”", within)
    draft = Draft(
        arrays.get("probs"),
        logits=arrays.get("logits"),
        notices=[str(notice) for notice in np.ravel(arrays.get("notices", ()))],
        **{key: arrays[key] for key in _DESCRIPTIONS if key in arrays},
    )
    draft.features = arrays.get("features")
    draft.columns = {
        key.removeprefix(_OWN): values for key, values in arrays.items() if key.startswith(_OWN)
    }
    draft.notices += [
        f"The array “{theirs}” is read as the {key}." for key, theirs in renamed.items()
    ]
    draft.out_of_fold = any(notice.startswith(_OUT_OF_FOLD_NOTICE) for notice in draft.notices)
    if "out_of_fold" in arrays:
        draft.out_of_fold = np.ravel(arrays["out_of_fold"]).tolist() == [True]
    if arrays.keys() >= {*_LISTS, "classes"}:
        draft.lists = arrays["list_lengths"], arrays["list_columns"]
        draft.values = arrays["list_probs"]
    elif draft.values is None and draft.logits is None:
        raise InputError(
            f"It has no “probs” or “logits”, only: {', '.join(entries) or 'nothing'}. "
            "Save the scores under one of those two names."
        )
    draft.columns = {name: it for name, it in draft.columns.items() if len(it) == draft.n}
    return draft


def _own_arrays(
    archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo], taken: set[zipfile.ZipInfo]
) -> dict[str, zipfile.ZipInfo]:
    """The embeddings, and whatever may hold a value for each sample."""
    found = {}
    for key, entry in entries.items():
        if entry not in taken and entry.filename.endswith(".npy"):
            with archive.open(entry) as member:
                shape, dtype = _header(member)
            if key.lower() in EMBEDDING_KEYS:
                found["features"] = entry
            elif len(shape) == 1 and dtype.kind in "USfiubM":
                found[_OWN + key.removeprefix(_OWN)] = entry
    return found


def _under_other_keys(
    archive: zipfile.ZipFile, entries: dict[str, zipfile.ZipInfo]
) -> dict[str, str]:
    """In a file without Shortlist's keys: its only matrix, and what is plainly its labels."""
    if entries.keys() & {"probs", "logits", *_LISTS}:
        return {}
    matrices = []
    for key, entry in entries.items():
        with archive.open(entry) as member:
            shape, dtype = _header(member)
        matrices += [key] * (len(shape) >= 2 and dtype.kind == "f" and key not in EMBEDDING_KEYS)
    if len(matrices) != 1:
        return {}
    found = {"logits" if "logit" in matrices[0].lower() else "probs": matrices[0]}
    labels = [key for key in entries if key.lower() in _OTHER_LABEL_KEYS]
    return found | ({"labels": labels[0]} if labels and "labels" not in entries else {})


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    old = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
    return shape, dtype


def _read_array(file: IO[bytes], what: str, within: limits.ScoreLimits) -> NDArray[Any]:
    shape, dtype = _header(file)
    if dtype.hasobject:
        raise InputError(
            f"{what} holds Python objects, which are not safe to load. Save it as numbers, or as "
            "text with np.array(values, dtype=str)."
        )
    limits.check(math.prod(shape), within.array_entries, "entries", "Split it into parts.")
    limits.check(math.prod(shape) * dtype.itemsize, within.array_bytes, "bytes", "Split it.")
    file.seek(0)
    return frozen(npy.read_array(file, allow_pickle=False))


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        SyntaxError,
    ) as error:
        raise InputError(
            "The file is damaged, or was not saved by NumPy. Save it again with numpy.savez."
        ) from error


def write_scores(scores: ScoresLike, path: str | PathLike[str]) -> None:
    """Write scores to an `.npz` file, which `read_scores` reads back with the same content.

    Args:
        scores: The scores, or an array or table of probabilities.
        path: The file to write. An existing one is replaced.

    Examples:
        >>> shortlist.data.write_scores(Scores([[0.25, 0.75]]), "scores.npz")
        >>> shortlist.data.read_scores("scores.npz").to_dense()
        array([[0.25, 0.75]])
    """
    with atomic_file(Path(path)) as file:
        np.savez(file, **_arrays_of(as_scores(scores)))


def scores_bytes(scores: Scores) -> bytes:
    np.savez(file := io.BytesIO(), **_arrays_of(scores))
    return file.getvalue()


def stored_size(scores: Scores) -> int:
    return sum(np.asarray(array).nbytes for array in _arrays_of(scores).values())


def _arrays_of(scores: Scores) -> dict[str, Any]:
    arrays: dict[str, Any] = {
        "logits": scores.logits,
        "classes": scores.classes,
        "labels": _labels_to_write(scores),
        "ids": scores.ids if scores.has_ids else None,
        "groups": scores.groups,
        "draw_keys": scores.draw_keys,
        "notices": scores.notices or None,
        "out_of_fold": scores.out_of_fold or None,
        "features": scores.features,
        **{_OWN + name: column.tolist() for name, column in scores.columns.items()},
    }
    if scores.cut_short:
        arrays |= dict(zip(_LISTS, scores.to_lists(), strict=True))
    else:
        arrays["probs"] = scores.members if scores.n_members > 1 else scores.to_dense()
        if arrays["logits"] is not None:
            arrays["logits"] = arrays["logits"].reshape(arrays["probs"].shape)
    return {key: value for key, value in arrays.items() if value is not None}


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
