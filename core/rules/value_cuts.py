"""A cut for each value of a column, as in Mondrian conformal prediction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.core.rules.cut import Cut
from shortlist.core.scores.columns import Column
from shortlist.core.scores.scores import Scores
from shortlist.core.sets import Sets, joined


@dataclass(frozen=True)
class ValueCuts:
    edges: tuple[float, ...]
    """Those of a column of numbers when it was fitted. A new batch has other quartiles."""
    cuts: tuple[tuple[str, Cut], ...]
    """By value, for those that had enough samples."""
    least: int

    @staticmethod
    def learnt(
        scores: Scores, name: str, usable: Bools, least: int, learn: Callable[[Scores], Cut]
    ) -> "ValueCuts":
        column = scores.column(name)
        enough = (pair for pair in _rows_by_value(column) if usable[pair[1]].sum() >= least)
        cuts = tuple((value, learn(scores.take(rows))) for value, rows in enough)
        return ValueCuts(column.edges, cuts, least)

    def sets(
        self, scores: Scores, name: str, common: Cut, apply: Callable[[Scores, Cut], Sets]
    ) -> Sets:
        own, column = dict(self.cuts), replace(scores.column(name), edges=self.edges)
        groups = dict(_rows_by_value(column))
        parts = [(rows, own[value]) for value, rows in groups.items() if value in own]
        notes = [f"{name} {it}: {note}" for it in groups if it in own for note in own[it].notes]
        if others := [value for value in groups if value not in own]:
            parts.append((np.concatenate([groups[value] for value in others]), common))
            notes.append(
                f"Under {name}, these are new or had fewer than {self.least:,} samples to set a "
                f"cut on: {some_of(others)}. They get the cut of all samples together, and so no "
                "promise of their own."
            )
        made = [(rows, apply(scores.take(rows), cut)) for rows, cut in parts]
        notes += dict.fromkeys(note for _, sets in made for note in sets.notes)
        return joined(scores, made).annotated(notes=notes)

    def to_document(self) -> dict[str, Any]:
        cuts = {value: cut.to_document() for value, cut in self.cuts}
        return {"edges": self.edges, "cuts": cuts, "least": self.least}

    @staticmethod
    def from_document(document: dict[str, Any]) -> "ValueCuts":
        cuts = tuple((key, Cut.from_document(cut)) for key, cut in dict(document["cuts"]).items())
        return ValueCuts(tuple(map(float, document["edges"])), cuts, int(document["least"]))


def _rows_by_value(column: Column) -> Iterator[tuple[str, Ints]]:
    groups, names = column.groups
    rows = np.split(np.argsort(groups, kind="stable"), np.bincount(groups).cumsum()[:-1])
    return zip(names, rows, strict=True)
