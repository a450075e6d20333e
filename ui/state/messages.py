"""Confirmations and failures of an action, which outlast the rerun that follows it."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shortlist.core import InputError
from shortlist.ui import live
from shortlist.ui.text import plain


def _waiting() -> dict[str, bool]:
    """Each text, and whether it is good news."""
    waiting: dict[str, bool] = st.session_state.setdefault("messages", {})
    return waiting


def confirm(text: str) -> None:
    _waiting()[text] = True


def warn(text: str) -> None:
    _waiting()[text] = False


@contextmanager
def reporting(consequence: str) -> Iterator[None]:
    """Turn a refusal into a message, and let the rest of the page be drawn."""
    try:
        yield
    except InputError as error:
        warn(f"{consequence} {error}")


def show() -> None:
    """A confirmation goes at the next press, and a warning stays until it is closed."""
    waiting = _waiting()
    live.mount("attention", "sl-attention", {})
    for text, is_good in list(waiting.items()):
        if is_good:
            st.toast(plain(text), icon=":material/check:", duration="long")
        else:
            st.toast(plain(text), icon=":material/warning:", duration="infinite")
        del waiting[text]
