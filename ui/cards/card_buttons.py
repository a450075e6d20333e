"""Buttons inside a card's HTML, and the one hidden widget that reports their presses.

A browser redraws every Streamlit button on every rerun. Those of a dozen cards would take longer
than all the rest of a page.
"""

import hashlib
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from markupsafe import Markup

from shortlist.ui import live
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import messages
from shortlist.workflows.identify.name_search import NameSearch

_KEY = "sl-presses"
_REMEMBERED, _SEARCHES_REMEMBERED = 500, 30


@dataclass(frozen=True)
class Entered:
    """What stood in the button's form when it was pressed."""

    ticked: Sequence[str] = ()
    box: Sequence[float] = (0, 0, 1, 1)
    """The part of the photo in view: left, top, right and bottom, as shares of its sides."""
    name: str = ""
    """The one chosen in the name box. Without one, the text that was `typed` decides."""
    typed: str = ""
    common_name: str = ""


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


@dataclass(frozen=True, kw_only=True)
class NameButton(FormButton):
    """It opens the name box in the browser, and is pressed only as that is saved."""

    subject: str
    search: Callable[[], NameSearch]
    takes_common_name: bool


@dataclass
class _Buttons:
    actions: dict[str, Callable[[Entered], None]] = field(default_factory=dict)
    """Of the buttons drawn lately, by token. A press can arrive after its card has moved."""
    taken_until: int = 0
    session: str = field(default_factory=secrets.token_hex)
    are_drawn: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


def _buttons() -> _Buttons:
    buttons: _Buttons = st.session_state.setdefault("card buttons", _Buttons())
    return buttons


def digest_of(subject: object) -> str:
    return hashlib.sha256(repr(subject).encode()).hexdigest()[:16]


def html(subject: object, *buttons: Button | FormButton) -> Markup:
    """`subject` tells this card's sample from any other, wherever the card is shown."""
    actions, by_token, searches = _buttons().actions, {}, live.offer().searches
    for button in buttons:
        token = digest_of((subject, button.label, button.hint))
        actions.pop(token, None)
        actions[token], by_token[token] = button.press, button
        if isinstance(button, NameButton):
            searches.pop(token, None)
            searches[token] = button.search
    for kept, most in (actions, _REMEMBERED), (searches, _SEARCHES_REMEMBERED):
        for token in list(kept)[:-most]:
            del kept[token]
    return render("buttons", by_token=by_token)


def taken_until() -> int:
    """When the browser made the latest press that has been acted on."""
    return _buttons().taken_until


def _new_presses(buttons: _Buttons) -> list[list[Any]]:
    """After a restart, the browser still reports presses that the last server acted on."""
    sent = st.session_state.get(_KEY, {}).get("presses") or {}
    presses = sent["list"] if sent.get("session") == buttons.session else []
    return [press for press in presses if press[0] > buttons.taken_until]


def take_presses() -> None:
    """Act on each new press, before anything that it could change is drawn."""
    buttons = _buttons()
    with buttons.lock:
        for time, token, *form in _new_presses(buttons) if buttons.are_drawn else ():
            try:
                if action := buttons.actions.get(token):
                    action(Entered(*form))
                else:
                    messages.warn(
                        "The page had changed, so your last press did nothing. Try again."
                    )
            except Exception:  # Unlike a stop, a fault would come back with every later run.
                buttons.taken_until = time
                raise
            buttons.taken_until = time
    data = {
        "last": buttons.taken_until,
        "session": buttons.session,
        "address": live.offer().address,
    }
    live.mount("presses", _KEY, data, on_presses_change=lambda: None)


def take_early_presses() -> None:
    """A session learns what its buttons do by drawing them. A press may have come before that."""
    if not (buttons := _buttons()).are_drawn:
        buttons.are_drawn = True
        if _new_presses(buttons):
            st.rerun()
