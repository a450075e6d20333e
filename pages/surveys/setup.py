"""A survey's sites, photos, people, checklist and model."""

from collections import Counter
from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.pages.identify import person
from shortlist.pages.identify.scope import choose_checklist
from shortlist.pages.surveys import work
from shortlist.pages.surveys.notes import ask_about_site
from shortlist.pages.surveys.photo_input import photo_input
from shortlist.ui import navigation
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state import job_status, messages
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.surveys.records import Records
from shortlist.workflows.surveys.survey import Survey
from shortlist.workflows.wording.formatting import counted


def show(survey: Survey) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _sites(survey)
        _details(survey)
    with right:
        _more_photos(survey)


def _sites(survey: Survey) -> None:
    st.subheader("Sites", anchor=False)
    records, sizes = Records(survey), Counter(entry.site for entry in survey.photos)
    firsts = {entry.site: entry for entry in reversed(survey.photos)}
    if not sizes:
        st.caption("They appear once the photos have been scored.")
    for site in survey.sites:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            first = records.whereabouts(firsts[site])
            about = f"{counted(sizes[site], 'photo')}. The first has {first}."
            st.markdown(f"**{plain(records.locality(site))}**  \n{plain(about)}", width="stretch")
            st.button("Set", key=f"site {site}", on_click=ask_about_site, args=(survey, site))


def _change(survey: Survey, field: str, value: str) -> None:
    with messages.reporting("Nothing was changed."):
        survey.workspace.change_survey(survey.id, **{field: value.strip()})
    if not work.is_running(survey):  # An earlier failure may now be mended.
        job_status.release(work.slot_of(survey.id))


def _details(survey: Survey) -> None:
    st.subheader("Who, and with what", anchor=False)
    st.text_input(
        "Recorded by",
        survey.recorder,
        max_chars=TYPED_CHARACTERS,
        key=key_for("recorder", survey.recorder, partial(_change, survey, "recorder")),
    )
    person.assume(survey.recorder)
    person.show()
    choose_checklist(survey.checklist, partial(_change, survey, "checklist"))
    with st.expander(plain(f"The model is {survey.model_title}")):
        if (model := pick_model()) and model != survey.model:
            st.button(
                "Score the open photos with this one",
                on_click=_change,
                args=(survey, "model", model),
            )
    navigation.DATA.link("Rename or delete the survey", tab="stored")


def _more_photos(survey: Survey) -> None:
    st.subheader("Add photos", anchor=False)
    with st.form("more photos", border=False, enter_to_submit=False):
        photos = photo_input(f"more photos {len(survey.entries)}")
        pressed = st.form_submit_button("Add them", type="primary")
    if pressed:
        try:
            photos.check()
            photos.add_to(survey.files)
        except InputError as error:
            st.error(plain(str(error)))
        else:
            if len(survey.reopened().entries) == len(survey.entries):
                messages.warn("Those photos are in the survey already.")
            st.rerun()
    if failed := [entry for entry in survey.entries if entry.problem]:
        with st.container(horizontal=True):
            again = {entry.id: "" for entry in failed if entry.file}
            st.button(
                "Try the left-out files again", on_click=survey.files.set_problems, args=(again,)
            )
            ids = [entry.id for entry in failed if not entry.best]
            st.button("Forget them", on_click=survey.files.forget, args=(ids,))
