"""Training whose result goes in the workspace. Each job ends in a report for the user."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from shortlist.core import InputError, Taxonomy
from shortlist.data.photos.finding import Photo, check_outside, find_photos
from shortlist.data.records.migration import open_records
from shortlist.data.source import Source
from shortlist.data.store.model_folders import check_destination, is_own_model
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE
from shortlist.models.example_photos import COLLECTIONS, example_photos
from shortlist.models.hub import short_name
from shortlist.workflows.catalogue.new_models import add_out_of_fold, register_model
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.records.named_photos import named_photos, names_now
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.studies.taxonomies import load_taxonomy, placed
from shortlist.workflows.training.retraining import change_table
from shortlist.workflows.training.species_report import species_table
from shortlist.workflows.training.train import Material, TaxonomyOf, train_model
from shortlist.workflows.training.training_report import Training
from shortlist.workflows.training.zero_shot import zero_shot_model


def add_trained_model(
    workspace: Workspace, name: str, material: Material, backbone: str | None, progress: Progress
) -> Report:
    folder = workspace.new_model_folder(name)
    training = train_model(
        material, folder, progress, backbone=backbone, cache_folder=workspace.feature_cache
    )
    dataset_id = register_model(workspace, name, folder, training.photos, training.changes)
    tables = {
        "Every species": species_table(training.species),
        "The earlier model and the new one, on the same photos": change_table(training.changes),
    }
    summary = " ".join(training.summary)
    return Report(summary, dataset_id, training.problems, str(folder), training.advice, tables)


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
        f"Labelled photos, scored by a model built on {short_name(backbone or BACKBONE.id)}."
    )
    dataset_id = add_out_of_fold(workspace, name, training.photos, provenance)
    return Report(" ".join(training.summary), dataset_id, training.problems)


def train_into(
    workspace: Workspace,
    images: Path,
    out: Path,
    progress: Progress = SILENT,
    *,
    labels: Path | None,
    backbone: str | None,
    determinations: bool,
    top_down: bool,
    taxonomy: Path | None,
    device: str,
) -> tuple[Training, str | None]:
    """Train on the photos at a path, and list the model in the workspace."""
    check_destination(out)
    hierarchy: TaxonomyOf | None = Taxonomy.from_names if top_down else None
    if taxonomy:
        hierarchy = partial(placed, load_taxonomy(Source.at(taxonomy)))
    photos = []
    if str(images) in COLLECTIONS and not images.exists():
        photos = download_example(workspace, str(images), progress)
    elif not is_own_model(images):
        photos = find_photos(images)
        check_outside(out, images)
    material = Material(
        photos,
        Source.if_any(labels),
        str(images) if is_own_model(images) else None,
        named_photos(open_records(workspace)) if determinations else (),
        names_now(open_records(workspace)) if is_own_model(images) else {},
    )
    return train_and_list(workspace, material, out, progress, backbone, device, hierarchy)


def train_and_list(
    workspace: Workspace,
    material: Material,
    out: Path,
    progress: Progress,
    backbone: str | None,
    device: str,
    hierarchy: TaxonomyOf | None = None,
) -> tuple[Training, str | None]:
    """Into a folder of the user's. Also gives the id of its dataset, if that could be stored."""
    out = out.resolve()
    training = train_model(
        material,
        out,
        progress,
        backbone=backbone,
        top_down=hierarchy,
        device=device,
        cache_folder=workspace.feature_cache,
    )
    try:
        return training, register_model(workspace, out.name, out, training.photos, training.changes)
    except InputError as error:
        training.omissions.notices.append(f"The dashboard will not list the model. {error}")
        return training, None
