"""Downloading and calibrating models, and combining their scores."""

from functools import partial

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.data.store.workspace import Workspace
from shortlist.models import devices
from shortlist.models.catalogue import CARDS
from shortlist.models.hub import is_downloaded
from shortlist.pages.data import stored
from shortlist.ui import controls, long_work
from shortlist.ui.pickers.model_picker import describe
from shortlist.ui.state.classroom import in_classroom
from shortlist.workflows.catalogue import new_datasets, new_models
from shortlist.workflows.catalogue.datasets import BUILT_IN, dataset_names
from shortlist.workflows.fitting.rule_choice import MIN_PHOTOS_TO_FIT
from shortlist.workflows.identify.known_photos import calibrate_with
from shortlist.workflows.photos.classifiers import model_title

_DEVICES = {
    "auto": "The fastest that works",
    "cpu": "The processor (CPU)",
    "cuda": "An NVIDIA GPU",
    "mps": "Apple’s GPU",
}


def combine(workspace: Workspace, dataset: Dataset | None) -> None:
    st.write(
        "Several models’ scores for the same samples and classes make an ensemble, which shows "
        "where the models disagree. Load a file for each, or score the same photos with each."
    )
    names = {key: name for key, name in dataset_names(workspace).items() if key not in BUILT_IN}
    chosen = st.multiselect("Datasets to combine", list(names), format_func=names.__getitem__)
    job = partial(new_datasets.add_ensemble, workspace, chosen) if len(chosen) > 1 else None
    long_work.start_button("Combine them", "Combining", job)


def show(workspace: Workspace, dataset: Dataset | None) -> None:
    stored.show_items(workspace, "model")
    st.markdown("**Ready made**")
    for column, card in zip(st.columns(len(CARDS), border=True), CARDS.values(), strict=True):
        with column:
            st.markdown(f"**{card.subject}**")
            st.caption(describe(card), help=card.id)
            if not is_downloaded(card.id) and not in_classroom():
                job = partial(new_models.add_model, workspace, card.id)
                long_work.start_button(f"Download ({card.megabytes} MB)", "Getting the model", job)
    if not in_classroom():
        controls.choice(
            st.selectbox,
            "Run models on",
            "device",
            _DEVICES,
            value=devices.preferred_device(),
            on_input=devices.prefer_device,
            width=320,
            help="The choice lasts until Shortlist stops. To keep it, start with --device.",
        )
    # Behind a button because it imports torch, which takes seconds.
    if st.button("Which processor will run them?"):
        with st.spinner("Looking"):
            st.text(f"Models run on the {devices.describe_device(devices.choose_device())}.")

    st.markdown("**Calibration**")
    st.write(
        "Photos that a model has scored show how long its lists should be, from the first new "
        "photo on. With labels, they give guarantees too. They should resemble the "
        "photos to come, and must not be ones that the model was trained on."
    )
    if dataset is None or dataset.model is None or len(dataset.scores) < MIN_PHOTOS_TO_FIT:
        st.caption(f"Score {MIN_PHOTOS_TO_FIT} photos or more, and choose them as the dataset.")
        return
    in_use = workspace.calibration_of(dataset.model) == dataset.id
    title = model_title(workspace, dataset.model)
    st.text(f"{dataset.name} {'calibrates' if in_use else 'can calibrate'} {title}.")
    if st.button("Remove the calibration" if in_use else "Calibrate the model with this dataset"):
        if in_use:
            workspace.set_calibration(dataset.model, None)
        else:
            calibrate_with(workspace, dataset)
        st.rerun()
