"""What a person has just done on a page, so that they can undo it, or go back a photo."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

import streamlit as st

from shortlist.ui.cards.card_buttons import Button
from shortlist.ui.state import messages, view


@dataclass(frozen=True)
class Deed:
    what: object
    """Equal for two presses of one button."""
    summary: str = field(compare=False)
    undo: Callable[[], None] = field(compare=False)


@dataclass
class History:
    deeds: list[Deed] = field(default_factory=list)
    trail: list[int] = field(default_factory=list)
    """The photos that the reviewer has moved on from."""

    def add(self, deed: Deed) -> None:
        if self.deeds[-1:] != [deed]:
            self.deeds.append(deed)

    def undo_buttons(self) -> list[Button]:
        """None while there is nothing to undo."""
        return [
            Button("Undo", partial(self._undo, deed), f"Take back {deed.summary}.", "z")
            for deed in self.deeds[-1:]
        ]

    def _undo(self, deed: Deed) -> None:
        if self.deeds and self.deeds[-1] is deed:
            with messages.reporting("Nothing was taken back."):
                deed.undo()
                self.deeds.pop()


def history_of(subject: str) -> History:
    history: History = st.session_state.setdefault(f"history of {subject}", History())
    return history


@dataclass(frozen=True)
class Walk:
    """Through some photos in order, passing over those that are not `wanted`."""

    history: History
    order: Sequence[int]
    wanted: Collection[int]

    @property
    def current(self) -> int | None:
        if (linked := view.whole_number("photo", -1)) in self.order:
            return linked
        return next((photo for photo in self.order if photo in self.wanted), None)

    def leave(self, photo: int) -> None:
        view.update({"photo": self._after(photo)})
        if self.history.trail[-1:] != [photo]:
            self.history.trail.append(photo)

    def _after(self, photo: int) -> int | None:
        """After the last, it starts again with any that were skipped."""
        at = self.order.index(photo)
        onward = (*self.order[at + 1 :], *self.order[:at])
        return next((other for other in onward if other in self.wanted), None)

    def before(self, photo: int) -> int:
        seen = [other for other in self.history.trail[-2:] if other != photo]
        return seen[-1] if seen else self.order[self.order.index(photo) - 1]

    def return_to(self, photo: int) -> None:
        if self.history.trail[-1:] == [photo]:
            self.history.trail.pop()
        view.update({"photo": photo})


@dataclass(frozen=True)
class Deal(Walk):
    """For an order that each decision changes: always the first that has not been left behind."""

    @property
    def current(self) -> int | None:
        if (linked := view.whole_number("photo", -1)) >= 0 and linked in self.order:
            return linked
        left = {photo: at for at, photo in enumerate(self.history.trail)}
        fresh = (photo for photo in self.order if photo in self.wanted and photo not in left)
        skipped = (photo for photo in sorted(left, key=left.__getitem__) if photo in self.wanted)
        return next(chain(fresh, skipped), None)

    def _after(self, photo: int) -> int | None:
        return None
