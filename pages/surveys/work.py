"""A survey's background work: one job at a time, which goes on through a reload."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shortlist.ui.state import job_status
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.surveys.suggesting import bring_up_to_date, is_up_to_date
from shortlist.workflows.surveys.survey import Survey


def slot_of(survey_id: str) -> str:
    return f"survey {survey_id}"


def is_running(survey: Survey) -> bool:
    job = job_status.job_in(slot_of(survey.id))
    return job is not None and not job.finished


def start(survey: Survey, title: str, work: Callable[[Progress], Report | None]) -> None:
    if not is_running(survey):
        job_status.release(slot_of(survey.id))
        job_status.start(slot_of(survey.id), title, work)


def last_report(survey: Survey) -> Report | None:
    report: Report | None = st.session_state.get(f"report of {survey.id}")
    return report


def keep_up_to_date(survey: Survey) -> None:
    """Start any work that is needed, and show how it is going."""
    slot, is_current = slot_of(survey.id), is_up_to_date(survey)
    job_status.take_up(slot)
    if job_status.job_in(slot) is None and not is_current:
        start(survey, "Naming your photos", partial(bring_up_to_date, survey))
    if job := job_status.finished(slot):
        if job.state == "done":
            if job.result:
                st.session_state[f"report of {survey.id}"] = job.result
            job_status.release(slot)
            st.rerun()
        if job.state == "failed":
            st.error(plain(job.message))
        else:
            st.info("Stopped. All that was done until then is saved.")
        st.button("Close" if is_current else "Go on", on_click=job_status.release, args=(slot,))
