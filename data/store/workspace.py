"""Everything that Shortlist stores, in one folder. docs/formats.md describes the layout."""

from __future__ import annotations

import json
import math
import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from shortlist.core import FittedRule, InputError, Scores, Taxonomy
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.dataset import Dataset, Origin
from shortlist.data.photos.pictures import PictureFile
from shortlist.data.rule_files import read_rule
from shortlist.data.scores.array_files import stored_size, write_scores
from shortlist.data.scores.score_files import read_stored
from shortlist.data.source import Source
from shortlist.data.store.atomic import atomic_file
from shortlist.data.store.ids import ID, OWN_MODELS, id_for, id_of_model, slug
from shortlist.data.store.model_folders import (
    FEATURES,
    ReferencePhotos,
    read_labels,
    read_references,
    share_backbone,
)
from shortlist.data.store.reviews import Review
from shortlist.data.store.shelves import Shelves
from shortlist.data.store.tensor_files import write_tensors


@dataclass(frozen=True)
class Workspace(Shelves):
    """Datasets, models, rules and the rest, each in its own files."""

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

    def review_of(self, dataset_id: str) -> Review:
        """It outlives the dataset, and comes back if the same scores are loaded again."""
        if not ID.fullmatch(dataset_id):
            raise InputError(f"There is no dataset “{dataset_id}” here. Add it again.")
        return Review(self.root / "reviews" / f"{dataset_id}.json")

    # Datasets

    def dataset_names(self) -> dict[str, str]:
        return {item.id: item.name for item in self.items("dataset").values()}

    def open_dataset(self, dataset_id: str) -> Dataset:
        folder, record = self.folder("dataset", dataset_id), self.record("dataset", dataset_id)
        scores, pictures = read_stored(folder / "scores.npz"), self.pictures_of(dataset_id)

        def features() -> Floats:
            return read_references(folder, scores, pictures).features

        return Dataset(
            id=dataset_id,
            name=record["name"],
            provenance=record["provenance"],
            scores=scores,
            pictures=pictures,
            model=record["model"],
            all_labels=read_labels(folder),
            origin=Origin.from_document(record.get("origin")),
            features=features if (folder / FEATURES).is_file() else None,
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

        dataset_id = f"{slug(name)}-{scores.digest[:10]}"
        fields: dict[str, Any] = {"provenance": provenance, "model": model}
        fields |= {"origin": asdict(origin)} if origin else {}
        n_bytes = sum(map(len, (pictures or {}).values())) + stored_size(scores) if self.host else 0
        return self._add("dataset", dataset_id, name, write_files, n_bytes, **fields)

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
            self.check_room(sum(map(len, pictures.values())))
            PictureFile(folder / "pictures.sqlite").add(pictures)

    # Models. Weights stay in the user's folder or the hub's cache, unless they were made here.

    def new_model_folder(self, name: str) -> Path:
        return self.root.resolve() / OWN_MODELS / f"{slug(name)}-{uuid.uuid4().hex[:6]}"

    def credit_scores_to(self, model: str | None, dataset_id: str) -> None:
        self._change("dataset", dataset_id, model=model)

    def disown_scores_of(self, model: str) -> None:
        """For when another model takes this one's path: the old scores cannot calibrate it."""
        for item in self.items("dataset").values():
            with suppress(InputError):
                if item.own and self.record("dataset", item.id)["model"] == model:
                    self.credit_scores_to(None, item.id)
        if self.calibration_of(model):
            self.set_calibration(model, None)

    def add_model(self, model: str, name: str | None = None, changes: Sequence[object] = ()) -> str:
        """`changes` compare it with the model that it was made from."""
        if Path(model).parent == self.root.resolve() / OWN_MODELS:
            share_backbone(Path(model))
        listed = self.items("model").get(id_of_model(model))  # It may be the host's.
        name = name or (listed.name if listed else Path(model).name)
        return self._add(
            "model", id_of_model(model), name, model=model, calibration=None, changes=changes
        )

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
        rule_id = id_for(name, text)
        return self._add("rule", rule_id, name, _writer("fitted.json", text), provenance=provenance)

    def open_rule(self, rule_id: str) -> FittedRule:
        return read_rule(Source.at(self.folder("rule", rule_id) / "fitted.json"), math.inf)

    # Checklists and taxonomies

    def add_checklist(
        self,
        name: str,
        names: Sequence[str],
        common_names: Mapping[str, str] | None = None,
        higher_taxa: Mapping[str, Mapping[str, str]] | None = None,
    ) -> str:
        given = {"common_names": common_names, "higher_taxa": higher_taxa}
        more: dict[str, Any] = {key: value for key, value in given.items() if value}
        content = json.dumps([names, *more.values()] if more else names)
        return self._add("checklist", id_for(name, content), name, names=names, **more)

    def add_taxonomy(self, name: str, taxonomy: Taxonomy) -> str:
        text = json.dumps(taxonomy.to_document())
        taxonomy_id = id_for(name, text)
        return self._add("taxonomy", taxonomy_id, name, _writer("lineages.json", text))

    def open_taxonomy(self, taxonomy_id: str) -> Taxonomy:
        self.record("taxonomy", taxonomy_id)  # It checks the format.
        path = self.folder("taxonomy", taxonomy_id) / "lineages.json"
        try:
            return Taxonomy.from_document(json.loads(path.read_bytes()))
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"{path} is damaged. Load the taxonomy again to repair it.") from error


def _writer(file_name: str, text: str) -> Callable[[Path], None]:
    def write(folder: Path) -> None:
        with atomic_file(folder / file_name) as file:
            file.write(text.encode())

    return write
