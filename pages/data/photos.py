"""Scoring a folder or zip of photos, and attaching pictures to a score file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo, find_photos, uploaded_photos
from shortlist.data.source import Source
from shortlist.data.store.workspace import Workspace
from shortlist.pages.data import work
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.catalogue import new_datasets
from shortlist.workflows.photos.classifiers import is_ready


def photo_source(
    key: str, label: str = "A zip of photos"
) -> tuple[str, Callable[[], list[Photo]]] | None:
    """A name for the photos chosen, and a way to list them from a background job."""
    upload = st.file_uploader(label, type="zip", key=f"{key}_zip")
    path = typed_path(f"{key}_folder", disabled=upload is not None)
    if upload is not None:
        return Path(upload.name).stem, partial(uploaded_photos, upload.name, upload.getvalue())
    return (
        (path.name.removesuffix(".zip") or "photos", partial(find_photos, path)) if path else None
    )


def typed_path(key: str, *, disabled: bool = False) -> Path | None:
    """A classroom's visitor is not asked, since the files would be the host's."""
    if in_classroom():
        return None
    label = "Or the path of a folder or zip on this computer"
    return as_path(st.text_input(label, key=key, disabled=disabled))


def as_path(typed: str | None) -> Path | None:
    typed = (typed or "").strip().strip("\"'")  # Windows puts quotes around a copied path.
    return Path(typed).expanduser() if typed else None


def table_input(key: str) -> Source | None:
    label = "A table with the columns file, species and, if you have it, specimen"
    file = st.file_uploader(label, key=f"{key}_table")
    return None if file is None else Source(file.name, file.getvalue())


def score(workspace: Workspace, dataset: Dataset | None) -> None:
    st.write("A photo in a sub-folder named after one of the model’s classes gets that label.")
    model, source = pick_model(), photo_source("score")
    with st.expander("Labels in a table"):
        table = table_input("score")
    calibrate = st.checkbox(
        "Calibrate the model with these photos",
        key="score_calibrate",
        help="Identify then offers guarantees, shows them as reference photos, and says when a "
        "new photo is unlike them. Use labelled photos that the model was not trained on.",
    )
    if model is None or source is None:
        work.start_button("Score the photos", "", None)
        st.caption("Say what is in the photos, and where they are.")
        return
    name, photos = source
    work.start_button(
        "Score the photos" if is_ready(model) else "Download the model and score the photos",
        "Scoring the photos",
        lambda progress: new_datasets.add_photos(
            workspace, name, photos(), model, progress, table=table, calibrate=calibrate
        ),
    )


def attach(workspace: Workspace, dataset: Dataset | None) -> None:
    item = workspace.items("dataset").get(dataset.id) if dataset else None
    if dataset is None or item is None or not item.own:
        st.info("Pictures go with a dataset of your own. Load a score file, or choose one first.")
        return
    by = f"its id, such as “{dataset.scores.ids[0]}”"
    if not dataset.scores.has_ids:
        by = "its row number counted from 0, as this dataset has no ids"
    st.write(plain(f"Each sample of {dataset.name} takes the file whose name matches {by}."))
    source = photo_source("attach")
    work.start_button(
        "Attach the pictures",
        "Attaching pictures",
        source
        and (lambda progress: new_datasets.add_pictures(workspace, dataset, source[1](), progress)),
    )
