"""Everything that Shortlist stores, in one folder. docs/formats.md describes the layout."""

from __future__ import annotations

import hashlib
import json
import os
import re
import unicodedata
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import platformdirs

from shortlist.core import FittedRule, InputError, Scores, Taxonomy
from shortlist.core.arrays import Floats, Ints
from shortlist.data.array_files import write_scores
from shortlist.data.atomic import atomic_file, atomic_folder, remove_folder
from shortlist.data.dataset import Dataset
from shortlist.data.determinations import Determinations
from shortlist.data.model_folders import (
    FEATURES,
    ReferencePhotos,
    read_labels,
    read_references,
    write_tensors,
)
from shortlist.data.pictures import PictureFile
from shortlist.data.reviews import Review
from shortlist.data.rule_files import read_rule
from shortlist.data.score_files import read_scores

Kind = Literal["dataset", "model", "rule", "checklist", "taxonomy"]

FORMAT_VERSION = 1
_ID = re.compile(r"[a-z0-9-]{1,64}")
_FIELDS: dict[Kind, dict[str, tuple[type, ...]]] = {
    "dataset": {"provenance": (str,), "model": (str, type(None))},
    "model": {"model": (str,), "calibration": (str, type(None))},
    "rule": {"provenance": (str,)},
    "checklist": {"names": (list,)},
    "taxonomy": {},
}
_OWN_MODELS = "own-models"
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Item:
    id: str
    name: str
    shared: bool
    """Whether a classroom's visitors see it."""
    own: bool
    """Whether it may be changed. A visitor cannot change the host's."""


