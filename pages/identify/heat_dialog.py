"""The dialog that shows which parts of a photo speak for a name."""

from collections.abc import Callable
from functools import cache, partial

import streamlit as st

from shortlist.core import InputError
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import dialogs
from shortlist.ui.text import plain
from shortlist.workflows.identify.heat_map import HeatMaps
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.name_search import likeliest_first
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.wording.formatting import percent

_SIDE = 700


def open_heat_dialog(identification: Identification, specimen: int) -> None:
    batch = identification.batch

    @cache
    def maps_of(row: int) -> HeatMaps:
        return HeatMaps(load_image(batch.photos[row].read()), load_classifier(batch.model))

    dialogs.open_dialog("Where the model looked", partial(_draw, identification, specimen, maps_of))


def _draw(
    identification: Identification, specimen: int, maps_of: Callable[[int], HeatMaps], key: str
) -> None:
    rows, ids = identification.rows[specimen].tolist(), identification.photos.ids
    name = st.selectbox(
        "For the name", likeliest_first(identification.specimens, specimen), key=f"name {key}"
    )
    row = rows[0]
    if len(rows) > 1:
        row = st.selectbox("In the photo", rows, format_func=ids.__getitem__, key=f"photo {key}")
    try:
        with st.spinner("Covering each part of the photo in turn", show_time=True):
            maps = maps_of(row)
    except InputError as error:
        st.error(plain(str(error)))
        return
    column = identification.unrestricted.classes.index(name)
    jpegs = [identification.batch.pictures[row], thumbnail(maps.picture(column), _SIDE)]
    st.html(render("subject", name=ids[row], jpegs=jpegs))
    whole, covered = map(percent, maps.probabilities(column))
    st.caption(
        "Yellow parts speak most for this name, and dark blue ones not at all. Covering one part "
        f"of the photo can take it from {whole} to {covered}. If the yellow lies on a label, a "
        "ruler or a hand, do not trust the name."
    )
