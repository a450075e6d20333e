"""Scores as a file gave them, before labels are joined and the numbers are interpreted."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from shortlist.core import InputError, Scores
from shortlist.core.names.class_names import some_of
from shortlist.core.names.matching import NameIndex
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.scores.chunked_storage import RowSource
from shortlist.core.scores.validation import as_names, means_missing
from shortlist.data.scores import plausibility
from shortlist.data.tables.numbers import from_percent, is_whole

VALUES = ("auto", "probabilities", "logits", "votes", "percent")


@dataclass
class Draft:
    values: Any
    """A matrix or, with `lists`, one number per candidate."""
    lists: tuple[Ints, Ints] | None = None
    """How many candidates each sample has, and their columns."""
    logits: Any = None
    classes: Any = None
    labels: Any = None
    ids: Any = None
    groups: Any = None
    groups_are_specimens: bool = True
    """False where only the word “group” suggests it."""
    draw_keys: Any = None
    notices: list[str] = field(default_factory=list)
    out_of_fold: bool = False
    columns: dict[str, Any] = field(default_factory=dict)
    features: Any = None

    @property
    def n(self) -> int:
        if self.lists is not None:
            return len(self.lists[0])
        shape = np.shape(self.logits if self.values is None else self.values)
        return int(shape[-2]) if len(shape) >= 2 else 0

    @property
    def class_names(self) -> tuple[str, ...]:
        if self.classes is not None:
            return as_names(self.classes, np.size(self.classes), "class names", "column")
        shape = np.shape(self.logits if self.values is None else self.values)
        return tuple(map(str, range(shape[-1] if shape else 0)))

    def finished(self, kind: str) -> Scores:
        scores = self._scores(kind)
        scores = scores.with_columns(self.columns) if self.columns else scores
        if self.features is None:
            return scores
        try:
            return scores.with_columns({}, self.features)
        except InputError as error:  # The scores are of use without them.
            return scores.noting([f"The embeddings are not used. {error}"])

    def _scores(self, kind: str) -> Scores:
        if kind not in VALUES:
            raise InputError(f"The numbers cannot be “{kind}”. Choose from {', '.join(VALUES)}.")
        if self.lists is not None:
            return self._from_lists(self.lists, kind)
        probs, logits = self.values, self.logits
        if kind == "logits" and logits is None:
            probs, logits = None, probs
        if probs is None and isinstance(logits, np.ndarray):
            self.notices += plausibility.of_logits(logits)
        described = self._described("draw_keys", "out_of_fold")
        if isinstance(probs, RowSource) or isinstance(logits, RowSource):
            return Scores.from_chunks(probs, logits, **described)
        if probs is not None and probs.dtype.kind in "fiu" and probs.ndim >= 2 and probs.size:
            probs = self._as_probabilities(probs, kind)
        return Scores(probs, logits=logits, **described)

    def _described(self, *more: str) -> dict[str, Any]:
        names = ("classes", "labels", "ids", "groups", "notices", *more)
        return {name: getattr(self, name) for name in names}

    def _as_probabilities(self, values: Floats, kind: str) -> Floats:
        if kind == "auto" and values.max() > 1.01 and values.min() >= 0:
            sums = values.sum(axis=-1, dtype=np.float64)
            if is_whole(values):
                kind = "votes"
                self.notices.append(
                    "The numbers are whole, so they are read as votes and divided by each row’s "
                    f"total.{self.which_classes()}"
                )
            elif np.abs(sums - 100).max() <= 1 + 0.05 * values.shape[-1]:
                kind = "percent"
                self.notices.append("Every row adds up to 100, so the numbers are percentages.")
        if kind == "percent":
            return frozen(from_percent(values))
        if kind != "votes":
            return values
        totals = values.sum(axis=-1, keepdims=True, dtype=np.float64)
        if not (usable := (totals[..., 0] > 0) & (values.min(axis=-1) >= 0)).all():
            raise InputError(
                f"Row {np.argwhere(~usable)[0][-1] + 1} has no votes, or a count that is negative "
                "or missing. Correct it, or remove the row."
            )
        shares: Floats = values / totals
        return frozen(shares)

    def which_classes(self) -> str:
        """Where no sum can expose a stray column, the user is asked to look."""
        if self.classes is None:
            return ""
        names = list(self.classes)
        shown = (
            some_of(names, 12) if len(names) <= 12 else f"{some_of(names[:-1], 6)}, to {names[-1]}"
        )
        return f" Check that these are all classes: {shown}."

    def _from_lists(self, lists: tuple[Ints, Ints], kind: str) -> Scores:
        if kind in ("logits", "votes"):
            raise InputError(
                f"Candidate lists hold probabilities or percentages. For {kind}, give a column "
                "per class."
            )
        if self.labels is not None and np.asarray(self.labels[:1]).dtype.kind in "UO":
            # The right name is often one that the model never proposed.
            known = NameIndex(self.classes)
            unproposed = sorted(
                {y for y in set(self.labels) if not (means_missing(y) or known.columns(y))}
            )
            if unproposed:
                self.classes = [*self.classes, *unproposed]
                self.notices.append(
                    f"These labels are in no candidate list, and count as misses: "
                    f"{some_of(unproposed)}. Check their spelling."
                )
        probs = from_percent(self.values) if kind == "percent" else self.values
        return Scores.from_lists(*lists, probs, **self._described())
