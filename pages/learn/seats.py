"""A person's part in a lesson: presenting it, following it, or going through it alone."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import streamlit as st

from shortlist.ui import controls
from shortlist.ui.navigation import LESSON_SETTINGS
from shortlist.ui.presenting import ROOM
from shortlist.ui.state import classroom, messages, view
from shortlist.ui.state.binding import key_for
from shortlist.workflows.lessons.course import slide_for
from shortlist.workflows.lessons.room import Room, Slide

CLEARED: dict[str, object] = dict.fromkeys(LESSON_SETTINGS)
_SEEN = "slide seen"


@dataclass(frozen=True)
class Seat:
    slide: Slide
    room: Room
    """Someone alone has a room of their own."""
    voter: str = ""
    is_teacher: bool = False

    @property
    def presents(self) -> bool:
        return self.room is ROOM and self.is_teacher

    @property
    def follows(self) -> bool:
        return self.room is ROOM and not self.is_teacher

    def is_behind(self) -> bool:
        return ROOM.slide != (self.slide if self.room is ROOM else None)

    def picks(self, question: Hashable) -> tuple[int, ...]:
        return self.room.picks_of(question, self.voter)

    def vote(self, question: Hashable, picks: Sequence[int]) -> None:
        if not self.room.vote(question, self.voter, picks):
            messages.warn("That vote came too late, and was not counted.")

    def reset(self) -> None:
        view.update(CLEARED)
        self.ask_again()

    def ask_again(self) -> None:
        view.update({"reveal": None})
        self.room.clear_votes(self.slide.questions)


def take_seat() -> Seat:
    """A teacher's view becomes the room's here, and nowhere else."""
    if classroom.in_classroom():
        visitor = classroom.visitor()
        if visitor.is_teacher and ROOM.is_wanted:
            ROOM.slide = st.session_state[_SEEN] = _teachers_slide()
        if (slide := ROOM.slide) is not None:
            st.session_state["taken to the lesson"] = True
            return Seat(slide, ROOM, visitor.id, visitor.is_teacher)
    own: Room = st.session_state.setdefault("own room", Room())
    own.slide = slide = _slide_in_view()
    return Seat(slide, own, is_teacher=classroom.in_classroom() and classroom.visitor().is_teacher)


def _teachers_slide() -> Slide:
    """A teacher's second window, such as the projector's, keeps up with the first."""
    shown = ROOM.slide
    asks_for_a_lesson = _SEEN not in st.session_state and view.get("lesson")
    if shown is not None and shown != st.session_state.get(_SEEN) and not asks_for_a_lesson:
        reveal = "yes" if shown.revealed else None
        view.update(CLEARED | {"lesson": shown.lesson, "reveal": reveal, **shown.values})
    return _slide_in_view()


def _slide_in_view() -> Slide:
    settings = {name: view.get(name) for name in ("lesson", *LESSON_SETTINGS)}
    settings["pairs"] = "yes" * controls.is_on("pairs")
    return slide_for(settings, revealed=controls.is_on("reveal"))


def presenting_switch() -> None:
    def switch(on: bool) -> None:
        ROOM.is_wanted, ROOM.slide = on, None

    st.toggle(
        "Present",
        ROOM.is_wanted,
        key=key_for("present", ROOM.is_wanted, switch),
        help="Students’ screens follow yours. Turn it off to let them explore.",
    )
