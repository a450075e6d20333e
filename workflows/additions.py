"""Adding things to the workspace. Each job ends in a report for the user."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shortlist.core import InputError, Scores, combine
from shortlist.data.dataset import Dataset
from shortlist.data.photos import Photo
from shortlist.data.workspace import Workspace
from shortlist.models.hub import short_name
from shortlist.workflows.attach import attach_pictures
from shortlist.workflows.classifiers import download_model, load_classifier
from shortlist.workflows.datasets import open_dataset
from shortlist.workflows.formatting import counted
from shortlist.workflows.progress import Progress
from shortlist.workflows.score import score_photos


@dataclass(frozen=True)
class Report:
    summary: str
    dataset_id: str | None = None
    problems: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """What was left out, under a heading each."""


def add_score_file(workspace: Workspace, file_name: str, scores: Scores) -> Report:
    dataset_id = workspace.add_dataset(Path(file_name).stem, scores, f"Read from {file_name}.")
    return Report(f"Loaded {counted(len(scores), 'sample')} from {file_name}.", dataset_id)


def add_photos(
    workspace: Workspace, name: str, photos: Sequence[Photo], model: str, progress: Progress
) -> Report:
    scored = score_photos(photos, load_classifier(model, progress=progress), progress)
    scores = scored.required_scores()
    progress.step("Saving")
    dataset_id = store_photos(workspace, name, scores, scored.pictures, scored.model, scored.device)
    problems: dict[str, Sequence[object]] = {
        "Left out": scored.unreadable,
        "Folders that gave no label, as the model has no such class": scored.unmatched_folders,
    }
    summary = f"Scored {counted(len(scores), 'photo')} on the {scored.device}."
    return Report(summary, dataset_id, problems)


def store_photos(
    workspace: Workspace,
    name: str,
    scores: Scores,
    pictures: Sequence[bytes],
    model: str,
    device: str,
) -> str:
    remember_model(workspace, model)
    provenance = f"Photos scored by {short_name(model)} on the {device}."
    return workspace.add_dataset(
        name, scores, provenance, pictures=dict(enumerate(pictures)), model=model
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


def remember_model(workspace: Workspace, model: str) -> None:
    """A visitor has only the host's models, and a record of their own would hide the host's."""
    if workspace.host is None:
        workspace.add_model(model, short_name(model))


def add_model(workspace: Workspace, model: str, progress: Progress) -> Report:
    download_model(model, progress)
    remember_model(workspace, model)
    return Report(f"Downloaded {model}. It now works without a connection.")


def add_ensemble(workspace: Workspace, dataset_ids: Sequence[str], progress: Progress) -> Report:
    progress.step("Reading the scores")
    members = [open_dataset(workspace, dataset_id) for dataset_id in dataset_ids]
    scores = combine([member.scores for member in members])
    in_same_order = [m for m in members if not m.scores.has_ids or m.scores.ids == scores.ids]
    source = max((member.pictures for member in in_same_order), key=len)
    pictures = {row: jpeg for row in range(len(scores)) if (jpeg := source.get(row)) is not None}
    progress.step("Saving")
    dataset_id = workspace.add_dataset(
        f"{members[0].name} ensemble",
        scores,
        f"An ensemble of: {'; '.join(member.name for member in members)}.",
        pictures=pictures,
    )
    return Report(f"Combined {scores.n_members} models into an ensemble.", dataset_id)
