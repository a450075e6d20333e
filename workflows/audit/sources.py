"""What there is to audit at a path: a model, labelled photos, a stored dataset or a score file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from shortlist.core import Scores
from shortlist.core.names.class_names import some_of
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import find_photos
from shortlist.data.photos.pictures import damage_to
from shortlist.data.source import Source
from shortlist.data.store.model_folders import is_own_model, read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.datasets import names_dataset, open_dataset
from shortlist.workflows.photos.picture_matching import pictures_for
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training import training_jobs
from shortlist.workflows.training.train import Material


def dataset_at(
    workspace: Workspace,
    source: str,
    read: Callable[[], Scores],
    progress: Progress = SILENT,
    *,
    labels: Path | None,
    backbone: str | None,
    device: str,
) -> tuple[Dataset, list[str]]:
    """The dataset, and what the user should be told of it. `read` reads it as a score file."""
    path = Path(source)
    if is_own_model(path):
        photos, about = read_training_photos(path), "A model’s training photos."
        return Dataset(
            "",
            path.name,
            about,
            photos.scores,
            photos.pictures,
            all_labels=photos.labels,
            features=lambda: photos.features,
        ), []
    if photos_at(source):
        added = training_jobs.add_labelled_photos(
            workspace,
            path.resolve().name.removesuffix(".zip"),
            Material(find_photos(path), Source.if_any(labels)),
            progress,
            backbone=backbone,
            device=device,
        )
        problems = [
            f"{what}: {some_of(items, 3)}" for what, items in added.problems.items() if items
        ]
        return workspace.open_dataset(str(added.dataset_id)), [added.summary, *problems]
    if names_dataset(workspace, source) and labels is None:
        return open_dataset(workspace, source), []
    return Dataset("", path.stem, f"Read from {path.name}.", read()), []


def photos_at(source: str) -> Path | None:
    """The path, if `dataset_at` would take it for labelled photos."""
    path = Path(source)
    return (
        path
        if (path.is_dir() or path.suffix.lower() == ".zip") and not is_own_model(path)
        else None
    )


def with_pictures(
    dataset: Dataset, images: Path | None, progress: Progress = SILENT
) -> tuple[Dataset, list[str]]:
    """With the pictures in `images` in place of its own, if any are given."""
    if images is None:
        return dataset, list(filter(None, [damage_to(dataset.pictures)]))
    pictures = pictures_for(dataset.scores.ids, find_photos(images), progress).pictures
    note = f"{len(pictures):,} of {len(dataset.scores):,} samples have a picture."
    return replace(dataset, pictures=pictures), [note]
