"""Getting a classifier ready, and keeping it ready."""

from __future__ import annotations

import threading
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from shortlist.models import hub
from shortlist.models.devices import choose_device
from shortlist.workflows.progress import SILENT, Progress

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier

_loading = threading.Lock()


def download_model(model: str, progress: Progress = SILENT) -> Path:
    def on_bytes(done: int, total: int) -> None:
        progress.step(f"Downloading: {done / 1e6:,.0f} of {total / 1e6:,.0f} MB", done, total)

    progress.step("Looking for the model")
    return hub.fetch(hub.canonical_name(model), on_bytes)


def load_classifier(model: str, device: str = "auto", progress: Progress = SILENT) -> Classifier:
    """Download the model if need be, and load it. The last two stay in memory."""
    folder = download_model(model, progress)
    progress.step("Loading the model")
    saved_at = (folder / "model.safetensors").stat().st_mtime_ns
    # Two threads importing torch or transformers at once can each see the other's half of it.
    with _loading:
        return _load(hub.canonical_name(model), folder, choose_device(device), saved_at)


@lru_cache(maxsize=2)
def _load(name: str, folder: Path, device: str, saved_at: int) -> Classifier:
    from shortlist.models.classifier import Classifier

    return Classifier(name, folder, device)
