"""Adding things to the workspace. Each job ends in a report for the user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shortlist.core import InputError, Scores
from shortlist.data.dataset import Dataset
from shortlist.data.model_folders import ReferencePhotos, has_training_photos, read_training_photos
from shortlist.data.photos import Photo
from shortlist.data.pictures import all_pictures
from shortlist.data.source import Source
from shortlist.data.workspace import Workspace, id_of_model
from shortlist.models.catalogue import BACKBONE, BIOCLIP
from shortlist.models.hub import short_name
from shortlist.workflows.attach import attach_pictures
from shortlist.workflows.classifiers import download_model, load_classifier
from shortlist.workflows.datasets import open_dataset
from shortlist.workflows.derived import add_combined, add_relabelled_or_new
from shortlist.workflows.evidence import calibrate_with
from shortlist.workflows.formatting import counted
from shortlist.workflows.identify import Batch
from shortlist.workflows.progress import Progress
from shortlist.workflows.score import ScoredPhotos, score_photos


@dataclass(frozen=True)
class Report:
    summary: str
    dataset_id: str | None = None
    problems: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """What was left out, under a heading each."""
    model: str | None = None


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
    }
    summary = f"Scored {counted(len(scores), 'photo')} on the {scored.device}."
    if calibrate:
        try:
            calibrate_with(workspace, workspace.open_dataset(dataset_id))
            summary += f" They now calibrate the model; {int(scores.labelled.sum()):,} have labels."
        except InputError as error:
            problems["They do not calibrate the model"] = [error]
    return Report(summary, dataset_id, problems)


def store_photos(workspace: Workspace, name: str, scored: ScoredPhotos | Batch, model: str) -> str:
    if scored.scores is None:
        raise InputError("No photo has been scored. Add some first.")
    remember_model(workspace, model)
    return workspace.add_dataset(
        name,
        scored.scores,
        f"Photos scored by {model_title(workspace, model)} on the {scored.device}.",
        pictures=dict(enumerate(scored.pictures)),
        model=model,
        features=scored.features,
    )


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
    if model not in (BACKBONE.id, BIOCLIP.id):  # Neither names a photo by itself.
        remember_model(workspace, model)
    return Report(f"Downloaded {model}. It now works without a connection.")


def add_ensemble(workspace: Workspace, dataset_ids: Sequence[str], progress: Progress) -> Report:
    progress.step("Reading the scores")
    members = [open_dataset(workspace, dataset_id) for dataset_id in dataset_ids]
    progress.step("Saving")
    dataset_id = add_combined(workspace, members)
    n_models = sum(member.scores.n_members for member in members)
    return Report(f"Combined {n_models} models into an ensemble.", dataset_id)
