"""What surrounds every page: the menu, the URL, the dataset picker, and errors as messages."""

from pathlib import Path

import streamlit as st

from shortlist.core import InputError
from shortlist.data.photos.pictures import damage_to
from shortlist.ui import controls, live, navigation, presenting, publishing
from shortlist.ui.cards import card_buttons
from shortlist.ui.state import (
    binding,
    classroom,
    dialogs,
    exhibits,
    job_status,
    messages,
    resources,
    view,
)
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import dataset_names
from shortlist.workflows.runtime import preloading
from shortlist.workflows.runtime.visitors import HOURS_KEPT
from shortlist.workflows.wording.formatting import counted

_STYLES = Path(__file__).with_name("styles")
_ANALYSES = (
    navigation.EXPLORE,
    navigation.GAIN,
    navigation.COMPARE,
    navigation.REJECT,
    navigation.TAXONOMY,
    navigation.AUDIT,
)
_TAKING_LARGE_FILES = (navigation.IDENTIFY, navigation.SURVEYS, navigation.DATA)


def show_current_page() -> None:
    preloading.stop()
    if "menu" not in st.session_state:
        st.session_state["menu"] = {
            job: [page.for_streamlit() for page in group] for job, group in navigation.MENU.items()
        }
    chosen = st.navigation(st.session_state["menu"], position="top")
    page = next(page for page in navigation.PAGES if page.url == chosen.url_path)
    st.set_page_config(page_title=f"{page.title} · Shortlist")
    st.html(_STYLES / "dashboard.css")
    st.html(_STYLES / "reviewing.css")
    st.html(_STYLES / "live.css")
    if classroom.in_classroom():
        _receive_visitor()
    # Input belongs to the page that it was given on, so it is taken before the view turns.
    live.take_moves()
    binding.take_input()
    card_buttons.take_presses()
    for problem in view.sync(page.url, page.settings, alone=page is navigation.LEARN):
        messages.warn(problem)
    if classroom.in_classroom():
        classroom.visitor().settings = view.carried()
    # Photos are judged by their own model alone, and lessons bring their own data.
    if page in (*_ANALYSES, navigation.DATA):
        with st.sidebar:
            _dataset_picker()
    with st.container():
        if page not in (navigation.DATA, navigation.AUDIT):  # They show it themselves.
            _long_work()
    exhibits.start_afresh()
    try:
        chosen.run()
        if page in _ANALYSES:
            publishing.show()
    except InputError as error:
        st.error(plain(str(error)))
        if page is not navigation.DATA:
            navigation.DATA.link("Go to Data and models")
    if page is navigation.HOME:  # Its doors and its view need the sidebar's room.
        with st.container(width=360):
            _dataset_picker()
    if classroom.in_classroom() and page in _TAKING_LARGE_FILES:
        visitor = classroom.visitor()  # The uploader itself shows only an HTTP status.
        presenting.redraw_when(lambda: bool(visitor.upload_refused))
    dialogs.show()
    messages.show()
    live.let_go()
    card_buttons.take_early_presses()


def _receive_visitor() -> None:
    key = st.query_params.get("teacher", "")
    try:
        visitor = classroom.visitor(is_teacher=classroom.is_teachers_key(key))
    except InputError as error:
        st.error(plain(str(error)))
        st.stop()
    # Streamlit starts a new session after a reload, or two minutes without a connection.
    if view.current_page() is None:
        view.update(visitor.settings)
        if view.get("dataset") not in dataset_names(resources.workspace()):
            view.update({"dataset": None})
    if visitor.lost_work:
        visitor.lost_work = False
        messages.warn(
            f"Anything that you added earlier has gone. A classroom keeps it only for {HOURS_KEPT} "
            "hours after you leave, and until it is restarted. Load your files again."
        )
    if visitor.upload_refused:
        messages.warn(f"A file was not taken. {visitor.upload_refused}")
        visitor.upload_refused = ""
    if key and not classroom.is_teachers_key(key):
        messages.warn(
            "That teacher’s link is out of date. Use the one printed at the latest start."
        )


def _long_work() -> None:
    if job := job_status.finished(job_status.LONG_WORK):
        ending = {"done": "is done", "failed": "failed"}.get(job.state, "was stopped")
        navigation.DATA.link(plain(f"{job.title} {ending}. See the report."))


def _dataset_picker() -> None:
    names = dataset_names(resources.workspace())
    controls.choice(st.selectbox, "Dataset", "dataset", names, value=view.get("dataset"))
    try:
        dataset = resources.current_dataset()
    except InputError:
        return  # The page says why.
    scores = dataset.scores
    facts = [counted(len(scores), "sample"), counted(scores.n_classes, "class")]
    if scores.labels is None:
        facts.append("no labels")
    if scores.cut_short:
        facts.append("lists cut short")
    if dataset.exact:
        facts.append("simulated")
    st.caption(" · ".join(facts))
    if damage := damage_to(dataset.pictures):
        st.warning(plain(damage))
