"""Adding a model to the workspace, with the photos that it was trained on."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from shortlist.core import Scores
from shortlist.data.photos.pictures import all_pictures
from shortlist.data.records.migration import open_records
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import (
    ReferencePhotos,
    has_training_photos,
    read_training_photos,
)
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONES
from shortlist.models.hub import short_name
from shortlist.workflows.catalogue.report import Change, Report
from shortlist.workflows.photos.classifiers import download_model
from shortlist.workflows.records.named_photos import confirmed_records
from shortlist.workflows.records.record import NO_SITE
from shortlist.workflows.records.withholding import Withholding
from shortlist.workflows.runtime.progress import Progress


def register_model(
    workspace: Workspace,
    name: str,
    folder: Path,
    photos: ReferencePhotos | None = None,
    changes: Sequence[Change] = (),
) -> str | None:
    """Remember a new model, and give the id of the dataset that its out-of-fold scores make."""
    model = str(folder.resolve())
    workspace.disown_scores_of(model)
    workspace.add_model(model, name, [*map(asdict, changes)])
    provenance = f"The photos that {name} was trained on."
    return None if photos is None else add_out_of_fold(workspace, name, photos, provenance)


def add_out_of_fold(
    workspace: Workspace, name: str, photos: ReferencePhotos, provenance: str
) -> str:
    return workspace.add_dataset(
        name,
        _with_sites(workspace, photos.scores),
        provenance,
        pictures=all_pictures(photos.pictures, len(photos.scores)),
        features=photos.features,
        all_labels=photos.labels,
    )


def _with_sites(workspace: Workspace, scores: Scores) -> Scores:
    """Of the photos that are in a survey. The model's own folder never has them."""
    store = open_records(workspace)
    records = Withholding(store).release(confirmed_records(store)).records
    site_of = {at: each.site for each in records if each.site != NO_SITE for at in each.digests}
    sites = [site_of.get(digest, "") for digest in scores.draw_keys or ()]
    if "site" in scores.columns:
        own = scores.columns["site"].tolist()
        sites = [mine or surveyed for mine, surveyed in zip(own, sites, strict=True)]
    return scores.with_columns({"site": sites}) if any(sites) else scores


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
