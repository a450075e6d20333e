"""What Identify shows before it has a photo."""

from functools import cache

import streamlit as st

from shortlist.data.examples.thesis import sample_flower
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.ui import layout, navigation
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import name_html
from shortlist.ui.state import photo_tray, resources
from shortlist.workflows.identify.kept_photos import KeptPhotos
from shortlist.workflows.wording.formatting import counted

_SPECIES_SHOWN = 16


def show(model: str | None) -> None:
    kept = KeptPhotos.latest(resources.workspace())
    if kept and (photos := kept.photos()):
        st.button(
            f"Bring back the {counted(len(photos), 'photo')} from last time",
            on_click=photo_tray.bring_back,
            args=(kept.key,),
        )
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
    picture.image(_flower(), "The sample flower. Photo by danielbuechele, CC BY 2.0.")
    with words:
        st.markdown(
            "**Each photo gets a card**, with a short list of names and one of four verdicts: one "
            "likely species, ambiguous, model unsure, or unfamiliar.\n\n"
            "**You have the last word.** Confirm a name or give another, and download the lists "
            "as a spreadsheet.\n\n"
            "**Good photos help.** Fill the frame with one plant, or one leaf."
        )
        navigation.SURVEYS.link("A whole day’s photos? Start a survey")


@cache
def _flower() -> bytes:
    return thumbnail(load_image(sample_flower().read()), 640)
