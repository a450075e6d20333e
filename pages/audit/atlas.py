"""The map of the dataset, and the samples in a region of it."""

import math
import re

import streamlit as st

from shortlist.charts.atlas import DRAGGED, PRESSED, atlas_chart
from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, waiting
from shortlist.ui.cards.gallery import grid
from shortlist.ui.state import view
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.looks import Region
from shortlist.workflows.wording.formatting import counted

_KEY = "audit_atlas"


def show(dossier: Dossier) -> None:
    audit = dossier.audit
    by = "what the model sees in them" if audit.dataset.features else "their scores"
    layout.headline(
        "Samples that are alike lie together on this map.",
        f"They are placed by {by}. A larger dot holds more samples. Long distances mean nothing. "
        "Click a dot, or drag across a region, to see its samples.",
    )
    colourings = {"label": "Label" if audit.has_labels else "Best name", "ambiguity": "Ambiguity"}
    colour = controls.segments("Colour by", "colour", colourings)
    if not audit.has_atlas:
        waiting.wait_for(audit, "Drawing the map", audit.atlas)
    atlas = audit.atlas()
    region = _linked_region() or atlas.most_ambiguous
    chart = atlas_chart(atlas.by_cell(), audit.scores.classes, region, by_label=colour == "label")
    st.vega_lite_chart(
        spec=chart.to_vega_lite(), key=_KEY, on_select=_take_region, alt="A map of the samples"
    )
    rows = atlas.rows_in(region)
    st.caption(f"The frame holds {counted(len(rows), 'sample')}. The most ambiguous come first.")

    def card(row: int) -> str:
        title = dossier.standing(row) if audit.label_of(row) else "No label"
        return deciding.review_card(dossier, row, title, marked=dossier.is_flagged(row))

    grid(rows.tolist(), card)
    deciding.show_tally(dossier)


def _linked_region() -> Region | None:
    if found := re.fullmatch(",".join([r"(-?\d{1,2})"] * 4), view.get("region")):
        return int(found[1]), int(found[2]), int(found[3]), int(found[4])
    return None


def _take_region() -> None:
    selection = st.session_state[_KEY]["selection"]
    if box := selection.get(DRAGGED):
        ends = [(math.ceil(min(box[axis])), math.floor(max(box[axis]))) for axis in "xy"]
    elif dots := selection.get(PRESSED):
        ends = [(dots[0][axis], dots[0][axis]) for axis in "xy"]
    else:
        return
    view.update({"region": ",".join(str(end) for pair in ends for end in pair)})
