"""The list of surveys, and the form for a new one."""

import datetime

import streamlit as st

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.records.store import RecordStore
from shortlist.data.records.survey_tables import Settings
from shortlist.models.catalogue import BACKBONE
from shortlist.pages.surveys.photo_input import photo_input
from shortlist.ui import layout
from shortlist.ui.keeping import FOR_A_VISITOR
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.pickers.photo_source import typed_path
from shortlist.ui.state import messages, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.photos.classifiers import is_ready
from shortlist.workflows.records.stored_survey import StoredSurvey, every_survey
from shortlist.workflows.surveys import suggesting
from shortlist.workflows.surveys.intake import new_survey_id
from shortlist.workflows.surveys.survey_files import read_survey


def show(store: RecordStore) -> None:
    st.title("Surveys", anchor=False)
    st.write(
        "Drop in your photos, and name them a group of look-alikes at a time. You take away "
        "records with a date, a place and a recorder."
    )
    if in_classroom():
        st.info(FOR_A_VISITOR)
    store.tidy()
    surveys = every_survey(store)
    if any(survey.settings.name for survey in surveys):
        stored, new = st.columns([2, 3], gap="large")
    else:  # On a phone, the first column is all that a newcomer sees.
        new, stored = st.columns([3, 2], gap="large")
    with new:
        _form()
    with stored:
        _list(store, surveys)
        if not in_classroom():  # A file could bring a model, which a visitor may not.
            _import(store)


def _list(store: RecordStore, surveys: list[StoredSurvey]) -> None:
    st.subheader("Your surveys", anchor=False)
    layout.warnings(store.not_migrated.values())
    if not surveys:
        st.caption("None yet. A survey saves itself as you go, and is listed here.")
    for survey in surveys:
        with st.container(
            horizontal=True, vertical_alignment="center", wrap=False, key=f"listed {survey.id}"
        ):
            label = plain(
                f"{survey.title}: {survey.progress if survey.photos else 'no photo read yet'}"
            )
            if st.button(label, key=f"open {survey.id}", wrap=True, width="stretch"):
                view.update({"survey": survey.id})
                st.rerun()
            _offer_deletion(survey)


def _offer_deletion(survey: StoredSurvey) -> None:
    with st.popover("Delete", key=f"confirm {survey.id}"):
        st.text(f"Delete {survey.title}?")
        st.write(
            "Its records, notes and copies of unnamed photos are deleted for good. Your original "
            "files stay, and each name that you gave stays with its photo."
        )
        if st.button("Yes, delete it", key=f"delete {survey.id}", type="primary"):
            with messages.reporting(f"“{survey.title}” was not deleted."):
                survey.store.delete_survey(survey.id)
                messages.confirm(f"Deleted “{survey.title}”.")
            st.rerun()


def _import(store: RecordStore) -> None:
    with st.expander("Open a survey from a file"), st.form("survey file", border=False):
        upload = st.file_uploader("A file that was downloaded as “The whole survey”")
        file = upload or typed_path("survey file path", "Or its path on this computer")
        if st.form_submit_button("Open it"):
            try:
                if file is None:
                    raise InputError("Choose the file first.")
                with st.spinner("Unpacking the survey"):
                    survey_id, notices = read_survey(store, file)
            except InputError as error:
                st.error(plain(str(error)))
            else:
                for notice in notices:
                    messages.warn(notice)
                view.update({"survey": survey_id, "tab": None})
                st.rerun()


def _form() -> None:
    st.subheader("A new survey", anchor=False)
    model = pick_model("Start from a model, if you have one")
    usual = f"Survey of {datetime.date.today()}"
    with st.form("new survey", border=False, enter_to_submit=False):
        photos = photo_input("new survey")
        left, right = st.columns(2)
        name = left.text_input("Survey name", placeholder=usual, max_chars=TYPED_CHARACTERS)
        recorder = right.text_input(
            "Recorded by", placeholder="Your name", max_chars=TYPED_CHARACTERS
        )
        needs_download = not is_ready(model or suggesting.FOR_LOOK_ALIKES)
        if needs_download and model is None:
            st.caption(
                f"Sorting photos by their looks takes one download of {BACKBONE.megabytes} MB."
            )
        quicker = model is None and st.checkbox("Quicker, but with more to untick")
        label = "Download the model and start" if model and needs_download else "Start"
        pressed = st.form_submit_button(label, type="primary")
    if not pressed:
        return
    try:
        settings = Settings(
            name.strip() or usual, model or "", recorder=recorder.strip(), quicker=quicker
        )
        photos.add_to(survey_id := new_survey_id(settings.name), settings)
        view.update({"survey": survey_id, "tab": None})
    except InputError as error:
        st.error(plain(str(error)))
    else:
        st.rerun()
