"""This tab's visit to each survey, and who is naming there. That stays in view where they name."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.ui.state import dialogs, messages
from shortlist.ui.state.binding import key_for
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.visit import Visit

_QUESTION = "Who is determining?"


def visit_to(survey: StoredSurvey) -> Visit:
    """It is the recorder's, unless others name there too. All photos on Identify share one."""
    key = f"visit to {survey.id if survey.settings.name else 'Identify'}"
    if key not in st.session_state:
        recorder, people = survey.settings.recorder, {d.person for d in survey.facts.names.values()}
        st.session_state[key] = Visit(survey.log_end, recorder if people <= {recorder} else "")
    visit: Visit = st.session_state[key]
    return visit


def show_person(visit: Visit) -> None:
    def rename(name: str) -> None:
        visit.person = name.strip()

    key = key_for("person", visit.person, rename)
    st.text_input(
        "Determined by",
        visit.person,
        placeholder="Your name",
        max_chars=TYPED_CHARACTERS,
        key=key,
    )


def signed(survey: StoredSurvey, action: Callable[[], None]) -> None:
    """Take the action now, or once the person has said who they are."""
    if (visit := visit_to(survey)).person:
        _take(action)
    elif dialogs.is_open(_QUESTION):  # More presses arrived before the question did.
        st.session_state["unsigned"].append(action)
    else:
        st.session_state["unsigned"] = [action]
        dialogs.open_dialog(_QUESTION, partial(_ask, visit, survey.store.log.last_person))


def _take(action: Callable[[], None]) -> None:
    with messages.reporting("The name was not saved."):
        action()


def _ask(visit: Visit, last_time: str, key: str) -> None:
    with st.form(f"person {key}", border=False):
        name = st.text_input("Your name", last_time, max_chars=TYPED_CHARACTERS, key=f"name {key}")
        st.caption("It is saved with each determination. You can change it under “Determined by”.")
        pressed = st.form_submit_button("Save the determination", type="primary")
    if pressed and name.strip():
        dialogs.finish(partial(_sign_waiting, visit, name.strip()))
    if pressed:
        st.warning("Give your name or initials, so that the record says who determined it.")


def _sign_waiting(visit: Visit, name: str) -> None:
    visit.person, waiting = name, st.session_state["unsigned"]
    while waiting:
        _take(waiting[0])
        del waiting[0]
