"""Taking the review away: the corrected labels, a new folder of images, or a new model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.data.photos.finding import Photo
from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, long_work
from shortlist.ui.pickers.photo_source import as_path, photo_source
from shortlist.ui.state import resources
from shortlist.ui.state.classroom import in_classroom
from shortlist.workflows.audit import corrections, label_findings
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.training.training_jobs import add_trained_model
from shortlist.workflows.wording.formatting import counted


def show(dossier: Dossier) -> None:
    headline = label_findings.corrected_error(dossier) or "No label has been corrected yet."
    layout.headline(
        headline,
        f"{label_findings.tally(dossier)} Reviews mostly fall on disputed labels, so errors that "
        "flatter the model are the last to be put right.",
    )
    drop = False
    if likely := len(dossier.undecided(dossier.likely_wrong)):
        label = f"Also leave out the {counted(likely, 'unreviewed label')} likely to be wrong"
        drop = controls.switch(label, "drop_likely")

    def corrected(now: Dossier) -> Dossier:
        return corrections.without_likely_wrong(now) if drop and now.forecast else now

    deciding.download_labels(dossier, corrected)
    if in_classroom():
        st.caption("Copying images and training need Shortlist on your own computer.")
        return
    training, copying = st.columns(2, gap="large", border=True)
    with training:
        _train(corrected(dossier))
    with copying:
        _copy(corrected(dossier))


def _train(dossier: Dossier) -> None:
    dataset, workspace = dossier.audit.dataset, resources.workspace()
    has_pictures = bool(len(dataset.pictures))
    layout.section(
        "Train again",
        "This makes a model from the dataset’s pictures and their corrected labels, and opens its "
        "own audit."
        if has_pictures
        else "This needs the pictures. Attach them on Data and models.",
    )

    def train(progress: Progress) -> Report:
        name = f"{dataset.name.removesuffix(', corrected')}, corrected"
        material, backbone = corrections.material(dossier, None), corrections.backbone_of(dossier)
        return add_trained_model(workspace, name, material, backbone, progress)

    long_work.start_button(
        "Train on the corrected labels", "Training", train if has_pictures else None
    )


def _copy(dossier: Dossier) -> None:
    layout.section(
        "Make a new folder of images",
        "Shortlist keeps only small pictures, so say where the originals are. They are copied into "
        "a folder for each corrected label.",
    )
    source = photo_source("originals", "A zip of the original images")
    originals = as_path(st.session_state.get("originals_folder"))
    out = as_path(
        st.text_input(
            "The new folder", key="corrected_folder", placeholder=str(Path("~", "corrected"))
        )
    )

    job = partial(_write_images, dossier, source[1], originals, out) if source and out else None
    long_work.start_button("Copy the images", "Making the new folder", job, primary=False)


def _write_images(
    dossier: Dossier,
    photos: Callable[[], list[Photo]],
    originals: Path | None,
    out: Path,
    progress: Progress,
) -> Report:
    corrections.check_new_folder(out, originals)
    return Report(corrections.write_images(dossier, photos(), out.absolute(), progress))
