"""The page's one background job, and the report that it ends in."""

from collections.abc import Callable, Sequence

import streamlit as st

from shortlist.data.store.ids import id_of_model
from shortlist.ui import layout, live, navigation
from shortlist.ui.state import job_status, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.runtime.progress import Progress

_SLOT = job_status.LONG_WORK


def start_button(
    label: str, title: str, work: Callable[[Progress], Report] | None, *, primary: bool = True
) -> None:
    """Disabled while there is no work to do, or other work is under way."""
    busy = job_status.job_in(_SLOT) is not None
    pressed = st.button(
        label, type="primary" if primary else "secondary", disabled=busy or not work
    )
    if pressed and work is not None:
        st.session_state.pop("data report", None)
        job_status.start(_SLOT, title, work)
        st.rerun()


def show_outcome() -> None:
    # The button that started it may be far below.
    if latest := job_status.job_in(_SLOT) or st.session_state.get("data report"):
        live.bring_into_view("outcome", f"{latest.id} {latest.state}")
    if job := job_status.finished(_SLOT):
        job_status.release(_SLOT)
        st.session_state["data report"] = job
        if job.state == "done" and job.result.dataset_id:
            view.update({"dataset": job.result.dataset_id})
        st.rerun()
    job = st.session_state.get("data report")
    if job is None:
        return
    if job.state == "done":
        show_report(job.result)
    elif job.state == "failed":
        st.error(plain(job.message))
    else:
        st.info("Stopped. Nothing was changed.")
    st.button(
        "Hide this report",
        type="tertiary",
        on_click=st.session_state.pop,
        args=["data report", None],
    )


def show_report(report: Report) -> None:
    st.success(plain(report.summary))
    if report.model:
        model = id_of_model(report.model)
        navigation.IDENTIFY.link("Identify photos with it", subject="own", model=model)
    for title, items in report.problems.items():
        layout.warn_of(title, items)
    show_advice(report.advice)
    for title, rows in report.tables.items():
        if rows:
            with st.expander(title):
                layout.table(rows)


def show_advice(advice: Sequence[str]) -> None:
    if advice:
        items = "".join(f"\n- {plain(line)}" for line in advice)
        st.markdown(f"**What to photograph next**\n{items}")
