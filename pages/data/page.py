"""Choosing a dataset, adding one from scores or photos, and looking after what is stored."""

import streamlit as st

from shortlist.core import InputError
from shortlist.data.dataset import Dataset
from shortlist.pages.data import load_scores, models, photos, plant_models, stored
from shortlist.ui import layout, long_work, navigation
from shortlist.ui.keeping import FOR_A_VISITOR
from shortlist.ui.state import resources, view
from shortlist.ui.state.binding import key_for
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.wording.formatting import counted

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
            " ".join([dataset.provenance, *scores.notices]),
        )
        navigation.EXPLORE.link("Explore it")
    if in_classroom():
        st.info(FOR_A_VISITOR)
    long_work.show_outcome()

TABS = {
    "scores": ("Load scores", load_scores.show),
    "plants": ("Plant models", plant_models.show),
    "photos": ("Score photos", photos.score),
    "pictures": ("Attach pictures", photos.attach),
    "ensemble": ("Ensemble", models.combine),
    "examples": ("Examples", plant_models.examples),
    "models": ("Models", models.show),
    "stored": ("Stored", stored.show),
}
key_of = {title: key for key, (title, _) in TABS.items()}
opened = TABS.get(view.get("tab"), TABS["scores"])[0]
key = key_for("tab", opened, lambda title: view.update({"tab": key_of[title]}))
tabs = st.tabs(list(key_of), default=opened, key=key, on_change="rerun")
for tab, (_, show) in zip(tabs, TABS.values(), strict=True):
    with tab:
        try:
            show(workspace, dataset)
        except InputError as error:
            st.error(plain(str(error)))
