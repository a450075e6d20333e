"""What surrounds every page: the menu, the URL, the dataset picker, and errors as messages."""

from pathlib import Path

import streamlit as st

from shortlist.core import InputError
from shortlist.data.photos.pictures import damage_to
from shortlist.ui import controls, navigation
from shortlist.ui.cards import card_buttons
from shortlist.ui.state import binding, classroom, dialogs, job_status, messages, resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import dataset_names
from shortlist.workflows.runtime import preloading
from shortlist.workflows.runtime.visitors import HOURS_KEPT
from shortlist.workflows.wording.formatting import counted

_STYLES = Path(__file__).with_name("styles")


def show_current_page() -> None:
    resources.PRECOMPUTER.stop()
    preloading.let_finish()
    if "menu" not in st.session_state:
        st.session_state["menu"] = [page.for_streamlit() for page in navigation.PAGES]
    chosen = st.navigation(st.session_state["menu"], position="top")
    page = next(page for page in navigation.PAGES if page.url == chosen.url_path)
    st.set_page_config(page_title=f"{page.title} · Shortlist")
    st.html(_STYLES / "dashboard.css")
    st.html(_STYLES / "reviewing.css")
    # Input belongs to the page that it was given on, so it is taken before the view turns.
    binding.take_input()
    card_buttons.take_presses()
    if classroom.in_classroom():
        _receive_visitor()
    for problem in view.sync(page.url, page.settings, alone=page is navigation.LEARN):
        messages.warn(problem)
    if classroom.in_classroom():
        classroom.visitor().settings = view.carried()
    # Photos are judged by their own model alone, and lessons bring their own data.
    if page not in (navigation.IDENTIFY, navigation.SURVEYS, navigation.LEARN):
        with st.sidebar:
            _dataset_picker()
    with st.container():
        if page not in (navigation.DATA, navigation.AUDIT):  # They show it themselves.
            _long_work()
    try:
        chosen.run()
    except InputError as error:
        st.error(plain(str(error)))
        if page is not navigation.DATA:
            navigation.DATA.link("Go to Data and models")
    dialogs.show()
    messages.show()


def _receive_visitor() -> None:
    visitor = classroom.visitor()
    # Streamlit starts a new session after a reload, or two minutes without a connection.
    if view.current_page() is None:
        view.update(visitor.settings)
    if visitor.lost_work:
        visitor.lost_work = False
        messages.warn(
            f"Anything that you added earlier has gone. A classroom keeps it only for {HOURS_KEPT} "
            "hours after you leave, and until it is restarted. Load your files again."
        )
    if (key := st.query_params.get("teacher")) and not classroom.admit_teacher(key):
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
