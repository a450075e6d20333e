"""The one room of a classroom, how to join it, and keeping a page in step with it."""

import os
from collections.abc import Callable

import streamlit as st

from shortlist.workflows.lessons.room import Room
from shortlist.workflows.runtime.hosting import JOIN_LINK_VARIABLE, NOBODY_CAN_JOIN, qr_png

ROOM = Room()


def show_join_code() -> None:
    if link := os.environ.get(JOIN_LINK_VARIABLE):
        st.image(qr_png(link), alt="A QR code of the link to this classroom")
        st.text(link)
    else:
        st.text(NOBODY_CAN_JOIN)


@st.fragment(run_every=1)
def redraw_when(has_changed: Callable[[], bool]) -> None:
    if has_changed():
        st.rerun()
