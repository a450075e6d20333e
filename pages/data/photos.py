"""Scoring a folder or zip of photos, and attaching pictures to a score file."""

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.data.store.workspace import Workspace
from shortlist.ui import long_work
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.pickers.photo_source import photo_source, table_input
from shortlist.ui.text import plain
from shortlist.workflows.catalogue import new_datasets
from shortlist.workflows.photos.classifiers import is_ready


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
        long_work.start_button("Score the photos", "", None)
        st.caption("Say what is in the photos, and where they are.")
        return
    name, photos = source
    long_work.start_button(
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
    long_work.start_button(
        "Attach the pictures",
        "Attaching pictures",
        source
        and (lambda progress: new_datasets.add_pictures(workspace, dataset, source[1](), progress)),
    )
