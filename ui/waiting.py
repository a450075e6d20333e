"""What a page shows during slow work. None of it appears in the first half second."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TypeVar

import streamlit as st

from shortlist.ui.state import resources
from shortlist.ui.text import plain
from shortlist.workflows.runtime.progress import Progress

_PATIENCE_SECONDS = 0.5

_Item = TypeVar("_Item")


def spinner() -> AbstractContextManager[object]:
    return st.spinner("Working it out. You can leave this tab and come back.", show_time=True)


def watched(
    items: Sequence[_Item], doing: str, so_far: Callable[[Sequence[_Item]], object] | None = None
) -> Iterator[_Item]:
    """The items, under a bar. `so_far` is given those that are done, to draw what it can.

    If the user has gone elsewhere, Streamlit ends the run as the bar moves. So remember each item's
    result, and the work will go on from there when they are back.
    """
    slot, start = st.empty(), time.monotonic()
    for done, item in enumerate(items):
        if done and time.monotonic() - start > _PATIENCE_SECONDS:
            with slot.container():
                st.progress(done / len(items), plain(f"{doing}: {done} of {len(items)} done"))
                if so_far:
                    so_far(items[:done])
        yield item
    slot.empty()


def wait_for(subject: object, title: str, work: Callable[[Progress], object]) -> None:
    """For work in one piece, which keeps its own result. It goes on if the user leaves."""
    job = resources.STUDIES.join_or_start(title, work, f"{title} {id(subject)}")
    slot = st.empty()
    while not job.wait(_PATIENCE_SECONDS):
        slot.progress(job.fraction or 0.0, plain(f"{title}. {job.message}…"))
    slot.empty()
