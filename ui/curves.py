"""A curve that reads out its figures under the pointer, and sets a slider at a click."""

import streamlit as st
from altair import LayerChart

from shortlist.charts.plot import Plot, as_vega_lite
from shortlist.charts.pointing import PICKED, Stops, with_stops
from shortlist.ui.state import view


def show(
    chart: Plot | LayerChart,
    stops: Stops,
    setting: str,
    *,
    alt: str,
    **changes: object,
) -> None:
    """A click also makes the other `changes`."""
    key, picks = f"curve_{setting}", f"picks of {setting}"

    def take_click() -> None:
        for stop in st.session_state[key]["selection"][PICKED]:
            view.update({setting: float(stop["at"]), **changes})
            st.session_state[picks] = st.session_state.get(picks, 0) + 1

    spec = with_stops(as_vega_lite(chart), stops, st.session_state.get(picks, 0))
    st.vega_lite_chart(spec=spec, key=key, on_select=take_click, selection_mode=PICKED, alt=alt)
