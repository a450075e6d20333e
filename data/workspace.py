"""Everything that Shortlist stores, in one folder. docs/formats.md describes the layout."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
import os
import re
import unicodedata
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from shortlist.core import FittedRule, InputError, Scores, Taxonomy
from shortlist.core.arrays import Floats, Ints
from shortlist.data.array_files import write_scores
from shortlist.data.atomic import atomic_file, atomic_folder, locked, remove_folder
from shortlist.data.dataset import Dataset, Origin
from shortlist.data.determinations import Determinations
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.model_folders import FEATURES, ReferencePhotos, read_labels, read_references
from shortlist.data.pictures import PictureFile
from shortlist.data.records import DamagedRecordError, Kind, read_record, write_record
from shortlist.data.reviews import Review
from shortlist.data.rule_files import read_rule
from shortlist.data.score_files import read_stored
from shortlist.data.source import Source
from shortlist.data.tensor_files import write_tensors

_ID = re.compile(r"[a-z0-9-]{1,64}")
_OWN_MODELS = "own-models"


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
        for folder in self._shelf(kind).glob("*/"):
            if _ID.fullmatch(item_id := folder.name):
                try:
                    record = read_record(folder, kind)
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
        record = read_record(folder, kind)
        if _is_kept_inside(record.get("model")):  # The workspace may have moved since.
            inside = folder.parents[1].resolve() / _OWN_MODELS / Path(record["model"]).name
            record["model"] = str(inside) if inside.is_dir() else record["model"]
        return record

    def name_of(self, kind: Kind, item_id: str) -> str:
        return str(self.record(kind, item_id)["name"])

    def rename(self, kind: Kind, item_id: str, name: str) -> None:
        """The id stays, so links keep working."""
        if not 0 < len(name := name.strip()) <= TYPED_CHARACTERS:
            raise InputError(f"Give a name of 1 to {TYPED_CHARACTERS} characters.")
        if self._free_name(kind, item_id, name) != name:
            raise InputError(f"Another {kind} is called “{name}”. Choose another name.")
        self._change(kind, item_id, name=name)

    def share(self, kind: Kind, item_id: str, shared: bool) -> None:
        self._change(kind, item_id, shared=shared)

    def delete(self, kind: Kind, item_id: str) -> None:
        with self._locked(kind):
            remove_folder(self.folder(kind, item_id, to_change=True))
        if kind == "model":
            for folder in self.root.glob(f"{_OWN_MODELS}/*"):
                if id_of_model(str(folder)) == item_id:
                    remove_folder(folder)

    def _shelf(self, kind: Kind) -> Path:
        return self.root / ("taxonomies" if kind == "taxonomy" else f"{kind}s")

    def _change(self, kind: Kind, item_id: str, **changes: object) -> None:
        with self._locked(kind):
            folder = self.folder(kind, item_id, to_change=True)
            write_record(folder, kind, read_record(folder, kind) | changes)

    def _add(
        self,
        kind: Kind,
        item_id: str,
        name: str,
        write_files: Callable[[Path], None] = lambda folder: None,
        **fields: object,
    ) -> str:
        """An id stands for its content, so adding an item again can only repair it."""
        folder = self._shelf(kind) / item_id
        with self._locked(kind):
            record = {"name": self._free_name(kind, item_id, name), **fields}
            if folder.exists():
                with suppress(DamagedRecordError):
                    record |= read_record(folder, kind)
            with nullcontext(folder) if folder.exists() else atomic_folder(folder) as place:
                write_files(place)
                write_record(place, kind, record)
        return item_id

    def _locked(self, kind: Kind) -> AbstractContextManager[None]:
        return locked(self._shelf(kind))

    def _free_name(self, kind: Kind, item_id: str, name: str) -> str:
        taken = {item.name.casefold() for item in self.items(kind).values() if item.id != item_id}
        names = itertools.chain([name], (f"{name} ({number})" for number in itertools.count(2)))
        return next(own for own in names if own.casefold() not in taken)

    # Datasets

    def dataset_names(self) -> dict[str, str]:
        return {item.id: item.name for item in self.items("dataset").values()}

    def open_dataset(self, dataset_id: str) -> Dataset:
        folder, record = self.folder("dataset", dataset_id), self.record("dataset", dataset_id)
        return Dataset(
            id=dataset_id,
            name=record["name"],
            provenance=record["provenance"],
            scores=read_stored(folder / "scores.npz"),
            pictures=self.pictures_of(dataset_id),
            model=record["model"],
            all_labels=read_labels(folder),
            origin=Origin.from_document(record.get("origin")),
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
        origin: Origin | None = None,
    ) -> str:
        """Store a dataset and give its id. The same name and scores give the same id anywhere."""

        def write_files(folder: Path) -> None:
            is_new = not any(folder.iterdir())
            write_scores(scores, folder / "scores.npz")
            if pictures or is_new:
                PictureFile(folder / "pictures.sqlite").add(pictures or {})
            if features is not None:
                known = scores.labels if all_labels is None else all_labels
                labels = np.full(len(scores), -1) if known is None else known
                write_tensors(folder / FEATURES, {"features": features, "labels": labels})

        dataset_id = f"{_slug(name)}-{scores.digest[:10]}"
        fields: dict[str, Any] = {"provenance": provenance, "model": model}
        fields |= {"origin": asdict(origin)} if origin else {}
        return self._add("dataset", dataset_id, name, write_files, **fields)

    def pictures_of(self, dataset_id: str) -> PictureFile:
        return PictureFile(self.folder("dataset", dataset_id) / "pictures.sqlite")

    def references_in(self, dataset: Dataset) -> ReferencePhotos | None:
        folder = self.folder("dataset", dataset.id)
        if not (folder / FEATURES).is_file():
            return None
        return read_references(folder, dataset.scores, dataset.pictures)

    def add_pictures(self, dataset_id: str, pictures: Mapping[int, bytes]) -> None:
        folder = self.folder("dataset", dataset_id, to_change=True)
        with self._locked("dataset"):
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
        name = name or Path(model).name
        return self._add("model", id_of_model(model), name, model=model, calibration=None)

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
        return self._add("rule", rule_id, name, _writer("fitted.json", text), provenance=provenance)

    def open_rule(self, rule_id: str) -> FittedRule:
        return read_rule(Source.at(self.folder("rule", rule_id) / "fitted.json"), math.inf)

    # Checklists and taxonomies

    def add_checklist(self, name: str, names: Sequence[str]) -> str:
        checklist_id = f"{_slug(name)}-{_short_digest(json.dumps(names))}"
        return self._add("checklist", checklist_id, name, names=names)

    def add_taxonomy(self, name: str, taxonomy: Taxonomy) -> str:
        text = json.dumps(taxonomy.to_document())
        taxonomy_id = f"{_slug(name)}-{_short_digest(text)}"
        return self._add("taxonomy", taxonomy_id, name, _writer("lineages.json", text))

    def open_taxonomy(self, taxonomy_id: str) -> Taxonomy:
        self.record("taxonomy", taxonomy_id)  # It checks the format.
        path = self.folder("taxonomy", taxonomy_id) / "lineages.json"
        try:
            return Taxonomy.from_document(json.loads(path.read_bytes()))
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"{path} is damaged. Load the taxonomy again to repair it.") from error


def id_of_model(model: str) -> str:
    name = Path(model).name
    return f"{_slug(name)}-{_short_digest(name if _is_kept_inside(model) else model)}"


def _writer(file_name: str, text: str) -> Callable[[Path], None]:
    def write(folder: Path) -> None:
        with atomic_file(folder / file_name) as file:
            file.write(text.encode())

    return write


def _is_kept_inside(model: str | None) -> bool:
    return Path(model or "").parent.name == _OWN_MODELS


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "data"
