"""`Audit`: each answer about a dataset, worked out when it is first asked for."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from shortlist.core import (
    AverageK,
    Evaluation,
    Gain,
    InputError,
    Reliability,
    TopK,
    adaptive_gain,
    dispersion,
    evaluate,
    reliability,
)
from shortlist.core.audit.lengths import Length, length_needed
from shortlist.core.audit.lookalikes import ClassSummary, Lookalikes
from shortlist.core.audit.merges import Merge, suggest_merges
from shortlist.core.audit.spot_check import SpotCheck
from shortlist.core.audit.suspects import LabelCheck, check_labels
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.species import differing_in_authority
from shortlist.core.numerics.arrays import Ints
from shortlist.core.numerics.intervals import wilson
from shortlist.data.dataset import Dataset
from shortlist.data.photos.copies import Copies, find_copies
from shortlist.workflows.audit import looks
from shortlist.workflows.runtime.progress import SILENT, Progress

ERRORS = (0.1, 0.05, 0.01)
_LEAST_TO_JUDGE = 100

Order = tuple[int, ...] | None


class Audit:
    def __init__(self, dataset: Dataset, *, of_votes: bool = False) -> None:
        self.dataset, self.scores, self.of_votes = dataset, dataset.scores, of_votes
        self._merges: dict[Order, list[Merge]] = {}
        self._copies: list[Copies] | None = None
        self._strays: list[int] | None = None
        self._atlases: dict[tuple[looks.Region, ...], looks.Atlas] = {}

    @property
    def has_labels(self) -> bool:
        return self.scores.labels is not None

    # How ambiguous is it?

    @cached_property
    def top_1(self) -> Evaluation:
        return evaluate(TopK(1).fit().predict(self.scores), self.scores)

    @cached_property
    def lengths(self) -> list[Length]:
        return [length_needed(self.scores, error) for error in ERRORS]

    @cached_property
    def gain(self) -> Gain:
        return adaptive_gain(self.scores, min(2, self.scores.n_classes - 1))

    @cached_property
    def dispersion(self) -> list[float]:
        return [order.strength for order in dispersion(self.scores, self.gain.k)]

    @cached_property
    def reliability(self) -> Reliability | None:
        return reliability(self.scores) if self.has_labels else None

    @cached_property
    def looks_trained_on(self) -> bool:
        """Almost no errors at all, or few and under a third of those that the model expects."""
        result = self.top_1
        known_otherwise = self.scores.out_of_fold or self.dataset.exact or self.of_votes
        if result.error is None or result.n_labelled < _LEAST_TO_JUDGE or known_otherwise:
            return False
        return result.error < 0.005 or result.error < min(0.03, result.expected_error / 3)

    # Which classes?

    @cached_property
    def list_error(self) -> float | None:
        """The lists behind the look-alikes miss this share; None if they are average-2 lists.

        It is 5% unless that leaves no room for look-alikes to show, or cannot be reached.
        """
        roomy = (
            length.error for length in self.lengths[1:] if length.adaptive and length.adaptive > 1.1
        )
        return next(roomy, None)

    @cached_property
    def list_sizes(self) -> Ints:
        for length in self.lengths:
            if length.error == self.list_error and length.threshold is not None:
                return self.scores.count_at_least(length.threshold).clip(1)
        return AverageK(self.gain.k).fit(self.scores).predict(self.scores).sizes.clip(1)

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self.scores, self.list_sizes)

    @cached_property
    def classes(self) -> list[ClassSummary]:
        """A summary of each class, in column order."""
        return self.lookalikes.summaries()

    @property
    def hardest_classes(self) -> list[ClassSummary]:
        """By the low end of each error's interval, so that one unlucky sample does not lead."""

        def least_error(summary: ClassSummary) -> float:
            return (wilson(round((summary.error or 0) * summary.n), summary.n) or (0, 0))[0]

        return sorted(
            (summary for summary in self.classes if summary.n), key=least_error, reverse=True
        )

    # Which should be merged?

    def merges(self, order: Order = None) -> list[Merge]:
        if order not in self._merges:
            self._merges[order] = suggest_merges(self.scores, order=order)
        return self._merges[order]

    @cached_property
    def same_names(self) -> list[list[str]]:
        return differing_in_authority(self.scores.classes)

    # Which labels are wrong?

    @cached_property
    def label_check(self) -> LabelCheck | None:
        return check_labels(self.scores) if self.has_labels else None

    def suspects(self, false_alarms: float) -> list[int]:
        return self.label_check.flagged(false_alarms).tolist() if self.label_check else []

    @cached_property
    def spot_check(self) -> SpotCheck | None:
        return SpotCheck(self.scores) if self.has_labels else None

    @property
    def disputed(self) -> list[int]:
        return self.spot_check.disputed.tolist() if self.spot_check else []

    # Which pictures stand out?

    @property
    def can_find_copies(self) -> bool:
        return bool(self.scores.draw_keys or len(self.dataset.pictures))

    def has_looked_through(self, *, for_odd_ones: bool) -> bool:
        return (self._strays if for_odd_ones else self._copies) is not None

    def look_through(self, progress: Progress = SILENT, *, for_odd_ones: bool) -> None:
        """For the copies, and then for the odd ones. Among thousands, each takes a while."""
        dataset, scores = self.dataset, self.scores
        if self._copies is None:
            self._copies = find_copies(
                scores.ids, scores.draw_keys, dataset.pictures, dataset.labels, progress.step
            )
        if for_odd_ones and self._strays is None:
            progress.step("Looking for odd ones", 1, 1)
            self._strays = looks.stray_pictures(dataset, self._copies)

    @property
    def copies(self) -> list[Copies]:
        self.look_through(for_odd_ones=False)
        return self._copies or []

    @property
    def strays(self) -> list[int]:
        self.look_through(for_odd_ones=True)
        return self._strays or []

    def has_atlas(self, zoom: tuple[looks.Region, ...] = ()) -> bool:
        return zoom in self._atlases

    def atlas(
        self, progress: Progress = SILENT, zoom: tuple[looks.Region, ...] = ()
    ) -> looks.Atlas:
        """Each region of the `zoom` lies on the map of the one before."""
        if zoom not in self._atlases:
            rows: Ints = np.arange(len(self.scores))
            if zoom:
                outer = self.atlas(progress, zoom[:-1])
                rows = np.sort(inside) if len(inside := outer.rows_in(zoom[-1])) else outer.rows
            self._atlases[zoom] = looks.Atlas.of(self.dataset, rows, progress)
        return self._atlases[zoom]

    def is_disputed(self, row: int) -> bool:
        scores = self.scores
        return scores.labels is not None and bool(0 <= scores.labels[row] != scores.best[row])

    def label_of(self, row: int) -> str:
        labels = self.dataset.labels
        return "" if labels is None or labels[row] < 0 else self.scores.classes[labels[row]]

    def best_other_name(self, row: int) -> str:
        """Empty if the model gives no other name any chance."""
        columns, probs = (part[0] for part in self.scores.take([row]).top(2))
        names = (self.scores.classes[column] for column in columns[probs > 0])
        return next((name for name in names if name != self.label_of(row)), "")


def class_order(classes: Sequence[str], names: Sequence[str] = ()) -> tuple[int, ...]:
    """The columns in the order named; else by the number in each name; else as they stand.

    >>> class_order(["stage 10", "stage 2"]), class_order(["bud", "seed"], ["Seed", "bud"])
    ((1, 0), (1, 0))
    >>> class_order(["5 C", "-10 C", "day-7"])
    (1, 0, 2)
    """
    if not names:
        numbers = [re.search(r"((?<!\w)-)?\d+(\.\d+)?", name.replace("−", "-")) for name in classes]
        keys = [float(number[0]) for number in numbers if number]
        return tuple(sorted(range(len(classes)), key=keys.__getitem__ if all(numbers) else None))
    index = NameIndex(classes)
    if strangers := [name for name in names if not index.columns(name)]:
        raise InputError(f"There is no class “{strangers[0]}” to order. Check its spelling.")
    return tuple(index.columns(name)[0] for name in names)
