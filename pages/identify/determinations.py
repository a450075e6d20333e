"""The list of saved determinations, and downloads of specimens."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import pandas as pd
import streamlit as st

from shortlist.core import InputError
from shortlist.data.store.determinations import Determined
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.pages.identify.card_actions import UNCHANGED
from shortlist.ui.state import messages, resources
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.identify.darwin_core import Row, darwin_core
from shortlist.workflows.identify.specimen_records import (
    determination_rows,
    fields_of,
    workbook,
)

_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def load(workspace: Workspace) -> list[Determined]:
    with suppress(InputError):  # `show_saved` says why.
        return workspace.determinations.all()
    return []


def downloads(rows: Callable[[], list[Row]], what: str, stem: str) -> None:
    """The rows are made only on a click."""
    for kind, content, file_name, mime in (
        ("CSV", lambda: csv_bytes(rows()), f"{stem}.csv", "text/csv"),
        ("Excel", lambda: workbook(rows()), f"{stem}.xlsx", _EXCEL),
        (
            "Darwin Core",
            lambda: csv_bytes(darwin_core(rows())),
            f"{stem}-darwin-core.csv",
            "text/csv",
        ),
    ):
        st.download_button(
            f"Download the {what} ({kind})",
            content,
            file_name,
            mime,
            on_click="ignore",
            icon=":material/download:",
        )


def show_saved() -> None:
    store = resources.workspace().determinations
    try:
        saved = store.all()
    except InputError as error:
        st.error(plain(str(error)))
        return
    if not saved:
        return
    with st.expander(f"Saved determinations ({len(saved):,})", key="saved_determinations"):
        kept = "for this class only" if in_classroom() else "and can join your next training"
        st.caption(f"They are kept with their photos, {kept}. Tick rows to remove them.")
        rows = list(map(fields_of, saved))
        headers = ["Specimen", "Photos", "Name", "By", "Date", "The model said", "Model"]
        event = st.dataframe(
            pd.DataFrame(rows).set_axis(headers, axis=1),
            hide_index=True,
            on_select="rerun",
            key=f"determinations {saved[0].id} {len(saved)}",
        )
        ticked = [digest for row in event["selection"]["rows"] for digest in saved[row].photos]
        with st.container(horizontal=True):
            downloads(
                lambda: determination_rows(store.all()),
                "determinations",
                "shortlist-determinations",
            )
            st.button(
                "Remove the ticked ones", disabled=not ticked, on_click=_remove, args=(ticked,)
            )


def _remove(digests: Sequence[str]) -> None:
    with messages.reporting(UNCHANGED):
        resources.workspace().determinations.remove(digests)
