"""A model that Shortlist made, as a folder. docs/formats.md describes it."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from safetensors import SafetensorError

from shortlist.core import InputError, Scores, Taxonomy, TopDownHeads
from shortlist.core.heads.discriminant import Settings
from shortlist.core.heads.linear import Heads, LinearHeads
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.rejection.familiarity import Strangers, Trials
from shortlist.core.stored_formats import damage_as, read_versioned
from shortlist.data.photos.pictures import PictureFile, Pictures, all_pictures
from shortlist.data.scores.array_files import write_scores
from shortlist.data.scores.score_files import read_stored
from shortlist.data.store.atomic import atomic_file, atomic_folder, recovered, scratch_folder
from shortlist.data.store.tensor_files import read_tensors, write_tensors

FORMAT_VERSION = 2
RECORD = "shortlist_model.json"
FEATURES = "features.safetensors"
HEADS, SCORES, _PICTURES = "heads.safetensors", "calibration.npz", "pictures.sqlite"
_TRIALS, _BACKBONE = "trials.safetensors", "backbone"


class _Record(TypedDict):
    classes: list[str]
    backbone: str


class FeatureRecipe(NamedTuple):
    """How features are taken from a backbone. A model keeps its own way, and so its scores."""

    layered: bool = True
    """From several of DINOv2's layers."""
    quick: bool = True
    """In int8 or float16, where that is sound."""
    whole_photo: bool = True
    """From all of the photo, for an open_clip model."""


LATEST_RECIPE = FeatureRecipe()


@dataclass(frozen=True, eq=False)
class OwnModel:
    classes: tuple[str, ...]
    heads: Heads
    backbone: str
    """A hub name or a path. A copy inside the folder comes first."""
    recipe: FeatureRecipe = LATEST_RECIPE


@dataclass(frozen=True, eq=False)
class ReferencePhotos:
    """Photos that a model was trained or calibrated on."""

    scores: Scores
    features: Floats
    labels: Ints
    """Also for photos that could not be tested, which have none in `scores`."""
    pictures: Pictures
    trials: Trials | None = None
    """Only a model's own training photos have them, from format 2 on."""

    @property
    def counts(self) -> dict[str, int]:
        """Each class's photos. Near-copies, whose group goes by a file's name, count once."""
        files, keys = set(self.scores.ids), self.scores.draw_keys or self.scores.ids
        rows = zip(self.labels.tolist(), keys, self.scores.groups or keys, strict=True)
        distinct = {(label, group if group in files else key) for label, key, group in rows}
        found = Counter(label for label, _ in distinct)
        return {name: found[column] for column, name in enumerate(self.scores.classes)}


def is_own_model(folder: Path) -> bool:
    return (recovered(folder) / RECORD).is_file()


def made_at(folder: Path) -> int:
    """When the model was written, in nanoseconds; 0 for one that Shortlist did not make."""
    return (folder / RECORD).stat().st_mtime_ns if is_own_model(folder) else 0


def format_of(folder: Path) -> int:
    with _explaining_damage(folder):
        return int(json.loads((recovered(folder) / RECORD).read_bytes())["format"])


def has_training_photos(folder: Path) -> bool:
    return is_own_model(folder) and (folder / SCORES).is_file()


def backbone_copy(folder: Path) -> Path | None:
    return folder / _BACKBONE if (folder / _BACKBONE).is_dir() else None


def check_destination(folder: Path) -> None:
    """Only an empty folder, or an earlier model with nothing else beside it, is replaced."""
    expected = {RECORD, FEATURES, HEADS, SCORES, _PICTURES, _TRIALS, _BACKBONE, ".DS_Store"}
    held = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or (held and not (RECORD in held and held <= expected)):
        raise InputError(f"{folder} already holds other files. Choose a new folder for the model.")


def write_model(
    folder: Path,
    model: OwnModel,
    photos: ReferencePhotos | None = None,
    backbone_files: Sequence[Path] = (),
) -> None:
    check_destination(folder)
    with atomic_folder(folder, replacing=True) as draft:
        record = {"format": FORMAT_VERSION, "backbone": model.backbone, "classes": model.classes}
        record |= model.recipe._asdict()
        record["checksums"] = {path.name: _checksum(path) for path in backbone_files}
        if isinstance(model.heads, TopDownHeads):
            record["top_down"] = model.heads.taxonomy.to_document()
        with atomic_file(draft / RECORD) as file:
            file.write(json.dumps(record, indent=2).encode())
        write_tensors(draft / HEADS, {"weights": model.heads.weights, "bias": model.heads.bias})
        for path in backbone_files:
            (draft / _BACKBONE).mkdir(exist_ok=True)
            shutil.copyfile(path, draft / _BACKBONE / path.name)
        if photos is not None:
            write_scores(photos.scores, draft / SCORES)
            write_tensors(draft / FEATURES, {"features": photos.features, "labels": photos.labels})
            PictureFile(draft / _PICTURES).add(all_pictures(photos.pictures, len(photos.scores)))
            if photos.trials is not None:
                _write_trials(draft / _TRIALS, photos.trials)


