"""The exercise in which the class is the classifier."""

from functools import partial

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.pages.learn.seats import Seat
from shortlist.ui import controls, live
from shortlist.ui.state import resources, view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.ui.views.lesson import scene_frame, scene_places
from shortlist.ui.views.parts import Part
from shortlist.workflows.catalogue.datasets import DEFAULT_DATASET
from shortlist.workflows.lessons import exercise
from shortlist.workflows.wording.formatting import counted


def show(seat: Seat) -> None:
    digits = resources.open_dataset(DEFAULT_DATASET)
    st.header(exercise.QUESTION, anchor=False)
    if not seat.slide.revealed:
        _ask(digits, seat)
        return
    found = exercise.study(digits, [*map(seat.room.ballots, seat.slide.questions)])
    scene = found and exercise.scene(digits, found)
    left, right = st.columns([7, 1])
    left.subheader(plain(scene.conclusion if scene else "Nobody has voted yet."), anchor=False)
    if not seat.follows:
        right.button("Ask again", on_click=seat.ask_again, wrap=True)
    if scene:
        projector = controls.is_on("projector") and not seat.follows
        frame = scene_frame(scene, exercise.SOURCE, projector=projector)
        st.html(scene_places(scene, revealed=True))
        live.show(Part("scene", [], lambda _: frame))


def _ask(digits: Dataset, seat: Seat) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(exercise.TASK, width="stretch")
        if not seat.follows:
            st.button("Reveal", type="primary", on_click=view.update, args=({"reveal": "yes"},))
    pictures = zip(exercise.rows_of(digits), seat.slide.questions, strict=True)
    with st.container(key="sl-ballot"):
        for number, (row, question) in enumerate(pictures, start=1):
            with st.container(gap="xsmall"):
                st.image(digits.pictures.get(row) or b"", alt=f"Handwritten digit {number}")
                if not seat.presents:
                    picks = list(seat.picks(question))
                    st.pills(
                        f"Picture {number} could be",
                        range(digits.scores.n_classes),
                        default=picks,
                        selection_mode="multi",
                        wrap=True,
                        key=key_for(f"picture_{number}", picks, partial(seat.vote, question)),
                    )
    if seat.presents:
        _turnout(seat)
    st.caption(plain(exercise.SOURCE))


@st.fragment(run_every=0.5)
def _turnout(seat: Seat) -> None:
    counts = [len(seat.room.ballots(question)) for question in seat.slide.questions]
    st.subheader(
        f"{counted(len(seat.room.voters(seat.slide.questions)), 'student')} voting. "
        f"The picture with the fewest has {counted(min(counts), 'vote')}.",
        anchor=False,
    )
