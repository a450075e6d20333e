"""Confirming and correcting names, and the list of those that are saved."""

import datetime
from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from shortlist.core import InputError
from shortlist.core.names import ClassNames
from shortlist.data.determinations import Determination, Determined
from shortlist.data.spreadsheets import csv_bytes, excel_bytes
from shortlist.ui import card_buttons, resources
from shortlist.ui.text import plain
from shortlist.workflows.specimen_records import Row, darwin_core, determination_rows
from shortlist.workflows.survey import Survey

_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def load() -> list[Determined]:
    if problem := st.session_state.pop("determination problem", None):
        st.error(plain(problem))
    try:
        return resources.workspace().determinations.all()
    except InputError as error:
        st.error(plain(str(error)))
        return []


def person_input(saved: Sequence[Determined]) -> None:
    st.session_state.setdefault("person", saved[0].determination.person if saved else "")
    st.text_input("Your name, for determinations", key="person", persist_state="session")


def _reporting(change: Callable[..., None], *arguments: object) -> None:
    """A callback runs before the page, which could not show its error."""
    try:
        change(*arguments)
    except InputError as error:
        st.session_state["determination problem"] = f"The determination was not changed. {error}"


def _best_name(survey: Survey, specimen: int) -> str:
    return survey.specimens.classes[int(survey.specimens.take([specimen]).top(1)[0][0, 0])]


def _save(survey: Survey, specimen: int, name: str, model: str) -> None:
    classes = survey.unrestricted.classes
    known = ClassNames(classes).columns(name)
    determination = Determination(
        specimen=survey.specimens.ids[specimen],
        name=classes[known[0]] if known else " ".join(name.split()),
        suggested=_best_name(survey, specimen),
        model=model,
        person=st.session_state.get("person", "").strip(),
        date=datetime.date.today().isoformat(),
    )
    photos = [survey.batch.photos[row] for row in survey.rows[specimen]]
    _reporting(resources.workspace().determinations.save, determination, photos)


def buttons_html(survey: Survey, specimen: int, *, determined: bool) -> str:
    first = {"withdraw": "Undo"} if determined else {"confirm": "✓ Confirm"}
    hints = {"confirm": f"Save it as {_best_name(survey, specimen)}."}
    return card_buttons.html(specimen, hints, **first, correct="Another name")


def take_determinations(survey: Survey, model: str) -> None:
    """Act on the buttons of the specimens' cards."""
    remove = resources.workspace().determinations.remove
    card_buttons.listen(
        len(survey.rows),
        {"correct": lambda specimen: _correct(survey, specimen, model)},
        confirm=lambda specimen: _save(survey, specimen, _best_name(survey, specimen), model),
        withdraw=lambda specimen: _reporting(remove, survey.digests(specimen)),
    )


@st.dialog("Give it another name")
def _correct(survey: Survey, specimen: int, model: str) -> None:
    sample = survey.specimens.take([specimen])
    st.text(sample.ids[0])
    ranked = [sample.classes[column] for column in sample.top(sample.n_classes)[0][0]]
    name = st.selectbox(
        "Name",
        list(dict.fromkeys([*ranked, *survey.unrestricted.classes])),
        index=None,
        accept_new_options=True,
        placeholder="Choose a name, or type a new one",
        key="corrected_name",
    )
    if st.button("Save", type="primary", disabled=not name) and name:
        _save(survey, specimen, name, model)
        st.rerun()


def downloads(rows: Callable[[], list[Row]], what: str, stem: str) -> None:
    """The rows are made only on a click."""

    def workbook() -> bytes:
        made = rows()
        return excel_bytes({"Specimens": made, "Darwin Core": darwin_core(made)})

    for kind, content, file_name, mime in (
        ("CSV", lambda: csv_bytes(rows()), f"{stem}.csv", "text/csv"),
        ("Excel", workbook, f"{stem}.xlsx", _EXCEL),
        (
            "Darwin Core",
            lambda: csv_bytes(darwin_core(rows()), for_excel=False),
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


def show_saved(saved: Sequence[Determined]) -> None:
    if not saved:
        return
    with st.expander(f"Saved determinations ({len(saved):,})", key="saved_determinations"):
        kept = "until you leave" if resources.in_classroom() else "and can join your next training"
        st.caption(f"They are kept with their photos, {kept}. Tick rows to remove them.")
        rows = determination_rows(saved)
        headers = ["Specimen", "Photos", "Name", "By", "Date", "The model said", "Model"]
        event = st.dataframe(
            pd.DataFrame(rows).set_axis(headers, axis=1),
            hide_index=True,
            on_select="rerun",
            key=f"determinations {saved[0].id} {len(saved)}",
        )
        ticked = [digest for row in event["selection"]["rows"] for digest in saved[row].photos]
        with st.container(horizontal=True):
            downloads(lambda: rows, "determinations", "shortlist-determinations")
            st.button(
                "Remove the ticked ones",
                disabled=not ticked,
                on_click=_reporting,
                args=(resources.workspace().determinations.remove, ticked),
            )
