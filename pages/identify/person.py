"""Who is making the determinations. It is asked once in a visit, and then stays in view."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.ui.state import dialogs
from shortlist.ui.state.binding import key_for

_QUESTION = "Who is determining?"


@dataclass
class _Person:
    name: str = ""
    waiting: list[Callable[[str], None]] = field(default_factory=list)

    def rename(self, name: str) -> None:
        self.name = name


def _person() -> _Person:
    person: _Person = st.session_state.setdefault("person", _Person())
    return person


def show() -> None:
    person = _person()
    st.text_input(
        "Determined by",
        person.name,
        placeholder="Your name",
        max_chars=TYPED_CHARACTERS,
        key=key_for("person", person.name, person.rename),
    )


def name() -> str:
    return _person().name


def assume(name: str) -> None:
    """Take this for the person's name, unless they have given one."""
    person = _person()
    person.name = person.name.strip() or name


def signed(action: Callable[[str], None], last_time: str) -> None:
    """Call the action with the person's name: now, or once they have given it."""
    person = _person()
    if name := person.name.strip():
        action(name)
    elif dialogs.is_open(_QUESTION):  # More presses arrived before the question did.
        person.waiting.append(action)
    else:
        person.waiting = [action]
        dialogs.open_dialog(_QUESTION, partial(_ask, last_time))


def _ask(last_time: str, key: str) -> None:
    with st.form(f"person {key}", border=False):
        name = st.text_input("Your name", last_time, max_chars=TYPED_CHARACTERS, key=f"name {key}")
        st.caption("It is saved with each determination. You can change it under “Determined by”.")
        pressed = st.form_submit_button("Save the determination", type="primary")
    if pressed and name.strip():
        dialogs.finish(partial(_sign_waiting, name.strip()))
    if pressed:
        st.warning("Give your name or initials, so that the record says who determined it.")


def _sign_waiting(name: str) -> None:
    person = _person()
    person.rename(name)
    while person.waiting:
        person.waiting[0](name)
        del person.waiting[0]
