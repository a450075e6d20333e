"""A session's hold on a background job: it keeps the id, shows progress, and takes the result."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from shortlist.ui.state import resources
from shortlist.ui.text import plain
from shortlist.workflows.runtime.jobs import Job
from shortlist.workflows.runtime.progress import Progress

LONG_WORK = "data"
"""The slot for work that ends in the workspace, such as training."""


def _held() -> dict[str, str]:
    held: dict[str, str] = st.session_state.setdefault("jobs", {})
    _take_up(LONG_WORK, held)
    return held


def take_up(slot: str) -> None:
    """A reload starts a new session, which this gives the slot's job, if one is still running."""
    _take_up(slot, _held())


def _take_up(slot: str, held: dict[str, str]) -> None:
    if slot not in held and (job := resources.JOBS.running_for(_owner(slot))):
        held[slot] = job.id


def _owner(slot: str) -> str:
    return f"{resources.workspace().root} {slot}"


def job_in(slot: str) -> Job | None:
    return resources.JOBS.get(_held().get(slot, ""))


def start(slot: str, title: str, work: Callable[[Progress], Any]) -> None:
    _held()[slot] = resources.JOBS.start(title, work, _owner(slot)).id


def release(slot: str) -> None:
    """Stop the slot's job if it still runs, and let go of it."""
    if job := job_in(slot):
        job.cancel()
        resources.JOBS.forget(job.id)
    _held().pop(slot, None)


def finished(slot: str) -> Job | None:
    """The slot's job once it has ended. Until then, draw its progress and rerun when it ends."""
    job = job_in(slot)
    if job is None or job.finished:
        return job
    _progress(job)
    return None


@st.fragment(run_every=0.4)
def _progress(job: Job) -> None:
    if job.finished:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.progress(job.fraction or 0.0, plain(f"{job.title}. {job.message}…"))
        st.button("Stop", on_click=job.cancel, key=f"stop {job.id}")
