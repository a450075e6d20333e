"""Everything that Shortlist stores, in one folder. docs/formats.md describes the layout."""

from __future__ import annotations

import hashlib
import json
import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from shortlist.core import InputError, Scores
from shortlist.data.atomic import atomic_file, atomic_folder
from shortlist.data.dataset import Dataset
from shortlist.data.pictures import PictureFile
from shortlist.data.score_files import read_scores, write_scores

FORMAT_VERSION = 1
_ID = re.compile(r"[a-z0-9-]{1,64}")


@dataclass(frozen=True)
class Workspace:
    """Opening one writes nothing. Each write is atomic."""

    root: Path

    @staticmethod
    def default() -> Workspace:
        home = os.environ.get("SHORTLIST_HOME") or platformdirs.user_data_dir("shortlist", False)
        return Workspace(Path(home).expanduser().absolute())

    def cache_path(self, name: str) -> Path:
        """A place for something that can be made again."""
        return self.root / "cache" / name

    def dataset_names(self) -> dict[str, str]:
        """Names by id. A dataset that cannot be read is listed by its id: opening it says why."""
        names = {}
        for record in self.root.glob("datasets/*/dataset.json"):
            dataset_id = record.parent.name
            if _ID.fullmatch(dataset_id):
                try:
                    names[dataset_id] = str(_read_record(record, "name")["name"])
                except InputError:
                    names[dataset_id] = dataset_id
        return dict(sorted(names.items(), key=lambda item: (item[1].casefold(), item[0])))

    def open_dataset(self, dataset_id: str) -> Dataset:
        folder = self._dataset_folder(dataset_id)
        record = _read_record(folder / "dataset.json", "name", "provenance", "model")
        return Dataset(
            id=dataset_id,
            name=record["name"],
            provenance=record["provenance"],
            scores=read_scores(folder / "scores.npz"),
            pictures=PictureFile(folder / "pictures.sqlite"),
            model=record["model"],
        )

    def add_dataset(
        self,
        name: str,
        scores: Scores,
        provenance: str,
        *,
        pictures: Mapping[int, bytes] | None = None,
        model: str | None = None,
    ) -> str:
        """Store a dataset and give its id. The same name and scores give the same id anywhere."""
        dataset_id = f"{_slug(name)}-{scores.digest[:10]}"
        folder = self.root / "datasets" / dataset_id
        if not folder.exists():
            with atomic_folder(folder) as draft:
                write_scores(scores, draft / "scores.npz")
                PictureFile(draft / "pictures.sqlite").add(pictures or {})
                _write_record(draft / "dataset.json", name=name, provenance=provenance, model=model)
        return dataset_id

    def add_pictures(self, dataset_id: str, pictures: Mapping[int, bytes]) -> None:
        PictureFile(self._dataset_folder(dataset_id) / "pictures.sqlite").add(pictures)

    def calibration_of(self, model: str) -> str | None:
        """The id of the dataset that calibrates a model."""
        path = self._model_record(model)
        return _read_record(path, "calibration")["calibration"] if path.exists() else None

    def set_calibration(self, model: str, dataset_id: str | None) -> None:
        if dataset_id is not None:
            record = _read_record(self._dataset_folder(dataset_id) / "dataset.json", "model")
            if record["model"] != model:
                raise InputError(
                    f"That dataset was not scored by {model}, so it cannot calibrate it. Score "
                    "the photos with this model first."
                )
        _write_record(self._model_record(model), model=model, calibration=dataset_id)

    def _dataset_folder(self, dataset_id: str) -> Path:
        folder = self.root / "datasets" / dataset_id
        if not _ID.fullmatch(dataset_id) or not folder.is_dir():
            raise InputError(
                f"There is no dataset “{dataset_id}” on this computer. Load its score file on "
                "the Data and models page."
            )
        return folder

    def _model_record(self, model: str) -> Path:
        digest = hashlib.sha256(model.encode()).hexdigest()[:10]
        return self.root / "models" / f"{_slug(Path(model).name)}-{digest}" / "model.json"


def _slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "data"


def _write_record(path: Path, **fields: object) -> None:
    with atomic_file(path) as file:
        file.write(json.dumps({"format": FORMAT_VERSION, **fields}, indent=2).encode())


def _read_record(path: Path, *keys: str) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= FORMAT_VERSION:
            return {key: record[key] for key in keys}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is damaged. Restore it from a backup, or remove its folder and add it again."
        ) from error
    raise InputError(
        f"{path} is in format {record['format']}, and this version of Shortlist reads up to "
        f"format {FORMAT_VERSION}. Upgrade Shortlist; the file was left as it is."
    )
