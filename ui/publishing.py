"""Under each analysis: its charts and tables as files, and the Python that gives its figures."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from shortlist.data.store.ids import slug
from shortlist.data.tables.saving import TABLE_WRITERS
from shortlist.ui.state import resources
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain

_LABELS = {".tex": "LaTeX"}


def show() -> None:
    found = exhibits()
    if found.charts or found.tables:
        files = st.expander("Save the charts and tables", key="figures", on_change="rerun")
        if files.open:
            with files:
                _offer_files()
    if found.script:
        code = st.expander("Show the Python", key="python", on_change="rerun")
        if code.open:
            from shortlist.workflows.catalogue.exports import script_zip

            code.code(found.script.text, "python")
            code.download_button(
                "Download it with its scores",
                partial(script_zip, resources.workspace(), found.script),
                "shortlist-script.zip",
                on_click="ignore",
                icon=":material/download:",
            )


def _offer_files() -> None:
    import pandas as pd

    from shortlist.charts.figures import FIGURE_WRITERS, title_of

    for at, drawing in enumerate(draw() for draw in exhibits().charts):
        _offer(f"Chart: {title_of(drawing)}", f"chart {at}", FIGURE_WRITERS, drawing)
    for at, rows in enumerate(filter(None, exhibits().tables)):
        title = ", ".join(header.strip() for header in [*rows[0]][:3])
        _offer(f"Table: {title}", f"table {at}", TABLE_WRITERS, pd.DataFrame(rows))


def _offer(title: str, key: str, writers: Mapping[str, Callable[[Any], bytes]], what: Any) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(title), width="stretch")
        for ending, write in writers.items():
            label, name = _LABELS.get(ending, ending[1:].upper()), slug(title) + ending
            st.download_button(
                label, partial(write, what), name, on_click="ignore", key=key + ending
            )
