"""A day's photos in, records out."""

from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.pages.surveys import (
    all_photos,
    contact_sheets,
    one_by_one,
    results,
    setup,
    start,
    work,
)
from shortlist.pages.surveys.drawn_survey import DrawnSurvey
from shortlist.ui import controls, layout, navigation, presenting
from shortlist.ui.long_work import show_report
from shortlist.ui.state import resources, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.state.visits import show_person, visit_to
from shortlist.ui.text import plain
from shortlist.workflows.identify.verdict_wording import missing_species
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys import learning
from shortlist.workflows.surveys.sheets import share_missing, warning_of_changes

_TABS = {
    "sheets": "Sheets",
    "photo": "One by one",
    "all": "All photos",
    "learn": "Make a model",
    "results": "Results",
    "setup": "Sites and settings",
}
_CLOSED = dict.fromkeys(("survey", "tab", "sheet", "photo", "review", "site", "named"))


def _show(survey: StoredSurvey) -> None:
    is_sorted = survey.photos and (
        survey.scored or survey.scoring.encoder or work.has_stopped(survey)
    )
    with st.container(horizontal=True, vertical_alignment="center", key="survey-title"):
        st.title(plain(survey.title), anchor=False, width="content")
        st.markdown(f"**{survey.progress}**" if is_sorted else "", width="stretch")
        st.button("All surveys", on_click=view.update, args=(_CLOSED,))
        with st.container(key="survey-person", width=290):
            show_person(visit_to(survey))
    with st.container(horizontal=True, vertical_alignment="center"):
        tab = controls.tabs(_TABS) if is_sorted else "setup"
        if tab == "photo":
            one_by_one.pick_photos()
    with st.container():
        work.keep_up_to_date(survey)
        if not is_sorted and work.is_running(survey):
            presenting.redraw_when(lambda: bool(survey.store.surveys.scoring(survey.id).encoder))
        drawn, problems = DrawnSurvey(survey), st.container()
        if tab in ("sheets", "photo") and (warning := warning_of_changes(survey)):
            st.caption(f":orange[:material/warning:] **{warning}**")
    if tab == "sheets":
        contact_sheets.show(drawn)
        n_open, share = len(survey.open), share_missing(survey.open)
        said = [missing_species(share, n_open, "the open photos"), *survey.scoring.missing_checks]
        st.caption(plain(" ".join(said)))
    elif tab == "photo":
        one_by_one.show(drawn)
    elif tab == "all":
        all_photos.show(drawn)
    elif tab == "learn":
        _learn(survey)
    elif tab == "results":
        results.show(survey)
    elif is_sorted or not work.is_running(survey):
        setup.show(survey)
    # Last, as looking for files takes a while. The reviewer needs the screen, and names its own.
    if tab != "photo":
        with problems:
            _problems(survey, recheck=tab == "setup")


def _problems(survey: StoredSurvey, *, recheck: bool) -> None:
    """Files are not looked for at every press, as they may lie on a slow drive."""
    key, as_of = f"moved from {survey.id}", (survey.added_to, len(survey.arrivals))
    if recheck or st.session_state.get(key, (None,))[0] != as_of:
        st.session_state[key] = as_of, survey.store.photos.missing(survey.specimen_of)
    moved = [photo.file for photo in survey.photos if photo.digest in st.session_state[key][1]]
    layout.warn_of("Left out", survey.left_out)
    layout.warn_of(
        "Moved or replaced, and shown as small copies until you add their folder again", moved
    )


def _learn(survey: StoredSurvey) -> None:
    also = f", and from those of {survey.model_title}" * bool(learning.earlier_model(survey))
    st.write(
        plain(
            f"This makes a model for Identify and your next survey, from the photos that you have "
            f"named to species here{also}. This survey needs none, since it learns from each press."
        )
    )
    reason = learning.why_no_model(survey)
    if in_classroom():
        reason = "In a classroom, only the host can train a model."
    st.button(
        "Make a model from these names",
        type="primary",
        on_click=work.start,
        args=(survey, "Making the model", partial(learning.make_model, survey)),
        disabled=bool(reason) or work.is_running(survey),
    )
    if reason:
        st.info(reason)
    if report := work.last_report(survey):
        show_report(report)


store, opened = resources.records(), None
if survey_id := view.get("survey"):
    try:
        opened = StoredSurvey(store, survey_id)
    except InputError as error:
        st.warning(plain(str(error)))
if opened is None:
    start.show(store)
elif opened.settings.name:
    _show(opened)
else:
    view.update(_CLOSED)
    navigation.IDENTIFY.go(photos=opened.id, subject=view.get("subject"), model=view.get("model"))
