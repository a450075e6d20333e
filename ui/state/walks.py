"""Going through photos one at a time, with a way back and a way to undo."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import streamlit as st

from shortlist.ui.cards.card_buttons import Button
from shortlist.ui.state import messages, view


@dataclass(frozen=True)
class LastStep:
    """The latest entry in a log that this visit may take back."""

    entry: object
    summary: str
    undo: Callable[[], None]

    @property
    def button(self) -> Button:
        return Button("Undo", self._undo, f"Take back {self.summary}.", "z")

    def _undo(self) -> None:
        with messages.reporting("Nothing was taken back."):
            self.undo()


def trail_in(collection: str) -> list[int]:
    """The photos that this visit has moved on from."""
    trail: list[int] = st.session_state.setdefault(f"trail in {collection}", [])
    return trail


@dataclass(frozen=True)
class Walk:
    """A walk through some photos in order, passing over those that are not `wanted`."""

    trail: list[int]
    last_step: LastStep | None
    order: Sequence[int]
    wanted: Collection[int]

    @property
    def current(self) -> int | None:
        if (linked := view.whole_number("photo", -1)) in self.order:
            return linked
        return next((photo for photo in self.order if photo in self.wanted), None)

    def leave(self, photo: int) -> None:
        view.update({"photo": self._after(photo)})
        if self.trail[-1:] != [photo]:
            self.trail.append(photo)

    def _after(self, photo: int) -> int | None:
        """After the last, it starts again with any that were skipped."""
        at = self.order.index(photo)
        onward = (*self.order[at + 1 :], *self.order[:at])
        return next((other for other in onward if other in self.wanted), None)

    def before(self, photo: int) -> int:
        seen = [other for other in self.trail[-2:] if other != photo]
        return seen[-1] if seen else self.order[self.order.index(photo) - 1]

    def return_to(self, photo: int) -> None:
        if self.trail[-1:] == [photo]:
            self.trail.pop()
        view.update({"photo": photo})


@dataclass(frozen=True)
class QueueWalk(Walk):
    """A walk whose order each decision changes. It is at the first photo not yet left behind."""

    @property
    def current(self) -> int | None:
        if (linked := view.whole_number("photo", -1)) >= 0 and linked in self.order:
            return linked
        left = {photo: at for at, photo in enumerate(self.trail)}
        fresh = (photo for photo in self.order if photo in self.wanted and photo not in left)
        skipped = (photo for photo in sorted(left, key=left.__getitem__) if photo in self.wanted)
        return next(chain(fresh, skipped), None)

    def _after(self, photo: int) -> int | None:
        return None
