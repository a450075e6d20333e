"""A day's photos in, records out."""

from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.pages.data.work import show_report
from shortlist.pages.surveys import contact_sheets, one_by_one, results, setup, start, work
from shortlist.pages.surveys.desk import Desk
from shortlist.ui import controls, layout
from shortlist.ui.state import resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.surveys import learning
from shortlist.workflows.surveys.originals import Originals
from shortlist.workflows.surveys.survey import Survey

_TABS = {
    "sheets": "Sheets",
    "photo": "One by one",
    "learn": "Learn from my corrections",
    "results": "Results",
    "setup": "Sites and photos",
}
_CLOSED = dict.fromkeys(("survey", "tab", "sheet", "photo", "review"))


def _show(survey: Survey) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="survey-title"):
        st.title(plain(survey.name), anchor=False, width="content")
        st.markdown(f"**{survey.progress}**" if survey.photos else "", width="stretch")
        st.button("All surveys", on_click=view.update, args=(_CLOSED,))
    with st.container(horizontal=True, vertical_alignment="center"):
        tab = controls.tabs(_TABS) if survey.photos else "setup"
        if tab == "photo":
            one_by_one.pick_photos()
    with st.container():
        work.keep_up_to_date(survey)
        desk, problems = Desk(survey), st.container()
        if tab in ("sheets", "photo") and survey.warning_of_changes:
            st.caption(f":orange[:material/warning:] **{survey.warning_of_changes}**")
    if tab == "sheets":
        contact_sheets.show(desk)
        layout.notes(survey.files.fact("cautions", ()))
    elif tab == "photo":
        one_by_one.show(desk)
    elif tab == "learn":
        _learn(survey)
    elif tab == "results":
        results.show(survey)
    elif survey.photos or not work.is_running(survey):
        setup.show(survey)
    # Last, as looking for files takes a while. The reviewer needs the screen, and names its own.
    if tab != "photo":
        with problems:
            _problems(survey, recheck=tab == "setup")


def _problems(survey: Survey, *, recheck: bool) -> None:
    """Files are not looked for at every press, as they may lie on a slow drive."""
    key, origins = f"moved from {survey.id}", [entry.origin for entry in survey.photos]
    if recheck or st.session_state.get(key, (None,))[0] != origins:
        st.session_state[key] = origins, Originals(survey.files).moved(survey.photos)
    layout.warn_of("Left out", survey.left_out)
    layout.warn_of("Moved, and shown as small copies", st.session_state[key][1])


def _learn(survey: Survey) -> None:
    st.write(
        "This trains a new model on the old one’s photos and on those that you named to species "
        "here. It then sorts the open photos again. The old model stays, and so do your names."
    )
    reason = learning.why_not_learn(survey)
    if in_classroom():
        reason = "In a classroom, only the host can train a model."
    st.button(
        "Learn from my corrections",
        type="primary",
        on_click=work.start,
        args=(survey, "Learning", partial(learning.learn, survey)),
        disabled=bool(reason) or work.is_running(survey),
    )
    if reason:
        st.info(reason)
    if report := work.last_report(survey):
        show_report(report, opened=[learning.BEFORE_AND_AFTER])


workspace, opened = resources.workspace(), None
if survey_id := view.get("survey"):
    try:
        opened = Survey(workspace, survey_id)
    except InputError as error:
        st.warning(plain(str(error)))
if opened is None:
    start.show(workspace)
else:
    _show(opened)
