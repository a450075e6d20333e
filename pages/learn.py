"""Short lessons for a projector: a question, a prediction, a picture that moves, a conclusion."""

import copy
from pathlib import Path
from typing import Any

import streamlit as st

from shortlist.ui import controls
from shortlist.ui.navigation import LESSON_SETTINGS
from shortlist.ui.state import resources, view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.lessons.course import LESSONS
from shortlist.workflows.lessons.lesson import Control, Lesson

STYLES = Path(__file__).parents[1] / "ui" / "styles"
CLEARED: dict[str, object] = dict.fromkeys(LESSON_SETTINGS)


def show_control(lesson: Lesson, control: Control) -> str:
    name, stops = f"{lesson.id}_{control.name}", control.stops
    value = view.get(control.name) if view.get(control.name) in stops else control.start

    def move(stop: str) -> None:
        view.update({**dict.fromkeys(lesson.hidden), control.name: stop})

    if control.slides:
        key = key_for(name, value, move)
        st.select_slider(control.label, list(stops), value, format_func=stops.__getitem__, key=key)
    else:
        wide = len(stops) < 4
        controls.choice(
            st.radio, control.label, name, stops, value=value, on_input=move, horizontal=wide
        )
    return value


def show_prediction(lesson: Lesson, conclusion: str) -> None:
    guess = view.whole_number("guess", -1)
    guess = guess if guess < len(lesson.guesses) else -1
    if view.get("reveal"):
        verdict = "" if guess < 0 else "Right! " if guess == lesson.right_guess else "Not quite. "
        st.subheader(plain(conclusion), anchor=False)
        st.caption(
            plain(
                f"{verdict}{lesson.prediction.removesuffix('…')} "
                f"{lesson.guesses[lesson.right_guess]}."
            )
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        controls.choice(
            st.radio,
            f"**Predict first.** {plain(lesson.prediction)}",
            "guess",
            {str(at): plain(text) for at, text in enumerate(lesson.guesses)},
            value=str(guess),
            horizontal=True,
            width="stretch",
        )
        st.button("Reveal", type="primary", on_click=view.update, args=({"reveal": "yes"},))


def show_charts(specs: list[dict[str, Any]], font_size: int, stretch: float) -> None:
    fonts = {"labelFontSize": font_size, "titleFontSize": font_size}
    for column, spec in zip(st.columns(len(specs) or 1), specs, strict=False):
        config = {"axis": fonts, "legend": fonts, "text": {"fontSize": font_size}}
        sized = {"config": config, "height": round(spec["height"] * stretch)}
        column.vega_lite_chart(spec=copy.deepcopy(spec) | sized, width="stretch")


lesson = LESSONS.get(view.get("lesson")) or next(iter(LESSONS.values()))
projector = bool(view.get("projector"))
st.html(STYLES / "lessons.css")
with st.container():
    if projector:
        st.html(STYLES / "projector.css")
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Learn", anchor=False, width="content")
    numbers = {
        key: f"{at}. {listed.title}" for at, (key, listed) in enumerate(LESSONS.items(), start=1)
    }
    controls.choice(
        st.selectbox,
        "Lesson",
        "lesson",
        numbers,
        on_input=lambda chosen: view.update(CLEARED | {"lesson": chosen}),
        label_visibility="collapsed",
    )
    st.button("Reset", icon=":material/restart_alt:", on_click=view.update, args=(CLEARED,))
    controls.switch("Projector", "projector")

st.header(plain(lesson.question), anchor=False)
top = st.container()
control_column, picture_column = st.columns([2, 7], gap="medium")
with control_column:
    st.write(plain(lesson.setting))
    values = {control.name: show_control(lesson, control) for control in lesson.controls}
    values |= {name: "yes" for name in lesson.hidden if view.get(name)}
    with st.container(horizontal=True, gap="xsmall"):
        for label, preset in lesson.presets.items():
            in_use = all(values.get(name) == preset.get(name) for name in (*preset, *lesson.hidden))
            changes = dict.fromkeys(lesson.hidden) | dict(preset)
            st.button(
                label,
                type="primary" if in_use else "secondary",
                on_click=view.update,
                args=(changes,),
            )
scene, specs = resources.staged_lesson(lesson.id, values)
with top:
    show_prediction(lesson, scene.conclusion)
with picture_column:
    if scene.html:
        st.html(scene.html)
    show_charts(specs, 20 if projector else 14, 1.35 if projector and not scene.html else 1)
    st.caption(plain(f"{scene.caption} {lesson.source}"))
