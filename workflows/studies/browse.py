"""Which samples a gallery shows, and in what order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shortlist.core import Sets
from shortlist.core.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Shelf:
    """Every sample's set and verdict."""

    sets: Sets
    rejected: Bools

    @property
    def class_of(self) -> Ints:
        """A sample's label or, without one, its best name."""
        scores = self.sets.scores
        if scores.labels is not None and scores.labelled.all():
            return scores.labels
        best = scores.best
        return best if scores.labels is None else np.where(scores.labelled, scores.labels, best)

    def rows(
        self,
        *,
        show: str = "all",
        sort: str = "original",
        column: int | None = None,
        sizes: tuple[int, int] | None = None,
        find: str = "",
    ) -> Ints:
        kept = FILTERS[show][1](self)
        if column is not None:
            kept = kept & (self.class_of == column)
        if sizes is not None:
            kept = kept & (sizes[0] <= self.sets.sizes) & (self.sets.sizes <= sizes[1])
        if find := find.strip().casefold():
            kept = kept & np.array([find in name.casefold() for name in self.sets.scores.ids])
        rows = np.flatnonzero(kept)
        return rows[np.argsort(ORDERS[sort][1](self)[rows], kind="stable")]


def _by_class_name(shelf: Shelf) -> Ints:
    names = np.array([name.casefold() for name in shelf.sets.scores.classes])
    return np.argsort(np.argsort(names, kind="stable"))[shelf.class_of]


FILTERS: dict[str, tuple[str, Callable[[Shelf], Bools]]] = {
    "all": ("All samples", lambda shelf: np.ones(len(shelf.sets), dtype=bool)),
    "missed": ("Missed", lambda shelf: shelf.sets.missed),
    "rejected": ("Rejected", lambda shelf: shelf.rejected),
    "accepted": ("Accepted", lambda shelf: ~shelf.rejected),
    "missed-accepted": ("Missed but accepted", lambda shelf: shelf.sets.missed & ~shelf.rejected),
}
ORDERS: dict[str, tuple[str, Callable[[Shelf], Bools | Ints | Floats]]] = {
    "original": ("Dataset order", lambda shelf: np.arange(len(shelf.sets))),
    "longest": ("Longest list first", lambda shelf: -shelf.sets.sizes),
    "shortest": ("Shortest list first", lambda shelf: shelf.sets.sizes),
    "class": ("By class", _by_class_name),
    "missed": ("Missed first", lambda shelf: ~shelf.sets.missed),
    "rejected": ("Rejected first", lambda shelf: shelf.sets.scores.ordered(1)),
}
