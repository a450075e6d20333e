"""A lesson: its prediction, its controls and its pictures."""

import streamlit as st

from shortlist.charts.teaching.lesson_html import tally_html
from shortlist.pages.learn.seats import Seat
from shortlist.ui import controls, live
from shortlist.ui.state import view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.ui.views import parts
from shortlist.ui.views.lesson import scene_part, scene_places, staged
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene


def show(lesson: Lesson, seat: Seat) -> None:
    values = dict(seat.slide.values)
    st.header(plain(lesson.question), anchor=False)
    top = st.container()
    control_column, picture_column = st.columns([2, 7])
    with control_column:
        st.write(plain(lesson.setting))
        if seat.follows:
            shown = (f"{c.label}: {c.stops[values[c.name]]}." for c in lesson.controls)
            st.caption(plain(" ".join(shown)))
        else:
            _controls(lesson, values, seat)
    projector = controls.is_on("projector") and not seat.follows
    with picture_column, st.spinner("Training the models"):
        scene = staged(lesson, values, projector=projector)[0]
    with top:
        if seat.slide.revealed:
            _conclusion(lesson, scene, seat)
        else:
            _prediction(lesson, seat)
        if not seat.presents and seat.has_votes_elsewhere and _guess(lesson, seat) is None:
            st.caption("Your guess was for another setting, and this one asks anew.")
    with picture_column:
        st.html(scene_places(scene, revealed=seat.slide.revealed))
    sliders = live.sliders(*(f"{lesson.id}_{control.name}" for control in lesson.controls))
    live.show(scene_part(lesson, values, sliders, _guess(lesson, seat), projector=projector))


def _controls(lesson: Lesson, values: dict[str, str], seat: Seat) -> None:
    for control in lesson.controls:
        _control(lesson, control, values, seat)
    with st.container(horizontal=True, gap="xsmall"):
        for label, preset in lesson.presets.items():
            st.button(
                label,
                type="primary" if values == lesson.values(preset) else "secondary",
                on_click=seat.change,
                args=(dict.fromkeys(lesson.hidden) | dict(preset),),
            )


def _control(lesson: Lesson, control: Control, values: dict[str, str], seat: Seat) -> None:
    name, stops, value = f"{lesson.id}_{control.name}", control.stops, values[control.name]

    def move(stop: str) -> None:
        preset = values if any(name in values for name in lesson.hidden) else {}
        seat.change({**preset, **dict.fromkeys(lesson.hidden), control.name: stop})

    if control.slides:
        live.slider(parts.Control(name, control.label, stops, value), move)
    else:
        wide = len(stops) < 4
        controls.choice(
            st.radio, control.label, name, stops, value=value, on_input=move, horizontal=wide
        )


def _guess(lesson: Lesson, seat: Seat) -> int | None:
    if seat.follows:
        return next(iter(seat.picks(seat.slide.questions[0])), None)
    guess = view.whole_number("guess", -1)
    return guess if 0 <= guess < len(lesson.guesses) and not seat.presents else None


def _prediction(lesson: Lesson, seat: Seat) -> None:
    (question,), guess = seat.slide.questions, _guess(lesson, seat)
    asked = f"**Predict first.** {plain(lesson.prediction)}"
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        if seat.presents:
            with st.container(gap="xsmall"):
                st.markdown(asked)
                _live_tally(lesson, seat)
        else:
            vote = (lambda chosen: seat.vote(question, [chosen])) if seat.follows else None
            st.radio(
                asked,
                range(len(lesson.guesses)),
                index=guess,
                format_func=lambda at: plain(lesson.guesses[at]),
                horizontal=not seat.follows,
                width="stretch",
                key=key_for("guess", guess, vote, among=question),
            )
        if not seat.follows:
            st.button("Reveal", type="primary", on_click=view.update, args=({"reveal": "yes"},))
        elif guess is not None:
            st.caption("Your vote is in. You can change it until the answer is shown.")


def _tally(lesson: Lesson, seat: Seat, right: int | None = None) -> None:
    counts = seat.room.tally(seat.slide.questions[0], len(lesson.guesses))
    st.html(tally_html(lesson.guesses, counts, right))
    if seat.presents and seat.has_votes_elsewhere:
        st.caption("This setting asks anew. The earlier votes come back with their own setting.")


_live_tally = st.fragment(_tally, run_every=0.5)


def _conclusion(lesson: Lesson, scene: Scene, seat: Seat) -> None:
    live.slot("scene/conclusion", kind="sl-conclusion")
    if seat.presents:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            with st.container(gap="xsmall"):
                st.markdown(plain(lesson.prediction))
                _tally(lesson, seat, scene.right_guess)
            st.button("Ask again", on_click=seat.ask_again)
    else:
        live.slot("scene/verdict")
    if seat.follows:
        _tally(lesson, seat, scene.right_guess)
