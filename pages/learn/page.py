"""Short lessons for a projector: a question, a prediction, a picture that moves, a conclusion."""

from functools import partial
from pathlib import Path

import streamlit as st

from shortlist.pages.learn import class_exercise, one_lesson, seats
from shortlist.ui import controls, presenting
from shortlist.ui.saved_views import offer_file
from shortlist.ui.state import classroom, view
from shortlist.ui.text import plain
from shortlist.ui.views.saving import lesson_file
from shortlist.workflows.lessons import exercise
from shortlist.workflows.lessons.course import LESSONS, TITLES

STYLES = Path(__file__).parents[2] / "ui" / "styles"


def show_toolbar(seat: seats.Seat) -> None:
    controls.choice(
        st.selectbox,
        "Lesson",
        "lesson",
        TITLES,
        on_input=lambda chosen: view.update(seats.CLEARED | {"lesson": chosen}),
        label_visibility="collapsed",
    )
    st.button("Reset", icon=":material/restart_alt:", on_click=seat.reset)
    if (lesson := LESSONS.get(seat.slide.lesson)) and not controls.is_on("projector"):
        html = partial(lesson_file, lesson, dict(seat.slide.values))
        offer_file(lesson.id, html, "this lesson, with its guess and its Reveal")
    if seat.is_teacher:
        with st.popover("Join code"):
            presenting.show_join_code()
        seats.presenting_switch()
    controls.switch("Projector", "projector")


seat = seats.take_seat()

st.html(STYLES / "lessons.css")
with st.container():
    if controls.is_on("projector") and not seat.follows:
        st.html(STYLES / "projector.css")
    if (asked := view.get("lesson")) and asked not in TITLES and not seat.follows:
        st.warning(
            plain(f"There is no lesson “{asked}”, so this is the first. Choose from the list.")
        )

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Learn", anchor=False, width="content")
    if seat.follows:
        st.caption(plain(f"Following your teacher: {TITLES[seat.slide.lesson]}"))
    else:
        show_toolbar(seat)

if seat.slide.lesson == exercise.ID:
    class_exercise.show(seat)
else:
    one_lesson.show(LESSONS[seat.slide.lesson], seat)

if classroom.in_classroom():
    presenting.redraw_when(seat.is_behind)
