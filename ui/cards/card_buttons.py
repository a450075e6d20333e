"""Buttons inside a card's HTML, and the one hidden widget that reports their presses.

A browser redraws every Streamlit button on every rerun. Those of a dozen cards would take longer
than all the rest of a page.
"""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from shortlist.ui.cards.rendering import render

_SCRIPT = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("reviewer.js", "name_box.js", "card_buttons.js")
)
_KEY = "sl-presses"
_REMEMBERED = 500


@dataclass(frozen=True)
class Entered:
    """What stood in the button's form when it was pressed."""

    ticked: Sequence[str] = ()
    box: Sequence[float] = (0, 0, 1, 1)
    """The part of the photo in view: left, top, right and bottom, as shares of its sides."""


@dataclass(frozen=True)
class Button:
    label: str
    action: Callable[[], None]
    """A later press can stop the run at any point, and the action is then taken again. So taking
    it twice running must be harmless."""
    hint: str = ""
    key: str = ""
    """On the keyboard, in the reviewer."""
    primary: bool = False

    def press(self, entered: Entered) -> None:
        self.action()


@dataclass(frozen=True)
class FormButton:
    label: str
    press: Callable[[Entered], None]
    hint: str = ""
    key: str = ""
    primary: bool = False


@dataclass
class _Buttons:
    actions: dict[str, Callable[[Entered], None]] = field(default_factory=dict)
    """Of the buttons drawn lately, by token. A press can arrive after its card has moved."""
    taken_until: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


def _buttons() -> _Buttons:
    buttons: _Buttons = st.session_state.setdefault("card buttons", _Buttons())
    return buttons


def html(subject: object, *buttons: Button | FormButton) -> Markup:
    """`subject` tells this card's sample from any other, wherever the card is shown."""
    actions, by_token = _buttons().actions, {}
    for button in buttons:
        token = hashlib.sha256(repr((subject, button.label, button.hint)).encode()).hexdigest()[:16]
        actions.pop(token, None)
        actions[token], by_token[token] = button.press, button
    for token in list(actions)[:-_REMEMBERED]:
        del actions[token]
    return render("buttons", by_token=by_token)


def take_presses() -> None:
    """Act on each new press, before anything that it could change is drawn."""
    buttons, presses = _buttons(), st.session_state.get(_KEY, {}).get("presses") or []
    with buttons.lock:
        for time, token, *form in [press for press in presses if press[0] > buttons.taken_until]:
            try:
                if action := buttons.actions.get(token):
                    action(Entered(*form))
            except Exception:  # Unlike a stop, a fault would come back with every later run.
                buttons.taken_until = time
                raise
            buttons.taken_until = time
    relay = st.components.v2.component("card_buttons", js=_SCRIPT)
    relay(key=_KEY, data={"last": buttons.taken_until}, on_presses_change=lambda: None)
