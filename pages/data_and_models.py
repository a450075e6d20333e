"""Choosing a dataset, adding one from scores or photos, and looking after models."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.core import InputError
from shortlist.data.dataset import Dataset
from shortlist.data.photos import Photo, find_photos, uploaded_photos
from shortlist.data.score_files import SUFFIXES, parse_scores
from shortlist.data.workspace import Workspace
from shortlist.models.catalogue import CARDS
from shortlist.models.devices import choose_device, describe_device
from shortlist.models.hub import is_downloaded
from shortlist.ui import job_status, layout, navigation, resources, view
from shortlist.ui.model_picker import describe, pick_model
from shortlist.ui.text import plain
from shortlist.workflows import additions
from shortlist.workflows.datasets import BUILT_IN, dataset_names
from shortlist.workflows.formatting import counted
from shortlist.workflows.identify import MIN_PHOTOS_TO_FIT
from shortlist.workflows.progress import Progress

SLOT = "data"


def begin(title: str, work: Callable[[Progress], additions.Report]) -> None:
    st.session_state.pop("data report", None)
    job_status.start(SLOT, title, work)


def show_outcome() -> None:
    if job := job_status.finished(SLOT):
        job_status.release(SLOT)
        st.session_state["data report"] = job
        if job.state == "done" and job.result.dataset_id:
            view.update({"dataset": job.result.dataset_id})
        st.rerun()
    job = st.session_state.get("data report")
    if job is None:
        return
    if job.state == "done":
        st.success(plain(job.result.summary))
        for title, items in job.result.problems.items():
            layout.warn_of(title, items)
    elif job.state == "failed":
        st.error(plain(job.message))
    else:
        st.info("Stopped. Nothing was changed.")


def photo_source(key: str) -> tuple[str, Callable[[], list[Photo]]] | None:
    """A name for the photos chosen, and a way to list them from a background job."""
    upload = st.file_uploader("A zip of photos", type="zip", key=f"{key}_zip")
    folder = ""
    if resources.on_own_computer():
        folder = st.text_input(
            "Or the path of a folder or zip on this computer",
            key=f"{key}_folder",
            disabled=upload is not None,
        )
    if upload is not None:
        return Path(upload.name).stem, partial(uploaded_photos, upload.name, upload.getvalue())
    # Windows puts quotes around a copied path.
    if typed := (folder or "").strip().strip("\"'"):
        path = Path(typed).expanduser()
        return path.name.removesuffix(".zip") or "photos", partial(find_photos, path)
    return None


def load_scores(workspace: Workspace, busy: bool) -> None:
    st.write(
        "A table with a column of probabilities for each class, and optional `id` and `label` "
        "columns. Or an `.npz` with `probs` or `logits`, and optional `labels`, `classes` and "
        "`ids`."
    )
    file = st.file_uploader("A score file", type=list(SUFFIXES), key="score_file")
    logits = st.checkbox("The numbers are logits, not probabilities")
    if st.button("Load the scores", type="primary", disabled=busy or file is None) and file:
        name, data = file.name, file.getvalue()
        begin(
            "Reading the scores",
            lambda _: additions.add_score_file(
                workspace, name, parse_scores(data, name, logits=logits)
            ),
        )
        st.rerun()


def score_folder(workspace: Workspace, busy: bool) -> None:
    st.write("A photo in a sub-folder named after one of the model’s classes gets that label.")
    model, source = pick_model(), photo_source("score")
    fetch = "Download the model and score" if model and not is_downloaded(model) else "Score"
    ready = model is not None and source is not None and not busy
    if st.button(f"{fetch} the photos", type="primary", disabled=not ready) and model and source:
        name, photos = source
        begin(
            "Scoring the photos",
            lambda progress: additions.add_photos(workspace, name, photos(), model, progress),
        )
        st.rerun()
    if model is None or source is None:
        st.caption("Say what is in the photos, and where they are.")


def attach_pictures(workspace: Workspace, dataset: Dataset | None, busy: bool) -> None:
    if dataset is None or dataset.id in BUILT_IN:
        st.info("Pictures go with a dataset of your own. Load a score file, or choose one first.")
        return
    by = f"its id, such as “{dataset.scores.ids[0]}”"
    if not dataset.scores.has_ids:
        by = "its row number counted from 0, as this dataset has no ids"
    st.write(plain(f"Each sample of {dataset.name} takes the file whose name matches {by}."))
    source = photo_source("attach")
    if st.button("Attach the pictures", type="primary", disabled=busy or not source) and source:
        photos = source[1]
        begin(
            "Attaching pictures",
            lambda progress: additions.add_pictures(workspace, dataset, photos(), progress),
        )
        st.rerun()


def combine_models(workspace: Workspace, busy: bool) -> None:
    st.write(
        "Several models’ scores for the same samples and classes make an ensemble, which shows "
        "where the models disagree. Load a file for each, or score the same photos with each."
    )
    names = {key: name for key, name in dataset_names(workspace).items() if key not in BUILT_IN}
    chosen = st.multiselect("Datasets to combine", list(names), format_func=names.__getitem__)
    if st.button("Combine them", type="primary", disabled=busy or len(chosen) < 2):
        begin("Combining", partial(additions.add_ensemble, workspace, chosen))
        st.rerun()


def calibration(workspace: Workspace, dataset: Dataset | None) -> None:
    st.markdown("**Calibration**")
    st.write(
        "Photos that a model has scored can set its cuts, so that Identify offers average-K from "
        "the first new photo. With labels, it offers guarantees too. They should resemble the "
        "photos to come, and must not be ones that the model was trained on."
    )
    if dataset is None or dataset.model is None or len(dataset.scores) < MIN_PHOTOS_TO_FIT:
        st.caption(f"Score {MIN_PHOTOS_TO_FIT} photos or more, and choose them as the dataset.")
        return
    in_use = workspace.calibration_of(dataset.model) == dataset.id
    st.text(f"{dataset.name} {'calibrates' if in_use else 'can calibrate'} {dataset.model}.")
    if st.button("Remove the calibration" if in_use else "Calibrate the model with this dataset"):
        workspace.set_calibration(dataset.model, None if in_use else dataset.id)
        st.rerun()


def models(workspace: Workspace, dataset: Dataset | None, busy: bool) -> None:
    for column, card in zip(st.columns(len(CARDS), border=True), CARDS.values(), strict=True):
        with column:
            st.markdown(f"**{card.subject}**")
            st.text(card.id)
            st.caption(describe(card))
            if not is_downloaded(card.id):
                st.button(
                    f"Download ({card.megabytes} MB)",
                    disabled=busy,
                    on_click=begin,
                    args=("Getting the model", partial(additions.add_model, card.id)),
                )
    # Behind a button because it imports torch, which takes seconds.
    if st.button("Which processor will run them?"):
        with st.spinner("Looking"):
            st.text(f"Models run on the {describe_device(choose_device())}.")
    calibration(workspace, dataset)


def choose_dataset(workspace: Workspace, dataset: Dataset | None) -> None:
    for dataset_id, name in dataset_names(workspace).items():
        current = dataset is not None and dataset.id == dataset_id
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "In use" if current else "Use",
                key=f"use {dataset_id}",
                width=90,
                disabled=current,
                on_click=view.update,
                args=({"dataset": dataset_id},),
            )
            st.text(name)
    if resources.on_own_computer():
        st.caption(plain(f"Your datasets are kept in {workspace.root}."))


st.title("Data and models", anchor=False)
workspace = resources.workspace()
dataset: Dataset | None = None
with st.container():
    try:
        dataset = resources.current_dataset()
    except InputError as error:
        st.error(plain(str(error)))
    else:
        scores = dataset.scores
        layout.headline(
            f"{dataset.name} has {counted(len(scores), 'sample')} of "
            f"{counted(scores.n_classes, 'class')}; {int(scores.labelled.sum()):,} have a label "
            f"and {len(dataset.pictures):,} a picture.",
            dataset.provenance,
        )
        navigation.EXPLORE.link("Explore it")
    show_outcome()

busy = job_status.job_in(SLOT) is not None
tabs = st.tabs(
    ["Load scores", "Score photos", "Attach pictures", "Ensemble", "Datasets", "Models"],
    key="data_tab",
)
with tabs[0]:
    load_scores(workspace, busy)
with tabs[1]:
    score_folder(workspace, busy)
with tabs[2]:
    attach_pictures(workspace, dataset, busy)
with tabs[3]:
    combine_models(workspace, busy)
with tabs[4]:
    choose_dataset(workspace, dataset)
with tabs[5]:
    models(workspace, dataset, busy)
