"""A survey's background work: one job at a time, which goes on through a reload."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shortlist.ui.state import job_status, messages
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.surveys.intake import Added
from shortlist.workflows.surveys.suggesting import bring_up_to_date, is_up_to_date


def slot_of(survey_id: str) -> str:
    return f"survey {survey_id}"


def is_running(survey: StoredSurvey) -> bool:
    job = job_status.job_in(slot_of(survey.id))
    return job is not None and not job.finished


def has_stopped(survey: StoredSurvey) -> bool:
    """Whether the last job failed or was stopped. Photos can then be named without the model."""
    job = job_status.job_in(slot_of(survey.id))
    return job is not None and job.state in ("failed", "cancelled")


def start(survey: StoredSurvey, title: str, work: Callable[[Progress], Report | Added]) -> None:
    if not is_running(survey):
        job_status.release(slot_of(survey.id))
        job_status.start(slot_of(survey.id), title, work)


def last_report(survey: StoredSurvey) -> Report | None:
    report: Report | None = st.session_state.get(f"report of {survey.id}")
    return report


def keep_up_to_date(survey: StoredSurvey) -> None:
    """Start any work that is needed, and show how it is going."""
    slot, is_current = slot_of(survey.id), is_up_to_date(survey)
    job_status.take_up(slot)
    if job_status.job_in(slot) is None and not is_current:
        start(survey, "Sorting your photos", partial(bring_up_to_date, survey))
    if job := job_status.finished(slot):
        if job.state == "done":
            if isinstance(job.result, Report):
                st.session_state[f"report of {survey.id}"] = job.result
            elif job.result not in (Added(), Added(len(survey.photos))):  # The title says as much.
                messages.confirm(str(job.result))
            job_status.release(slot)
            st.rerun()
        if job.state == "failed":
            st.error(plain(job.message))
        else:
            st.info("Stopped. All that was done until then is saved.")
        st.button("Close" if is_current else "Go on", on_click=job_status.release, args=(slot,))
