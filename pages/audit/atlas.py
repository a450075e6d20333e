"""The map of the dataset, and the samples in a region of it."""

import math
import re
from dataclasses import replace
from functools import partial

import streamlit as st

from shortlist.charts.datasets.atlas import DRAGGED, PRESSED, atlas_chart
from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, waiting
from shortlist.ui.cards.gallery import grid
from shortlist.ui.state import view
from shortlist.ui.state.exhibits import exhibits
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.looks import Region
from shortlist.workflows.studies.by_column import useful_columns
from shortlist.workflows.wording.formatting import counted

_KEY, _DEEPEST = "audit_atlas", 3


def show(dossier: Dossier) -> None:
    audit = dossier.audit
    by = "what the model sees in them" if audit.dataset.features else "their scores"
    layout.headline(
        "Samples that are alike lie together on this map.",
        f"They are placed by {by}. A larger dot holds more samples. Long distances mean nothing. "
        "Click a dot, or drag across a region, to see its samples.",
    )
    colourings = {"label": "Label" if audit.has_labels else "Best name", "ambiguity": "Ambiguity"}
    columns = {f"column-{name}": name for name in useful_columns(audit.scores)}
    colour = controls.segments("Colour by", "colour", colourings | columns, wrap=True)
    zoom = _regions_in(view.get("zoom"))[:_DEEPEST]
    if not audit.has_atlas(zoom):
        waiting.wait_for(
            audit, f"Drawing the map{' closer' * len(zoom)}", partial(audit.atlas, zoom=zoom)
        )
    atlas, names = audit.atlas(zoom=zoom), audit.scores.classes
    if colour in columns:
        groups, names = audit.scores.column(columns[colour]).groups
        atlas = replace(atlas, classes=groups[atlas.rows])
    region = (*_regions_in(view.get("region")), atlas.most_ambiguous)[0]
    chart = atlas_chart(atlas.by_cell(), names, region, by_label=colour != "ambiguity")
    st.vega_lite_chart(
        spec=chart.to_vega_lite(), key=_KEY, on_select=_take_region, alt="A map of the samples"
    )
    exhibits().charts.append(chart.drawing)
    rows = atlas.rows_in(region)
    with st.container(horizontal=True, vertical_alignment="center"):
        can_zoom = len(zoom) < _DEEPEST and 2 < len(rows) < len(atlas.rows)
        st.button(
            "Zoom in on the frame", on_click=_zoom, args=((*zoom, region),), disabled=not can_zoom
        )
        st.button("Zoom out", on_click=_zoom, args=(zoom[:-1],), disabled=not zoom)
        st.caption(
            f"The frame holds {counted(len(rows), 'sample')}. The most ambiguous come first."
        )

    def card(row: int) -> str:
        title = dossier.standing(row) if audit.label_of(row) else "No label"
        return deciding.review_card(dossier, row, title, "map", marked=dossier.is_flagged(row))

    grid(rows.tolist(), card)
    deciding.show_tally(dossier)


def _regions_in(text: str) -> tuple[Region, ...]:
    found = (re.fullmatch(",".join([r"(-?\d{1,2})"] * 4), part) for part in text.split(";"))
    return tuple((int(it[1]), int(it[2]), int(it[3]), int(it[4])) for it in found if it)


def _zoom(regions: tuple[Region, ...]) -> None:
    view.update({"zoom": ";".join(",".join(map(str, each)) for each in regions), "region": None})


def _take_region() -> None:
    selection = st.session_state[_KEY]["selection"]
    if box := selection.get(DRAGGED):
        ends = [(math.ceil(min(box[axis])), math.floor(max(box[axis]))) for axis in "xy"]
    elif dots := selection.get(PRESSED):
        ends = [(dots[0][axis], dots[0][axis]) for axis in "xy"]
    else:
        return
    view.update({"region": ",".join(str(end) for pair in ends for end in pair)})
