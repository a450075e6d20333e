"""Asking what is in the photos, which chooses the model."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import streamlit as st

from shortlist.core import InputError
from shortlist.core.rejection.verdicts import ENOUGH_PHOTOS
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import is_own_model, made_at, read_labels
from shortlist.models.catalogue import CARDS, EUROPEAN_PLANTS, OBJECTS, PLANTS, ModelCard
from shortlist.models.hub import canonical_name, is_downloaded
from shortlist.ui import controls, navigation
from shortlist.ui.state import resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import distinct_names

_CARDS = {"europe": EUROPEAN_PLANTS, "plants": PLANTS, "objects": OBJECTS}


def pick_model(question: str = "What is in the photos?") -> str | None:
    """The model's name; None until the user has answered."""
    workspace, classroom = resources.workspace(), in_classroom()
    offered = set(map(id_of_model, CARDS))
    known = {key: item.name for key, item in workspace.items("model").items() if key not in offered}
    options = {key: card.subject for key, card in _CARDS.items()}
    if trained := own_models():
        options = {"own": "My own plants"} | options
    if known or not classroom:
        options["other"] = "Another model"
    subject = controls.segments(question, "subject", options, required=False, wrap=True)
    if not subject:
        return None
    if subject == "own":
        by_id = {id_of_model(model): model for model in trained}
        titles = distinct_names({key: trained[model] for key, model in by_id.items()})
        chosen = controls.choice(st.selectbox, "Model", "model", titles)
        if chosen != view.get("model"):  # Or a model made in another tab would take its place.
            view.update({"model": chosen, "page": view.get("page")})
            view.write_url()
        return by_id[chosen]
    if subject not in _CARDS:
        choices = distinct_names(known) if classroom else {"": "A new one"} | distinct_names(known)
        if known and (key := controls.choice(st.selectbox, "Model", "model", choices)):
            return str(workspace.record("model", key)["model"])
        typed = st.text_input(
            "A model’s folder, or its name on Hugging Face",
            placeholder="microsoft/resnet-50",
            key="other_model",
            persist_state="session",
        )
        return canonical_name(typed or "") or None
    card = _CARDS[subject]
    st.caption(describe(card))
    if card.warning:
        st.warning(card.warning, icon=":material/warning:")
    if card is not OBJECTS and not classroom:
        navigation.DATA.link("Or make a model of your own flora", tab="plants")
    if classroom and card is not OBJECTS and not is_downloaded(card.id):
        st.info("The host has not downloaded this model. Ask them to, or choose another.")
        return None
    return card.id


def own_models() -> dict[str, str]:
    """The names of the models that Shortlist made, by their folders.

    The newest is first, but one from very few photos comes after all the others.
    """
    workspace, found = resources.workspace(), {}
    for key, item in workspace.items("model").items():
        with suppress(InputError):  # The Stored tab lists a damaged record.
            if is_own_model(Path(model := workspace.record("model", key)["model"])):
                found[model] = item.name
    return dict(sorted(found.items(), key=lambda pair: _place_of(Path(pair[0]))))


def _place_of(model: Path) -> tuple[bool, int]:
    labels = None
    with suppress(InputError):
        labels = read_labels(model)
    is_thin = labels is not None and np.median(np.bincount(labels)) < ENOUGH_PHOTOS
    return bool(is_thin), -made_at(model)


def describe(card: ModelCard) -> str:
    size = f"A download of {card.megabytes} MB, {'done' if is_downloaded(card.id) else 'once'}"
    return plain(f"Knows {card.knows} {size}. Licence: {card.licence}.")
