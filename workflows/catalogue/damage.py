"""Whether a stored item is whole, as far as can be told without reading all of it."""

import zipfile
from pathlib import Path

from shortlist.core import InputError
from shortlist.data.photos.pictures import damage_to
from shortlist.data.store.atomic import recovered
from shortlist.data.store.descriptions import Kind
from shortlist.data.store.model_folders import (
    HEADS,
    has_training_photos,
    is_own_model,
    read_model,
    training_pictures,
)
from shortlist.data.store.workspace import Workspace


def damage_in(workspace: Workspace, kind: Kind, item_id: str) -> str:
    """What is wrong and what to do about it, or nothing."""
    try:
        record, folder = workspace.record(kind, item_id), workspace.folder(kind, item_id)
        if kind == "dataset":
            if not zipfile.is_zipfile(folder / "scores.npz"):
                return "Its scores are damaged. Load the original file again to repair them."
            return damage_to(workspace.pictures_of(item_id))
        if kind == "model":
            return _damage_in_model(Path(record["model"]))
        if kind == "rule":
            workspace.open_rule(item_id)
        elif kind == "taxonomy":
            workspace.open_taxonomy(item_id)
    except InputError as error:
        return str(error)
    return ""


def _damage_in_model(folder: Path) -> str:
    if not folder.is_absolute():  # It is a name on the hub.
        return ""
    if not recovered(folder).is_dir():
        return "Its folder has been moved or deleted. Put it back, or delete the model here."
    if (folder / HEADS).exists() or is_own_model(folder):
        read_model(folder)
    return damage_to(training_pictures(folder)) if has_training_photos(folder) else ""
