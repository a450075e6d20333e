"""Drawing a lesson's pictures, in type that the back row can read."""

from typing import Any

import streamlit as st

from shortlist.charts.fitting_the_screen import for_the_room
from shortlist.ui import controls
from shortlist.ui.text import plain
from shortlist.workflows.lessons.lesson import Scene


def show(scene: Scene, specs: list[dict[str, Any]], source: str) -> None:
    if scene.html_beside:
        left, *places = st.columns([5, 2])
        left.html(scene.html)
    else:
        if scene.html:
            st.html(scene.html)
        places = st.columns(len(specs) or 1)
    room = "short" if scene.html and not scene.html_beside else "tall"
    for at, (place, spec) in enumerate(zip(places, specs, strict=False)):
        sized = for_the_room(spec, projector=controls.is_on("projector"))
        frame = place.container(key=f"sl-chart-{room}-{at}", height=320, border=False)
        frame.vega_lite_chart(spec=sized, width="stretch", height="stretch")
    st.caption(plain(f"{scene.caption} {source}"))
