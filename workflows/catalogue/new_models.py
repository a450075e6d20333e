"""Adding a model to the workspace, with the photos that it was trained on."""

from pathlib import Path

from shortlist.data.photos.pictures import all_pictures
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import (
    ReferencePhotos,
    has_training_photos,
    read_training_photos,
)
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONES
from shortlist.models.hub import short_name
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.photos.classifiers import download_model
from shortlist.workflows.runtime.progress import Progress


def register_model(
    workspace: Workspace, name: str, folder: Path, photos: ReferencePhotos | None = None
) -> str | None:
    """Remember a new model, and give the id of the dataset that its out-of-fold scores make."""
    model = str(folder.resolve())
    workspace.disown_scores_of(model)
    workspace.add_model(model, name)
    provenance = f"The photos that {name} was trained on."
    return None if photos is None else add_out_of_fold(workspace, name, photos, provenance)


def add_out_of_fold(
    workspace: Workspace, name: str, photos: ReferencePhotos, provenance: str
) -> str:
    return workspace.add_dataset(
        name,
        photos.scores,
        provenance,
        pictures=all_pictures(photos.pictures, len(photos.scores)),
        features=photos.features,
        all_labels=photos.labels,
    )


def model_title(workspace: Workspace, model: str) -> str:
    item = workspace.items("model").get(id_of_model(model))
    return item.name if item else short_name(model)


def remember_model(workspace: Workspace, model: str) -> None:
    """A visitor has only the host's models, and a record of their own would hide the host's."""
    if workspace.host is not None or id_of_model(model) in workspace.items("model"):
        return
    folder = Path(model)
    if has_training_photos(folder):  # It was trained on another computer.
        register_model(workspace, short_name(model), folder, read_training_photos(folder))
    else:
        workspace.add_model(model, short_name(model))


def add_model(workspace: Workspace, model: str, progress: Progress) -> Report:
    download_model(model, progress)
    if model not in BACKBONES:
        remember_model(workspace, model)
    return Report(f"Downloaded {model}. It now works without a connection.")
