"""Pieces of layout that pages share."""

from collections.abc import Sequence

import streamlit as st

from shortlist.ui.text import plain
from shortlist.workflows.wording import some_of

_LISTED_AT_MOST = 1000


def headline(sentence: str, basis: str) -> None:
    """The page's answer, and what kind of number it is."""
    st.subheader(plain(sentence), anchor=False)
    st.caption(plain(basis))


def figures(*cells: tuple[str, str, str]) -> None:
    """A row of (label, value, explanation) that wraps on a narrow screen."""
    with st.container(horizontal=True):
        for label, value, explanation in cells:
            st.metric(label, value, help=explanation, border=True, width="content")


def warn_of(title: str, items: Sequence[object]) -> None:
    """A warning that names the first few items, with the whole list one click away."""
    if not items:
        return
    st.warning(plain(f"{title}: {some_of(items, 3).replace('., ', '. ')}"))
    if len(items) > 3:
        with st.expander(
            f"Show the first {_LISTED_AT_MOST:,}" if len(items) > _LISTED_AT_MOST else "Show all"
        ):
            st.text("\n".join(map(str, items[:_LISTED_AT_MOST])))
