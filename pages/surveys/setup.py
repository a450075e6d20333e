"""A survey's sites, photos, people, checklist and model."""

from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.pages.surveys import work
from shortlist.pages.surveys.notes import ask_about_site
from shortlist.pages.surveys.photo_input import photo_input
from shortlist.ui.pickers.checklist_input import choose_checklist
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state import job_status, messages
from shortlist.ui.state.binding import key_for
from shortlist.ui.state.visits import visit_to
from shortlist.ui.text import plain
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys import intake
from shortlist.workflows.wording.formatting import counted


def show(survey: StoredSurvey) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _sites(survey)
        _details(survey)
    with right:
        _more_photos(survey)


def _sites(survey: StoredSurvey) -> None:
    st.subheader("Sites", anchor=False)
    if not survey.photos:
        st.caption("They appear once the photos have been read.")
    for site in survey.sites:
        records = [record for record in survey.records if record.site == site]
        n_photos = counted(sum(len(record.photos) for record in records), "photo")
        about = plain(f"{n_photos}. The first has {records[0].whereabouts}.")
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{plain(records[0].locality or site)}**  \n{about}", width="stretch")
            st.button("Set", key=f"site {site}", on_click=ask_about_site, args=(survey, site))


def _change(survey: StoredSurvey, field: str, value: str) -> None:
    with messages.reporting("Nothing was changed."):
        if field == "name":
            visit_to(survey).give_title(survey, value)
        else:
            survey.store.surveys.change(survey.id, **{field: value.strip()})
    if not work.is_running(survey):  # An earlier failure may now be mended.
        job_status.release(work.slot_of(survey.id))


def _details(survey: StoredSurvey) -> None:
    st.subheader("Who, and with what", anchor=False)
    for label, field in (("Survey name", "name"), ("Recorded by", "recorder")):
        value = getattr(survey.settings, field)
        key = key_for(f"survey {field}", value, partial(_change, survey, field))
        st.text_input(label, value, max_chars=TYPED_CHARACTERS, key=key)
    choose_checklist(survey.settings.checklist, partial(_change, survey, "checklist"))
    with st.expander(
        plain(f"The model is {survey.model_title}" if survey.model else "Use a model too")
    ):
        if (model := pick_model()) and model != survey.model:
            st.button(
                "Score the open photos with this one",
                on_click=_change,
                args=(survey, "model", model),
            )


def _more_photos(survey: StoredSurvey) -> None:
    st.subheader("Add photos", anchor=False)
    with st.form("more photos", border=False, enter_to_submit=False):
        photos = photo_input(f"more photos {survey.added_to}")
        pressed = st.form_submit_button("Add them", type="primary")
    if pressed:
        try:
            photos.add_to(survey.id)
        except InputError as error:
            st.error(plain(str(error)))
        else:
            if work.has_stopped(survey):
                job_status.release(work.slot_of(survey.id))
            st.rerun()
    if survey.left_out:
        with st.container(horizontal=True):
            for label, action in (
                ("Try the left-out files again", intake.try_again),
                ("Forget them", intake.forget_left_out),
            ):
                st.button(label, on_click=action, args=(survey.store, survey.id))
