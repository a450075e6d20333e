"""Adding a dataset to the workspace, from a file, photos or other datasets."""

from collections.abc import Sequence
from pathlib import Path

from shortlist.core import InputError, Scores
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo
from shortlist.data.source import Source
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.datasets import open_dataset
from shortlist.workflows.catalogue.derived import add_combined, add_relabelled_or_new
from shortlist.workflows.catalogue.new_models import remember_model
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.identify.known_photos import calibrate_with
from shortlist.workflows.photos.classifiers import load_classifier, model_title
from shortlist.workflows.photos.picture_matching import attach_pictures
from shortlist.workflows.photos.scoring import ScoredPhotos, score_photos
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.wording.formatting import counted


def add_score_file(workspace: Workspace, file_name: str, scores: Scores) -> Report:
    name, provenance = Path(file_name).stem, f"Read from {file_name}."
    dataset_id = add_relabelled_or_new(workspace, name, scores, provenance)
    return Report(f"Loaded {counted(len(scores), 'sample')} from {file_name}.", dataset_id)


def add_photos(
    workspace: Workspace,
    name: str,
    photos: Sequence[Photo],
    model: str,
    progress: Progress,
    *,
    table: Source | None = None,
    calibrate: bool = False,
) -> Report:
    workspace.check_room(n_photos=len(photos))
    classifier = load_classifier(model, progress=progress)
    scored = score_photos(
        photos, classifier, progress, cache_folder=workspace.feature_cache, table=table
    )
    scores = scored.required_scores()
    progress.step("Saving")
    dataset_id = store_photos(workspace, name, scored, scored.model)
    problems: dict[str, Sequence[object]] = {
        "Left out": scored.unreadable,
        "Names that gave no label, as the model has no such class": scored.unmatched_folders,
        "About the labels": scores.notices,
    }
    summary = f"Scored {counted(len(scores), 'photo')} on the {scored.device}."
    if calibrate:
        try:
            calibrate_with(workspace, workspace.open_dataset(dataset_id))
            summary += f" They now calibrate the model; {int(scores.labelled.sum()):,} have labels."
        except InputError as error:
            problems["They do not calibrate the model"] = [error]
    return Report(summary, dataset_id, problems)


def store_photos(workspace: Workspace, name: str, scored: ScoredPhotos, model: str) -> str:
    remember_model(workspace, model)
    return workspace.add_dataset(
        name,
        scored.required_scores(),
        f"Photos scored by {model_title(workspace, model)} on the {scored.device}.",
        pictures=dict(enumerate(scored.pictures)),
        model=model,
        features=scored.features,
    )


def add_pictures(
    workspace: Workspace, dataset: Dataset, photos: Sequence[Photo], progress: Progress
) -> Report:
    attached = attach_pictures(workspace, dataset, photos, progress)
    if not attached.count and not attached.unreadable:
        raise InputError(
            f"No file matches an id. The first id is “{dataset.scores.ids[0]}” and the first file "
            f"is “{photos[0].name}”. Name the files after the ids."
        )
    lost, unused = attached.ids_without_picture, attached.unused_files
    problems: dict[str, Sequence[object]] = {
        f"{counted(len(lost), 'id')} matched no file, or more than one": lost,
        f"{counted(len(unused), 'file')} went with no sample": unused,
        "Could not be read": attached.unreadable,
    }
    summary = (
        f"Attached pictures to {attached.count:,} of {counted(len(dataset.scores), 'sample')}."
    )
    return Report(summary, problems=problems)


def add_ensemble(workspace: Workspace, dataset_ids: Sequence[str], progress: Progress) -> Report:
    progress.step("Reading the scores")
    members = [open_dataset(workspace, dataset_id) for dataset_id in dataset_ids]
    progress.step("Saving")
    dataset_id = add_combined(workspace, members)
    n_models = sum(member.scores.n_members for member in members)
    return Report(f"Combined {n_models} models into an ensemble.", dataset_id)