def _write_trials(path: Path, trials: Trials) -> None:
    strangers = {f"stranger_{name}": values for name, values in vars(trials.strangers).items()}
    settings = {
        "features_used": np.flatnonzero(trials.settings.used),
        "shrinkage": np.array([trials.settings.shrinkage]),
        "lead_weight": np.array([trials.lead_weight]),
    }
    write_tensors(path, {"closeness": trials.closeness, **settings, **strangers})


def _read_trials(path: Path, photos: ReferencePhotos) -> Trials:
    of_strangers = [f"stranger_{field.name}" for field in fields(Strangers)]
    closeness, columns, shrinkage, lead_weight, *strangers = read_tensors(
        path, "closeness", "features_used", "shrinkage", "lead_weight", *of_strangers
    )
    if len(closeness) != len(photos.scores):
        raise ValueError("its trials do not fit its photos")
    used = np.zeros(photos.features.shape[1], bool)
    used[columns] = True
    settings = Settings(used, shrinkage.item())
    return Trials(settings, lead_weight.item(), closeness, Strangers(*strangers))


def read_model(folder: Path) -> OwnModel:
    with _explaining_damage(folder):
        text = (recovered(folder) / RECORD).read_bytes()
        record = read_versioned(text, f"The model in {folder}", FORMAT_VERSION, _Record)
        classes = tuple(record["classes"])
        weights, bias = read_tensors(folder / HEADS, "weights", "bias")
        _check_not_blank(weights)
        heads: Heads = LinearHeads(weights, bias)
        if "top_down" in record:
            heads = TopDownHeads(Taxonomy.from_document(record["top_down"]), weights, bias)
        if heads.logits(np.zeros((1, heads.weights.shape[2]))).shape[2] != len(classes):
            raise ValueError("its heads do not fit its classes")
        recipe = FeatureRecipe(*(bool(record.get(key)) for key in FeatureRecipe._fields))
        return OwnModel(classes, heads, record["backbone"], recipe)


def check_backbone_copy(folder: Path) -> None:
    with _explaining_damage(folder):
        checksums = json.loads((folder / RECORD).read_bytes()).get("checksums", {})
        if any(
            _checksum(folder / _BACKBONE / name) != checksum for name, checksum in checksums.items()
        ):
            raise ValueError("its backbone does not match its checksum")


def share_backbone(folder: Path) -> None:
    """Store it once among the models beside it. With hard links, each folder is still whole."""
    for own in folder.glob(f"{_BACKBONE}/*"):
        for twin in folder.parent.glob(f"[!.]*/{_BACKBONE}/{own.name}"):
            with suppress(OSError):  # Not every disk has hard links.
                is_alike = twin.stat().st_size == own.stat().st_size and not twin.samefile(own)
                if is_alike and _checksum(twin) == _checksum(own):
                    with scratch_folder(folder.parent) as scratch:
                        (scratch / own.name).hardlink_to(twin)
                        (scratch / own.name).replace(own)
                    break


def read_heads(folder: str | PathLike[str]) -> Heads:
    """Read the part of a trained model that turns features into logits.

    Args:
        folder: A model that `shortlist.train` or the dashboard made.

    Returns:
        `LinearHeads`, or `TopDownHeads` for a top-down model.

    Examples:
        >>> shortlist.data.read_heads("flora").n_classes
        3
    """
    return read_model(Path(folder)).heads


def read_training_photos(folder: Path) -> ReferencePhotos:
    if not has_training_photos(folder):
        raise InputError(f"{folder} is no model trained on photos. Choose one that is.")
    photos = read_references(folder, read_stored(folder / SCORES), training_pictures(folder))
    if format_of(folder) == 1:
        return photos
    with _explaining_damage(folder):
        return replace(photos, trials=_read_trials(folder / _TRIALS, photos))


def training_pictures(folder: Path) -> PictureFile:
    return PictureFile(folder / _PICTURES)


def read_references(folder: Path, scores: Scores, pictures: Pictures) -> ReferencePhotos:
    with _explaining_damage(folder):
        features, labels = read_tensors(folder / FEATURES, "features", "labels")
        _check_not_blank(features)
        if not len(features) == len(labels) == len(scores):
            raise ValueError("its features do not fit its scores")
        return ReferencePhotos(scores, features, labels, pictures)


def read_labels(folder: Path) -> Ints | None:
    """The labels beside a folder's features, if it has any."""
    if not (folder / FEATURES).is_file():
        return None
    with _explaining_damage(folder):
        (labels,) = read_tensors(folder / FEATURES, "labels")
    return labels if (labels >= 0).any() else None


def _check_not_blank(values: Floats) -> None:
    """A crash can leave a file of zeros, and not every file has checksums."""
    if not (values.any() and np.isfinite(values).all()):
        raise ValueError("its numbers are blank")


def _checksum(path: Path) -> str:
    return _checksum_as_of(path, path.stat().st_ctime_ns)


@lru_cache(maxsize=16)
def _checksum_as_of(path: Path, changed_at: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _explaining_damage(folder: Path) -> AbstractContextManager[None]:
    damaged = InputError(
        f"The files in {folder} are incomplete or damaged. Copy the whole folder again, or make "
        "it again."
    )
    return damage_as(damaged, SafetensorError)
