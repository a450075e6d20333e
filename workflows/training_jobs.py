"""Training whose result goes in the workspace. Each job ends in a report for the user."""

from collections.abc import Sequence

from shortlist.data.photos import Photo
from shortlist.data.workspace import Workspace
from shortlist.models.catalogue import BACKBONE
from shortlist.models.example_photos import COLLECTIONS, example_photos
from shortlist.models.hub import short_name
from shortlist.workflows.additions import Report, add_out_of_fold, register_model
from shortlist.workflows.progress import Progress
from shortlist.workflows.train import Material, train_model
from shortlist.workflows.zero_shot import zero_shot_model


def add_trained_model(
    workspace: Workspace, name: str, material: Material, backbone: str | None, progress: Progress
) -> Report:
    folder = workspace.new_model_folder(name)
    training = train_model(
        material, folder, progress, backbone=backbone, cache_folder=workspace.feature_cache
    )
    dataset_id = register_model(workspace, name, folder, training.photos)
    return Report(" ".join(training.summary), dataset_id, training.problems, str(folder))


def add_checklist_model(
    workspace: Workspace, name: str, names: Sequence[str], progress: Progress
) -> Report:
    folder = workspace.new_model_folder(name)
    classes = zero_shot_model(names, folder, progress)
    register_model(workspace, name, folder)
    summary = (
        f"{name} chooses among {len(classes):,} species. Until it is calibrated with labelled "
        "photos, nothing says how often it is right."
    )
    return Report(summary, model=str(folder))


def add_example(workspace: Workspace, key: str, progress: Progress) -> Report:
    material = Material(download_example(workspace, key, progress))
    return add_trained_model(workspace, COLLECTIONS[key].title, material, None, progress)


def download_example(workspace: Workspace, key: str, progress: Progress) -> list[Photo]:
    collection = COLLECTIONS[key]
    progress.step(f"Downloading {collection.title} ({collection.megabytes} MB)")
    return example_photos(collection, workspace.cache_path("examples"))


def add_labelled_photos(
    workspace: Workspace,
    name: str,
    material: Material,
    progress: Progress,
    *,
    backbone: str | None = None,
    device: str = "auto",
) -> Report:
    """A dataset of out-of-fold scores, with no model kept."""
    training = train_model(
        material,
        None,
        progress,
        backbone=backbone,
        device=device,
        cache_folder=workspace.feature_cache,
    )
    provenance = (
        f"Labelled photos, scored by linear heads on {short_name(backbone or BACKBONE.id)}."
    )
    dataset_id = add_out_of_fold(workspace, name, training.photos, provenance)
    return Report(" ".join(training.summary), dataset_id, training.problems)
