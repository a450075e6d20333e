"""Buttons inside a card's HTML, and the one hidden widget that reports their presses.

A browser redraws every Streamlit button on every rerun. Those of a dozen cards would take longer
than all the rest of a page.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_KEY = "sl-presses"

Action = Callable[[int], None]


@dataclass
class _Taken:
    """The time of the last press acted on. Writing it to the session state could stop the run."""

    until: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


def html(row: int, hints: Mapping[str, str] | None = None, /, **labels: str) -> str:
    """A button for each action, by the name that `listen` knows it by."""
    buttons = (
        f'<button data-action="{action}" data-row="{row}" '
        f'title="{escape((hints or {}).get(action, ""))}">{escape(label)}</button>'
        for action, label in labels.items()
    )
    # Hidden until the script listens. Not by the style sheet, which can arrive after the cards.
    style = "visibility: var(--sl-buttons, hidden)"
    return f'<div class="sl-buttons" style="{style}">{"".join(buttons)}</div>'


def listen(n_rows: int, dialogs: Mapping[str, Action] | None = None, /, **changes: Action) -> None:
    """Call each press's action with its row, as a button's callback would be. Once on a page.

    A later press can stop the run at any point, and the unfinished change is then made again.
    So a change made twice running must be harmless.
    """
    taken: _Taken = st.session_state.setdefault("presses taken", _Taken())

    def act() -> None:
        presses = st.session_state[_KEY]["presses"]
        with taken.lock:
            for time, name, row in [press for press in presses if press[0] > taken.until]:
                # A run can open only one dialog.
                actions = {**changes, **(dialogs or {})} if time == presses[-1][0] else changes
                try:
                    if name in actions and row in range(n_rows):
                        actions[name](int(row))
                except Exception:  # Unlike a stop, a fault would come back with every later press.
                    taken.until = time
                    raise
                taken.until = time

    relay = st.components.v2.component("card_buttons", js=_SCRIPT)
    relay(key=_KEY, data={"last": taken.until}, on_presses_change=act)
