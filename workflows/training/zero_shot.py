"""From a list of names to a model folder."""

from collections.abc import Sequence
from pathlib import Path

from shortlist.core import (
    InputError,
)
from shortlist.core.names.species import SpeciesName, are_scientific
from shortlist.data.store import model_folders
from shortlist.data.store.model_folders import OwnModel
from shortlist.models import hub
from shortlist.models.catalogue import BIOCLIP
from shortlist.models.devices import choose_device
from shortlist.workflows.photos import classifiers
from shortlist.workflows.photos.labelling import one_spelling
from shortlist.workflows.runtime.progress import SILENT, Progress


def zero_shot_model(
    names: Sequence[str],
    out: Path,
    progress: Progress = SILENT,
    *,
    backbone: str | None = None,
    device: str = "auto",
) -> tuple[str, ...]:
    """Write a model that chooses among these names, and give its classes."""
    model_folders.check_destination(out)
    classes = tuple(dict.fromkeys(one_spelling(names)))
    if len(classes) < 2:
        raise InputError("A model needs two or more names to choose from. Add to the checklist.")
    source = hub.canonical_name(backbone or BIOCLIP.id)
    folder = classifiers.download_model(source, progress)
    if model_folders.is_own_model(folder) or hub.library_of(folder) != "open_clip":
        raise InputError(f"{source} cannot read names. Choose an open_clip model, such as BioCLIP.")
    prompts = (
        [SpeciesName.of(name).bare for name in classes] if are_scientific(classes) else classes
    )
    progress.step("Loading the model")
    with classifiers.LOADING:
        from shortlist.models.clip import heads_for_names

    heads = heads_for_names(
        source,
        folder,
        prompts,
        choose_device(device),
        lambda done: progress.step("Reading the names", done, len(classes)),
    )
    model_folders.write_model(out, OwnModel(classes, heads, source))
    return classes
