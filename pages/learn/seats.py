"""A person's part in a lesson: presenting it, following it, or going through it alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import streamlit as st

from shortlist.ui import controls
from shortlist.ui.navigation import LESSON_SETTINGS
from shortlist.ui.presenting import ROOM
from shortlist.ui.state import classroom, messages, view
from shortlist.ui.state.binding import key_for
from shortlist.workflows.lessons.course import slide_for
from shortlist.workflows.lessons.room import Question, Room, Slide
from shortlist.workflows.runtime.visitors import Visitor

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

    def picks(self, question: Question) -> tuple[int, ...]:
        return self.room.picks_of(question, self.voter)

    def vote(self, question: Question, picks: Sequence[int]) -> None:
        if not self.room.vote(question, self.voter, picks):
            messages.warn("That vote came too late, and was not counted.")

    def reset(self) -> None:
        view.update(CLEARED)
        self.room.clear_votes(self.room.questions_of(self.slide.lesson))

    def change(self, settings: Mapping[str, object]) -> None:
        """A guess stays with the question that it was made for."""
        view.update(settings)
        if self.room is ROOM or (asked := _slide_in_view().questions) == self.slide.questions:
            return
        if (guess := view.whole_number("guess", -1)) >= 0:
            self.room.slide = replace(self.slide, revealed=False)
            self.vote(self.slide.questions[0], [guess])
        view.update({"guess": next(iter(self.picks(asked[0])), None)})

    @property
    def has_votes_elsewhere(self) -> bool:
        """Whether the only votes, or one's own, were cast under other settings of this lesson."""
        here = self.room.voters(self.slide.questions)
        anywhere = self.room.voters(self.room.questions_of(self.slide.lesson))
        return bool(anywhere and not here) if self.presents else self.voter in anywhere - here

    def ask_again(self) -> None:
        view.update({"reveal": None})
        self.room.clear_votes(self.slide.questions)


def take_seat() -> Seat:
    """A teacher's view becomes the room's here, and nowhere else."""
    visitor = classroom.visitor() if classroom.in_classroom() else None
    if visitor is not None:
        if visitor.is_teacher and ROOM.is_wanted:
            ROOM.slide = ROOM.last_slide = st.session_state[_SEEN] = _teachers_slide(visitor)
        if (slide := ROOM.slide) is not None:
            st.session_state["taken to the lesson"] = True
            if not visitor.is_teacher:
                _keep_up_with(slide)
            return Seat(slide, ROOM, visitor.id, visitor.is_teacher)
        if ROOM.last_slide is not None and not view.get("lesson"):
            _keep_up_with(ROOM.last_slide)
    own: Room = st.session_state.setdefault("own room", Room())
    own.slide = slide = _slide_in_view()
    return Seat(slide, own, is_teacher=visitor is not None and visitor.is_teacher)


def _teachers_slide(teacher: Visitor) -> Slide:
    """A second window, such as the projector's, keeps up with the first. Only a link leads."""
    is_new_link = _SEEN not in st.session_state and teacher.take_new_link() and view.get("lesson")
    if (shown := ROOM.slide) and shown != st.session_state.get(_SEEN) and not is_new_link:
        _keep_up_with(shown)
    return _slide_in_view()


def _keep_up_with(slide: Slide) -> None:
    """In the address too, so that a reload finds the same slide."""
    view.update(CLEARED | slide.settings)
    view.write_url()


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
