"""The one open dialog. Streamlit would close it at any rerun that does not draw it again."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import streamlit as st

from shortlist.ui.state import view


@dataclass(frozen=True)
class _Dialog:
    title: str
    draw: Callable[[str], None]
    page: str | None
    key: str


def open_dialog(title: str, draw: Callable[[str], None]) -> None:
    """`draw` gets a key for its widgets, which is new each time that a dialog opens."""
    st.session_state["dialog"] = _Dialog(title, draw, view.current_page(), uuid.uuid4().hex)


def is_open(title: str) -> bool:
    return "dialog" in st.session_state and st.session_state["dialog"].title == title


def close() -> None:
    st.session_state.pop("dialog", None)


def finish(action: Callable[[], None]) -> NoReturn:
    """Close the dialog, act on its answer, which may open another, and redraw the page."""
    finished = st.session_state.get("dialog")
    action()
    if st.session_state.get("dialog") is finished:
        close()
    st.rerun()


def show() -> None:
    dialog: _Dialog | None = st.session_state.get("dialog")
    if dialog is None or dialog.page != view.current_page():
        close()
    else:
        st.dialog(dialog.title, width="medium", on_dismiss=close)(_draw)(dialog)


def _draw(dialog: _Dialog) -> None:
    dialog.draw(dialog.key)
