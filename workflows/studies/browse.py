"""Which samples a gallery shows, and in what order."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shortlist.core import Sets
from shortlist.core.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class JudgedSamples:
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
        where: tuple[str, str] | None = None,
    ) -> Ints:
        kept = FILTERS[show][1](self)
        if column is not None:
            kept = kept & (self.class_of == column)
        if where is not None:
            groups, values = self.sets.scores.column(where[0]).groups
            kept = kept & (groups == values.index(where[1]))
        if sizes is not None:
            kept = kept & (sizes[0] <= self.sets.sizes) & (self.sets.sizes <= sizes[1])
        if find := find.strip().casefold():
            kept = kept & np.array([find in name.casefold() for name in self.sets.scores.ids])
        rows = np.flatnonzero(kept)
        return rows[np.argsort(ORDERS[sort][1](self)[rows], kind="stable")]


def _by_class_name(samples: JudgedSamples) -> Ints:
    names = np.array([name.casefold() for name in samples.sets.scores.classes])
    return np.argsort(np.argsort(names, kind="stable"))[samples.class_of]


FILTERS: dict[str, tuple[str, Callable[[JudgedSamples], Bools]]] = {
    "all": ("All samples", lambda samples: np.ones(len(samples.sets), dtype=bool)),
    "missed": ("Missed", lambda samples: samples.sets.missed),
    "rejected": ("Rejected", lambda samples: samples.rejected),
    "accepted": ("Accepted", lambda samples: ~samples.rejected),
    "missed-accepted": (
        "Missed but accepted",
        lambda samples: samples.sets.missed & ~samples.rejected,
    ),
}
ORDERS: dict[str, tuple[str, Callable[[JudgedSamples], Bools | Ints | Floats]]] = {
    "original": ("Dataset order", lambda samples: np.arange(len(samples.sets))),
    "longest": ("Longest list first", lambda samples: -samples.sets.sizes),
    "shortest": ("Shortest list first", lambda samples: samples.sets.sizes),
    "class": ("By class", _by_class_name),
    "missed": ("Missed first", lambda samples: ~samples.sets.missed),
    "rejected": ("Rejected first", lambda samples: samples.sets.scores.ordered(1)),
}


def most_like(features: Floats, row: int, count: int) -> list[int]:
    """The other samples whose embeddings point most nearly the same way."""
    cosines = features @ features[row] / np.linalg.norm(features, axis=1).clip(1e-12)
    order = np.argsort(-cosines, kind="stable")
    return [*map(int, order[order != row][:count])]
