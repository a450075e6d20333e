"""Getting a classifier ready, and keeping it ready."""

from __future__ import annotations

import threading
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import (
    LATEST_RECIPE,
    FeatureRecipe,
    backbone_copy,
    check_backbone_copy,
    is_own_model,
    read_model,
)
from shortlist.data.store.workspace import Workspace
from shortlist.models import hub
from shortlist.models.devices import asked_precision, choose_device
from shortlist.workflows.runtime.progress import SILENT, Progress

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier
    from shortlist.models.encoder import Encoder

# Two threads importing torch or transformers at once can each see the other's half of it.
LOADING = threading.Lock()


def download_model(model: str, progress: Progress = SILENT) -> Path:
    progress.step("Looking for the model")
    folder = _fetched(hub.canonical_name(model), progress)
    if is_own_model(folder):
        _fetched(backbone_of(str(folder)), progress)
    return folder


def _fetched(model: str, progress: Progress) -> Path:
    def on_bytes(done: int, total: int) -> None:
        progress.step(f"Downloading: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB", done, total)

    return progress.waiting_for(partial(hub.fetch, model, on_bytes))


def model_title(workspace: Workspace, model: str) -> str:
    item = workspace.items("model").get(id_of_model(model))
    return item.name if item else hub.short_name(model)


def is_ready(model: str) -> bool:
    """Whether it loads without a download, its backbone included."""
    if not is_own_model(Path(model)):
        return hub.is_downloaded(model)
    return hub.is_downloaded(backbone_of(model))


def backbone_of(model: str) -> str:
    return str(backbone_copy(Path(model)) or read_model(Path(model)).backbone)


def load_classifier(model: str, device: str = "auto", progress: Progress = SILENT) -> Classifier:
    """Download the model if need be, and load it. The last two stay in memory."""
    folder = download_model(model, progress)
    if is_own_model(folder):
        trained = read_model(folder)
        encoder = load_encoder(str(folder), device, progress)
        from shortlist.models.classifier import Classifier

        return Classifier(
            str(folder), encoder, trained.heads, trained.classes, ((),) * len(trained.classes)
        )
    progress.step("Loading the model")
    with LOADING:
        return _pretrained(hub.canonical_name(model), folder, choose_device(device), _saved(folder))


def load_encoder(
    backbone: str,
    device: str = "auto",
    progress: Progress = SILENT,
    *,
    recipe: FeatureRecipe = LATEST_RECIPE,
) -> Encoder:
    """A trained model's backbone gives the features that the model was trained on."""
    folder = download_model(backbone, progress)
    if is_own_model(folder):
        check_backbone_copy(folder)
        recipe = read_model(folder).recipe
        return load_encoder(backbone_of(str(folder)), device, progress, recipe=recipe)
    progress.step("Loading the model")
    with LOADING:
        chosen = choose_device(device)
        return _backbone(backbone, folder, chosen, _saved(folder), recipe, asked_precision())


def _saved(folder: Path) -> int:
    return hub.files_in(folder)[-1].stat().st_mtime_ns


@lru_cache(maxsize=2)
def _pretrained(name: str, folder: Path, device: str, saved_at: int) -> Classifier:
    from shortlist.models.classifier import load_pretrained

    return load_pretrained(name, folder, device)


@lru_cache(maxsize=2)
def _backbone(
    name: str,
    folder: Path,
    device: str,
    saved_at: int,
    recipe: FeatureRecipe,
    precision: str | None,
) -> Encoder:
    """`saved_at` and `precision` are here so that a change in either loads it anew."""
    from shortlist.models.classifier import load_backbone

    return load_backbone(name, folder, device, **recipe._asdict())
