"""What Identify shows before it has a photo."""

import streamlit as st

from shortlist.ui import layout, navigation
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import name_html
from shortlist.ui.flower import FLOWER_CREDIT, flower_jpeg
from shortlist.ui.state import photo_tray, resources
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.wording.formatting import counted

_SPECIES_SHOWN = 16


def show(model: str | None) -> None:
    store = resources.records()
    store.tidy()
    if latest := next((key for key, s in store.surveys.settings().items() if not s.name), None):
        n_photos = photo_tray.n_photos_in(StoredSurvey(store, latest))
        label = f"Bring back the {counted(n_photos, 'photo')} from last time"
        if n_photos:
            st.button(label, on_click=photo_tray.open_photos, args=(latest,))
    if not (model and _known_species(model)):
        _how_it_goes()


def _known_species(model: str) -> bool:
    if not (sources := resources.known_photos(model).sources):
        return False
    source, classes = sources[0], sources[0].scores.classes
    row_of = {label: row for row, label in enumerate(source.labels.tolist()) if label >= 0}
    shown = sorted(row_of)[:: -(-len(row_of) // _SPECIES_SHOWN) or 1]
    layout.section(
        "What this model knows",
        f"Reference photos of {len(shown):,} of its {len(classes):,} names. It does best on photos "
        "taken like these.",
    )
    pairs = [(name_html(classes[at], classes), source.pictures.get(row_of[at])) for at in shown]
    st.html(render("gallery", named_jpegs=pairs))
    return True


def _how_it_goes() -> None:
    picture, words = st.columns([1, 2], gap="medium", vertical_alignment="center")
    picture.image(flower_jpeg(640), f"The sample flower. {FLOWER_CREDIT}", alt="An orange dahlia")
    with words:
        st.markdown(
            "**Each photo gets a card**, with a short list of names and one of four verdicts: one "
            "likely species, ambiguous, model unsure, or unfamiliar.\n\n"
            "**You have the last word.** Confirm a name or give another, and download the lists "
            "as a spreadsheet.\n\n"
            "**Good photos help.** Fill the frame with one plant, or one leaf."
        )
        navigation.SURVEYS.link("A whole day’s photos? Start a survey")
