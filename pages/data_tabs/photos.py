"""Scoring a folder or zip of photos, and attaching pictures to a score file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.data.photos import Photo, find_photos, uploaded_photos
from shortlist.data.workspace import Workspace
from shortlist.models.hub import is_downloaded
from shortlist.pages.data_tabs import work
from shortlist.ui import resources
from shortlist.ui.model_picker import pick_model
from shortlist.ui.text import plain
from shortlist.workflows import additions


def _photo_source(key: str) -> tuple[str, Callable[[], list[Photo]]] | None:
    """A name for the photos chosen, and a way to list them from a background job."""
    upload = st.file_uploader("A zip of photos", type="zip", key=f"{key}_zip")
    folder = ""
    if not resources.in_classroom():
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


def score(workspace: Workspace, dataset: Dataset | None) -> None:
    st.write("A photo in a sub-folder named after one of the model’s classes gets that label.")
    model, source = pick_model(), _photo_source("score")
    if model is None or source is None:
        work.start_button("Score the photos", "", None)
        st.caption("Say what is in the photos, and where they are.")
        return
    name, photos = source
    work.start_button(
        "Score the photos" if is_downloaded(model) else "Download the model and score the photos",
        "Scoring the photos",
        lambda progress: additions.add_photos(workspace, name, photos(), model, progress),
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
    source = _photo_source("attach")
    work.start_button(
        "Attach the pictures",
        "Attaching pictures",
        source
        and (lambda progress: additions.add_pictures(workspace, dataset, source[1](), progress)),
    )
