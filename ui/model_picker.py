"""Asking what is in the photos, which chooses the model."""

import streamlit as st

from shortlist.data.workspace import id_of_model
from shortlist.models.catalogue import CARDS, OBJECTS, PLANTS, ModelCard
from shortlist.models.hub import canonical_name, is_downloaded
from shortlist.ui import controls, resources, view
from shortlist.ui.text import plain
from shortlist.workflows.datasets import distinct_names

_CARDS = {"plants": PLANTS, "objects": OBJECTS}


def pick_model() -> str | None:
    """The model's name; None until the user has answered."""
    workspace, classroom = resources.workspace(), resources.in_classroom()
    offered = set(map(id_of_model, CARDS))
    known = {key: item.name for key, item in workspace.items("model").items() if key not in offered}
    options = {key: card.subject for key, card in _CARDS.items()}
    if known or not classroom:
        options["other"] = "Another model"
    subject = view.get("subject") if view.get("subject") in options else None
    st.segmented_control(
        "What is in the photos?",
        list(options),
        format_func=options.__getitem__,
        **controls.showing("subject", subject),
    )
    if subject is None:
        return None
    if subject not in _CARDS:
        choices = distinct_names(known) if classroom else {"": "A new one"} | distinct_names(known)
        if known and (key := controls.choice(st.selectbox, "Model", "model", choices)):
            return str(workspace.record("model", key)["model"])
        typed = st.text_input(
            "Hugging Face name, or folder, of a timm or transformers image classifier",
            placeholder="microsoft/resnet-50",
            key="other_model",
            persist_state="session",
        )
        return canonical_name(typed or "") or None
    card = _CARDS[subject]
    st.caption(describe(card))
    if card.warning:
        st.warning(card.warning, icon=":material/warning:")
    if classroom and card is not OBJECTS and not is_downloaded(card.id):
        st.info("The host has not downloaded this model. Ask them to, or choose another.")
        return None
    return card.id


def describe(card: ModelCard) -> str:
    size = "Downloaded" if is_downloaded(card.id) else f"A download of {card.megabytes} MB, once"
    return plain(f"Knows {card.knows} {size}. Licence: {card.licence}.")
