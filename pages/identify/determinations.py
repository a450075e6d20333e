"""The list of saved determinations, and downloads of specimens."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from shortlist.data.records.store import RecordStore
from shortlist.ui.state import messages
from shortlist.ui.state.classroom import in_classroom
from shortlist.workflows.records.files import darwin_core_csv, records_csv, workbook
from shortlist.workflows.records.named_photos import (
    confirmed_records,
    determinations_in,
    withdraw_names,
)
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.withholding import Withholding

_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def downloads(
    store: RecordStore, records: Callable[[], list[Record]], what: str, stem: str
) -> None:
    """The files are made only on a click."""
    for kind, write, file_name, mime in (
        ("CSV", records_csv, f"{stem}.csv", "text/csv"),
        ("Excel", workbook, f"{stem}.xlsx", _EXCEL),
        ("Darwin Core", darwin_core_csv, f"{stem}-darwin-core.csv", "text/csv"),
    ):
        st.download_button(
            f"Download the {what} ({kind})",
            lambda write=write: write(Withholding(store).release(records())),  # type: ignore[misc]
            file_name,
            mime,
            on_click="ignore",
            icon=":material/download:",
        )


def show_saved(store: RecordStore) -> None:
    if not (saved := list(reversed(determinations_in(store).items()))):
        return
    title = f"Saved determinations ({len(saved):,})"
    panel = st.expander(title, key="saved_determinations", on_change="rerun")
    if not panel.open:
        return
    kept = "for this class only" if in_classroom() else "and can join your next training"
    files = store.photos.first_names()
    rows = [(files.get(at), d.name.text, d.person, d.date, d.suggested, d.model) for at, d in saved]
    with panel:
        st.caption(
            f"They are kept with their photos, {kept}. Removing one takes it from every survey."
        )
        event = st.dataframe(
            pd.DataFrame(rows, columns=["Photo", "Name", "By", "Date", "The model said", "Model"]),
            hide_index=True,
            on_select="rerun",
            key=f"determinations {store.log.end}",
        )
        ticked = [saved[row][0] for row in event["selection"]["rows"]]
        with st.container(horizontal=True):
            downloads(
                store, lambda: confirmed_records(store), "records", "shortlist-determinations"
            )
            st.button(
                "Remove the ticked ones",
                disabled=not ticked,
                on_click=_remove,
                args=(store, ticked),
            )


def _remove(store: RecordStore, digests: Sequence[str]) -> None:
    with messages.reporting("Nothing was removed."):
        withdraw_names(store, digests)
