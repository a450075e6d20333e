"""The list of surveys, and the form for a new one."""

import datetime

import streamlit as st

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.store.workspace import Workspace
from shortlist.pages.surveys.photo_input import photo_input
from shortlist.ui.keeping import FOR_A_VISITOR
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state import view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.photos.classifiers import is_ready
from shortlist.workflows.surveys.survey import Survey


def show(workspace: Workspace) -> None:
    st.title("Surveys", anchor=False)
    st.write(
        "Name a day’s photos a sheet at a time, and take away records with a date, a place and a "
        "recorder."
    )
    if in_classroom():
        st.info(FOR_A_VISITOR)
    stored, new = st.columns([2, 3], gap="large")
    with stored:
        _list(workspace)
    with new:
        _form(workspace)


def _list(workspace: Workspace) -> None:
    st.subheader("Your surveys", anchor=False)
    if not (items := workspace.items("survey")):
        st.caption("None yet. A survey saves itself as you go, and is listed here.")
    for item in items.values():
        try:
            survey = Survey(workspace, item.id)
            progress = survey.progress if survey.photos else "no photo scored yet"
        except InputError as error:
            st.warning(plain(f"{item.name}: {error}"))
        else:
            st.button(
                plain(f"{item.name}: {progress}"),
                key=f"open {item.id}",
                wrap=True,
                on_click=view.update,
                args=({"survey": item.id},),
            )


def _form(workspace: Workspace) -> None:
    st.subheader("A new survey", anchor=False)
    model, usual = pick_model(), f"Survey of {datetime.date.today()}"
    with st.form("new survey", border=False, enter_to_submit=False):
        left, right = st.columns(2)
        name = left.text_input("Name", placeholder=usual, max_chars=TYPED_CHARACTERS)
        recorder = right.text_input(
            "Recorded by", placeholder="Your name", max_chars=TYPED_CHARACTERS
        )
        photos = photo_input("new survey")
        label = "Start" if model is None or is_ready(model) else "Download the model and start"
        pressed = st.form_submit_button(label, type="primary")
    if not pressed:
        return
    try:
        if model is None:
            raise InputError("First say what is in the photos, so that the right model is used.")
        photos.check()
        survey_id = workspace.add_survey(name.strip() or usual, model, recorder)
        view.update({"survey": survey_id, "tab": None})
        photos.add_to(workspace.survey_files(survey_id))
    except InputError as error:
        st.error(plain(str(error)))
    else:
        st.rerun()