@dataclass(frozen=True)
class Workspace:
    """Datasets, models and the rest. Opening one writes nothing, and each write is atomic.

    With a `host`, it also shows what that workspace shares, and never writes there.
    """

    root: Path
    host: Workspace | None = None

    @staticmethod
    def default() -> Workspace:
        home = os.environ.get("SHORTLIST_HOME") or platformdirs.user_data_dir("shortlist", False)
        return Workspace(Path(home).expanduser().absolute())

    def cache_path(self, name: str) -> Path:
        """A place for something that can be made again."""
        return self.root / "cache" / name

    @property
    def feature_cache(self) -> Path:
        return self.cache_path("features")

    @property
    def determinations(self) -> Determinations:
        return Determinations(self.root / "determinations.sqlite")

    def review_of(self, dataset_id: str) -> Review:
        """It outlives the dataset, and comes back if the same scores are loaded again."""
        if not _ID.fullmatch(dataset_id):
            raise InputError(f"There is no dataset “{dataset_id}” here. Add it again.")
        return Review(self.root / "reviews" / f"{dataset_id}.json")

    # Any kind of item

    def items(self, kind: Kind) -> dict[str, Item]:
        """By id. One that cannot be read is listed under its id, and opening it says why."""
        hosted = self.host.items(kind).values() if self.host else ()
        items = {
            item.id: Item(item.id, item.name, True, own=False) for item in hosted if item.shared
        }
        for path in self._shelf(kind).glob(f"*/{kind}.json"):
            if _ID.fullmatch(item_id := path.parent.name):
                try:
                    record = _read_record(path, kind)
                    items[item_id] = Item(item_id, record["name"], record["shared"], own=True)
                except InputError:
                    items[item_id] = Item(item_id, item_id, shared=False, own=True)
        return dict(sorted(items.items(), key=lambda pair: (pair[1].name.casefold(), pair[0])))

    def folder(self, kind: Kind, item_id: str, *, to_change: bool = False) -> Path:
        folder = self._shelf(kind) / item_id
        if _ID.fullmatch(item_id) and folder.is_dir():
            return folder
        if self.host is None or item_id not in self.items(kind):
            raise InputError(f"There is no {kind} “{item_id}” here. Add it again.")
        if to_change:
            raise InputError(f"This {kind} is the host’s, and cannot be changed. Add your own.")
        return self.host.folder(kind, item_id)

    def record(self, kind: Kind, item_id: str) -> dict[str, Any]:
        folder = self.folder(kind, item_id)
        record = _read_record(folder / f"{kind}.json", kind)
        if _is_kept_inside(record.get("model")):  # The workspace may have moved since.
            inside = folder.parents[1].resolve() / _OWN_MODELS / Path(record["model"]).name
            record["model"] = str(inside) if inside.is_dir() else record["model"]
        return record

    def rename(self, kind: Kind, item_id: str, name: str) -> None:
        """The id stays, so links keep working."""
        if not 0 < len(name.strip()) <= _LONGEST_NAME:
            raise InputError(f"Give a name of 1 to {_LONGEST_NAME} characters.")
        self._change(kind, item_id, name=name.strip())

    def share(self, kind: Kind, item_id: str, shared: bool) -> None:
        self._change(kind, item_id, shared=shared)

    def delete(self, kind: Kind, item_id: str) -> None:
        remove_folder(self.folder(kind, item_id, to_change=True))
        if kind == "model":
            for folder in self.root.glob(f"{_OWN_MODELS}/*"):
                if id_of_model(str(folder)) == item_id:
                    remove_folder(folder)

    def _shelf(self, kind: Kind) -> Path:
        return self.root / ("taxonomies" if kind == "taxonomy" else f"{kind}s")

    def _change(self, kind: Kind, item_id: str, **changes: object) -> None:
        path = self.folder(kind, item_id, to_change=True) / f"{kind}.json"
        _write_record(path, **_read_record(path, kind) | changes)

    # Datasets

    def dataset_names(self) -> dict[str, str]:
        return {item.id: item.name for item in self.items("dataset").values()}

    def open_dataset(self, dataset_id: str) -> Dataset:
        folder, record = self.folder("dataset", dataset_id), self.record("dataset", dataset_id)
        return Dataset(
            id=dataset_id,
            name=record["name"],
            provenance=record["provenance"],
            scores=read_scores(folder / "scores.npz", values="probabilities"),
            pictures=PictureFile(folder / "pictures.sqlite"),
            model=record["model"],
            all_labels=read_labels(folder),
        )

    def add_dataset(
        self,
        name: str,
        scores: Scores,
        provenance: str,
        *,
        pictures: Mapping[int, bytes] | None = None,
        model: str | None = None,
        features: Floats | None = None,
        all_labels: Ints | None = None,
    ) -> str:
        """Store a dataset and give its id. The same name and scores give the same id anywhere."""
        dataset_id = f"{_slug(name)}-{scores.digest[:10]}"
        folder = self.root / "datasets" / dataset_id
        if not folder.exists():
            with atomic_folder(folder) as draft:
                write_scores(scores, draft / "scores.npz")
                PictureFile(draft / "pictures.sqlite").add(pictures or {})
                _write_record(draft / "dataset.json", name=name, provenance=provenance, model=model)
        if features is not None:
            known = scores.labels if all_labels is None else all_labels
            labels = np.full(len(scores), -1) if known is None else known
            write_tensors(folder / FEATURES, {"features": features, "labels": labels})
        return dataset_id

    def references_in(self, dataset: Dataset) -> ReferencePhotos | None:
        folder = self.folder("dataset", dataset.id)
        if not (folder / FEATURES).is_file():
            return None
        return read_references(folder, dataset.scores, dataset.pictures)

    def add_pictures(self, dataset_id: str, pictures: Mapping[int, bytes]) -> None:
        folder = self.folder("dataset", dataset_id, to_change=True)
        PictureFile(folder / "pictures.sqlite").add(pictures)

    # Models. Weights stay in the user's folder or the hub's cache, unless they were made here.

    def new_model_folder(self, name: str) -> Path:
        return self.root.resolve() / _OWN_MODELS / f"{_slug(name)}-{uuid.uuid4().hex[:6]}"

    def disown_scores_of(self, model: str) -> None:
        """For when another model takes this one's path: the old scores cannot calibrate it."""
        for item in self.items("dataset").values():
            with suppress(InputError):
                if item.own and self.record("dataset", item.id)["model"] == model:
                    self._change("dataset", item.id, model=None)
        if self.calibration_of(model):
            self.set_calibration(model, None)

    def add_model(self, model: str, name: str | None = None) -> str:
        model_id = id_of_model(model)
        folder = self.root / "models" / model_id
        if not folder.exists():
            name = name or Path(model).name
            with atomic_folder(folder) as draft:
                _write_record(draft / "model.json", name=name, model=model, calibration=None)
        return model_id

    def calibration_of(self, model: str) -> str | None:
        """The id of the dataset that calibrates a model, if it is still here to be seen."""
        if id_of_model(model) not in self.items("model"):
            return None
        dataset_id: str | None = self.record("model", id_of_model(model))["calibration"]
        return dataset_id if dataset_id in self.items("dataset") else None

    def set_calibration(self, model: str, dataset_id: str | None) -> None:
        if self.host is not None and dataset_id is not None:
            # The host's dataset could name a model that the host has not shared.
            self.folder("dataset", dataset_id, to_change=True)
        if dataset_id is not None and self.record("dataset", dataset_id)["model"] != model:
            raise InputError(
                f"That dataset was not scored by {model}, so it cannot calibrate it. Score the "
                "photos with this model first."
            )
        model_id = id_of_model(model) if dataset_id is None else self.add_model(model)
        self._change("model", model_id, calibration=dataset_id)

    # Fitted rules

    def add_rule(self, name: str, fitted: FittedRule, provenance: str) -> str:
        text = fitted.to_json()
        rule_id = f"{_slug(name)}-{_short_digest(text)}"
        folder = self.root / "rules" / rule_id
        if not folder.exists():
            with atomic_folder(folder) as draft:
                with atomic_file(draft / "fitted.json") as file:
                    file.write(text.encode())
                _write_record(draft / "rule.json", name=name, provenance=provenance)
        return rule_id

    def open_rule(self, rule_id: str) -> FittedRule:
        return read_rule(self.folder("rule", rule_id) / "fitted.json")

    # Checklists and taxonomies

    def add_checklist(self, name: str, names: Sequence[str]) -> str:
        checklist_id = f"{_slug(name)}-{_short_digest(json.dumps(names))}"
        folder = self.root / "checklists" / checklist_id
        if not folder.exists():
            with atomic_folder(folder) as draft:
                _write_record(draft / "checklist.json", name=name, names=names)
        return checklist_id

    def add_taxonomy(self, name: str, taxonomy: Taxonomy) -> str:
        text = json.dumps(taxonomy.to_document())
        folder = self._shelf("taxonomy") / f"{_slug(name)}-{_short_digest(text)}"
        if not folder.exists():
            with atomic_folder(folder) as draft:
                with atomic_file(draft / "lineages.json") as file:
                    file.write(text.encode())
                _write_record(draft / "taxonomy.json", name=name)
        return folder.name

    def open_taxonomy(self, taxonomy_id: str) -> Taxonomy:
        self.record("taxonomy", taxonomy_id)  # It checks the format.
        path = self.folder("taxonomy", taxonomy_id) / "lineages.json"
        try:
            return Taxonomy.from_document(json.loads(path.read_bytes()))
        except (OSError, ValueError) as error:
            raise InputError(
                f"{path} is damaged. Delete the taxonomy and load it again."
            ) from error


def id_of_model(model: str) -> str:
    name = Path(model).name
    return f"{_slug(name)}-{_short_digest(name if _is_kept_inside(model) else model)}"


def _is_kept_inside(model: str | None) -> bool:
    return Path(model or "").parent.name == _OWN_MODELS


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "data"


def _write_record(path: Path, **fields: object) -> None:
    record = {"format": FORMAT_VERSION, "shared": False} | fields
    with atomic_file(path) as file:
        file.write(json.dumps(record, indent=2).encode())


def _read_record(path: Path, kind: Kind) -> dict[str, Any]:
    try:
        record: dict[str, Any] = json.loads(path.read_bytes())
        if record["format"] <= FORMAT_VERSION:
            types = {"name": (str,), "shared": (bool,), **_FIELDS[kind]}
            if not all(isinstance(record[key], allowed) for key, allowed in types.items()):
                raise TypeError("a field has the wrong type")
            return record
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged. Restore it from a backup, or delete the {kind} and add it again."
        ) from error
    raise InputError(
        f"{path} is in format {record['format']}, and this version of Shortlist reads up to "
        f"format {FORMAT_VERSION}. Upgrade Shortlist; the file was left as it is."
    )
