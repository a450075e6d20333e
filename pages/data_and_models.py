"""Choosing a dataset, adding one from scores or photos, and looking after what is stored."""

import streamlit as st

from shortlist.core import InputError
from shortlist.data.dataset import Dataset
from shortlist.pages.data_tabs import load_scores, models, photos, stored, work
from shortlist.ui import layout, navigation, resources
from shortlist.ui.text import plain
from shortlist.workflows.formatting import counted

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
    if resources.in_classroom():
        st.info("What you add here is seen only by you, and is gone when you reload or leave.")
    work.show_outcome()

TABS = {
    "Load scores": load_scores.show,
    "Score photos": photos.score,
    "Attach pictures": photos.attach,
    "Ensemble": models.combine,
    "Models": models.show,
    "Stored": stored.show,
}
for tab, show in zip(st.tabs(list(TABS), key="data_tab"), TABS.values(), strict=True):
    with tab:
        try:
            show(workspace, dataset)
        except InputError as error:
            st.error(plain(str(error)))
