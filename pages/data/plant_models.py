"""Three ways to a model that knows plants, and the example collections."""

from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.data.records.migration import open_records
from shortlist.data.store.model_folders import has_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import (
    BACKBONE,
    BIOCLIP,
    EUROPEAN_PLANTS,
    PLANTS,
    QUICKER_BACKBONE,
    ModelCard,
)
from shortlist.models.example_photos import COLLECTIONS
from shortlist.models.hub import is_downloaded
from shortlist.ui import layout, long_work, navigation
from shortlist.ui.pickers.checklist_input import checklist_input
from shortlist.ui.pickers.model_picker import describe, own_models
from shortlist.ui.pickers.photo_source import photo_source, table_input
from shortlist.ui.state import resources
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.catalogue import new_models
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.records.named_photos import determinations_in, named_photos, names_now
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.training import training_jobs
from shortlist.workflows.training.retraining import change_sentence, change_table, changes_of
from shortlist.workflows.training.species_report import advice, each_species, species_table
from shortlist.workflows.training.train import Material
from shortlist.workflows.wording.formatting import counted

_HOST_ONLY = "In a classroom, only the host makes models. They can share one with you."


def show(workspace: Workspace, dataset: Dataset | None) -> None:
    ways = (
        (BACKBONE.subject, BACKBONE, _train),
        ("Ready made", EUROPEAN_PLANTS, _ready_made),
        (BIOCLIP.subject, BIOCLIP, _from_checklist),
    )
    for column, (title, card, form) in zip(st.columns(3, border=True), ways, strict=True):
        with column:
            st.markdown(f"**{title}**")
            st.caption(describe(card))
            if in_classroom() and card is not EUROPEAN_PLANTS:
                st.info(_HOST_ONLY)
            else:
                form(workspace)
            _download_ahead(workspace, card)
            if card is EUROPEAN_PLANTS:
                _worldwide(workspace)
    _each_species()


def _each_species() -> None:
    """The training report's advice again, for any model and at any later time."""
    if not (trained := _trained_models()):
        return
    model = st.selectbox(
        "See how each species fares in",
        list(trained),
        index=None,
        format_func=trained.__getitem__,
        placeholder="Choose a model of yours",
        key="species_of",
    )
    if model is not None:
        if changes := changes_of(resources.workspace(), model):
            st.write(plain(change_sentence(changes)))
            with st.expander("The earlier model and this one, species by species"):
                layout.table(change_table(changes))
        species = each_species(resources.known_photos(model).sources[0])
        long_work.show_advice(advice(species))
        layout.table(species_table(species))


def _trained_models() -> dict[str, str]:
    return {model: name for model, name in own_models().items() if has_training_photos(Path(model))}


def _download_ahead(workspace: Workspace, card: ModelCard) -> None:
    if not is_downloaded(card.id) and not in_classroom():
        job = partial(new_models.add_model, workspace, card.id)
        label = f"Download for offline use ({card.megabytes} MB)"
        long_work.start_button(label, "Getting the model", job)


def _train(workspace: Workspace) -> None:
    source = photo_source("train", "A zip with a folder of photos for each species")
    trained, saved = _trained_models(), determinations_in(resources.records())
    earlier = None
    if trained:
        earlier = st.selectbox(
            "Start from the photos of",
            list(trained),
            index=None,
            format_func=trained.__getitem__,
            placeholder="No earlier model",
            key="train_earlier",
        )
    label = f"Add my {counted(len(saved), 'determination')}"
    with_saved = saved and st.checkbox(label, key="train_determinations", wrap=True)
    quicker = st.checkbox(
        f"Quicker, but more often wrong ({QUICKER_BACKBONE.megabytes} MB)",
        key="train_quicker",
        wrap=True,
        disabled=earlier is not None,
        help="A smaller network looks at the photos, in about a third of the time.",
    )
    card = QUICKER_BACKBONE if quicker else BACKBONE
    with st.expander("Labels in a table, and more"):
        table = table_input("train")
        st.caption("Without one, a folder inside a species’ folder is taken as one specimen.")
        backbone = st.text_input(
            "Another network to look with",
            placeholder=card.id,
            key="train_backbone",
            disabled=earlier is not None,
        )
    usual = f"{trained[earlier]}, retrained" if earlier else source[0] if source else "My plants"
    name = (st.text_input("Name", placeholder=usual, key="train_name") or "").strip() or usual

    def train(progress: Progress) -> Report:
        photos, store = source[1]() if source else (), open_records(workspace)
        determinations = named_photos(store) if with_saved else []
        material = Material(photos, table, earlier, determinations, names_now(store))
        chosen = None if earlier else (backbone or "").strip() or (card.id if quicker else None)
        return training_jobs.add_trained_model(workspace, name, material, chosen, progress)

    long_work.start_button("Train", "Training", train if source or earlier or with_saved else None)


def _ready_made(workspace: Workspace) -> None:
    st.write(
        "It needs nothing from you. To learn how often it is right on your flora, and to get "
        "guarantees, give it labelled photos under Score photos."
    )
    navigation.IDENTIFY.link("Identify with it", subject="europe")


def _worldwide(workspace: Workspace) -> None:
    st.markdown("**For other regions**")
    st.caption(describe(PLANTS))
    navigation.IDENTIFY.link("Identify with this one", subject="plants")
    _download_ahead(workspace, PLANTS)


def _from_checklist(workspace: Workspace) -> None:
    given, job = checklist_input("zero_shot"), None
    if given is not None:
        name, names = Path(given[0]).stem, given[1].names
        job = partial(training_jobs.add_checklist_model, workspace, name, names)
    long_work.start_button("Make the model", "Making the model", job)


def examples(workspace: Workspace, dataset: Dataset | None) -> None:
    if in_classroom():
        st.info(_HOST_ONLY)
        return
    st.write("Each is downloaded on request and trained on, which gives a dataset and a model.")
    for column, (key, collection) in zip(
        st.columns(3, border=True), COLLECTIONS.items(), strict=True
    ):
        with column:
            st.markdown(f"**{collection.title}**")
            st.caption(plain(f"{collection.holds}. {collection.credit}."))
            job = partial(training_jobs.add_example, workspace, key)
            long_work.start_button(
                f"Get {collection.title} ({collection.megabytes} MB)", collection.title, job
            )
