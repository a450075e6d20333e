"""Buttons inside a card's HTML, and the one hidden widget that reports their presses.

A browser redraws every Streamlit button on every rerun. Those of a dozen cards would take longer
than all the rest of a page.
"""

from collections.abc import Callable, Mapping
from html import escape
from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_KEY, _LAST = "sl-presses", "last press"


def html(row: int, hints: Mapping[str, str] | None = None, /, **labels: str) -> str:
    """A button for each action, by the name that `listen` knows it by."""
    buttons = (
        f'<button data-action="{action}" data-row="{row}" '
        f'title="{escape((hints or {}).get(action, ""))}">{escape(label)}</button>'
        for action, label in labels.items()
    )
    return f'<div class="sl-buttons">{"".join(buttons)}</div>'


def listen(n_rows: int, /, **actions: Callable[[int], None]) -> None:
    """Call each press's action with its row, as a button's callback would be. Once on a page."""

    def act() -> None:
        for time, action, row in st.session_state[_KEY]["presses"]:
            if time > st.session_state.get(_LAST, 0):
                st.session_state[_LAST] = time
                if action in actions and row in range(n_rows):
                    actions[action](int(row))

    relay = st.components.v2.component("card_buttons", js=_SCRIPT)
    relay(key=_KEY, data={"last": st.session_state.get(_LAST, 0)}, on_presses_change=act)
