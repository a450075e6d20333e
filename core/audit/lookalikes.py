"""Which classes turn up in the lists of which others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.scores.scores import Scores

MOST_NAMES = 10
OTHER = -1
_LOOKALIKES = 3


@dataclass(frozen=True)
class ClassSummary:
    name: str
    n: int
    error: float | None
    """Of the best name. Without labels, as the model expects."""
    mean_size: float | None
    lookalikes: tuple[tuple[str, float], ...]
    """The names that are most often in its lists, and in what share of them."""


@dataclass(frozen=True, eq=False)
class CooccurrenceMap:
    columns: list[int]
    """Rows and columns alike, look-alikes side by side. OTHER stands for all the rest."""
    counts: Ints
    """Samples of the row's class whose list holds the column's, besides their own class."""
    totals: Ints

    @property
    def shares(self) -> Floats:
        return self.counts / np.maximum(self.totals, 1)[:, None]


class Lookalikes:
    """A sample's class is its label or, in a dataset without labels, its best name.

    Its list is its `sizes` best classes, of which the first ten are counted.
    """

    def __init__(self, scores: Scores, sizes: Ints) -> None:
        self._scores, self._sizes = scores, sizes
        best = scores.top(int(np.clip(sizes.max(), 1, MOST_NAMES)))[0]
        self.class_of = best[:, 0] if scores.labels is None else scores.labels
        listed = (np.arange(best.shape[1]) < sizes[:, None]) & (best != self.class_of[:, None])
        self._rows, ranks = np.nonzero(listed & (best >= 0) & (self.class_of >= 0)[:, None])
        self._rivals = best[self._rows, ranks]
        self._totals = np.bincount(self.class_of[self.class_of >= 0], minlength=scores.n_classes)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints, Ints]:
        """Each class, a rival in its lists and how often; the commonest first."""
        width = self._scores.n_classes
        cells, counts = np.unique_counts(self.class_of[self._rows] * width + self._rivals)
        order = np.argsort(-counts, kind="stable")
        return cells[order] // width, cells[order] % width, counts[order]

    def summaries(self) -> list[ClassSummary]:
        scores, known = self._scores, self.class_of >= 0
        wrong = 1 - scores.ordered(1) if scores.labels is None else scores.label_rank > 1
        errors, sizes = (
            np.bincount(self.class_of[known], values[known], scores.n_classes).tolist()
            for values in (wrong, self._sizes)
        )
        totals = self._totals.tolist()
        rivals: list[list[tuple[str, float]]] = [[] for _ in scores.classes]
        for true_class, rival, count in zip(*(part.tolist() for part in self.pairs), strict=True):
            if len(rivals[true_class]) < _LOOKALIKES:
                rivals[true_class].append((scores.classes[rival], count / totals[true_class]))
        return [
            ClassSummary(name, n, error / n if n else None, size / n if n else None, tuple(others))
            for name, n, error, size, others in zip(
                scores.classes, totals, errors, sizes, rivals, strict=True
            )
        ]

    def map(self, most: int = 24, around: int | None = None) -> CooccurrenceMap:
        """The classes of the commonest pairs or, given one, that class and those linked to it."""
        columns, width = self._chosen(most, around), self._scores.n_classes
        columns = [columns[at] for at in _cluster_order(self._counted(columns).shares[:-1, :-1])]
        full = self._counted(columns)
        return (
            full
            if len(columns) < width
            else CooccurrenceMap(columns, full.counts[:-1, :-1], full.totals[:-1])
        )

    def rows_behind(self, shown: list[int], true_class: int, rival: int) -> Ints:
        def among(values: Ints, column: int) -> np.ndarray:
            return ~np.isin(values, shown) if column == OTHER else values == column

        return np.unique(
            self._rows[among(self.class_of[self._rows], true_class) & among(self._rivals, rival)]
        )

    def _chosen(self, most: int, around: int | None) -> list[int]:
        if self._scores.n_classes <= most + 1:
            return list(range(self._scores.n_classes))
        ends = np.column_stack(self.pairs[:2])
        if around is not None:
            direct = (ends == around).any(axis=1)
            indirect = np.isin(ends, ends[direct]).any(axis=1)
            ends = np.concatenate([[[around, around]], ends[direct], ends[indirect]])
        chosen = list(dict.fromkeys(ends.ravel().tolist()))[:most]
        return chosen or list(range(most))

    def _counted(self, columns: list[int]) -> CooccurrenceMap:
        side = len(columns) + 1
        place = np.full(self._scores.n_classes, side - 1)
        place[columns] = np.arange(side - 1)
        # A list with two rivals among the others counts once there.
        rows, rivals = np.divmod(np.unique(self._rows * side + place[self._rivals]), side)
        counts = np.bincount(place[self.class_of[rows]] * side + rivals, minlength=side * side)
        totals = np.bincount(place, self._totals, side).astype(int)
        return CooccurrenceMap([*columns, OTHER], counts.reshape(side, side), totals)


def _cluster_order(shares: Floats) -> list[int]:
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    if len(shares) < 3:
        return list(range(len(shares)))
    distances = squareform(1 - np.sqrt((shares + shares.T) / 2), checks=False)
    order: list[int] = leaves_list(linkage(distances, "average", optimal_ordering=True)).tolist()
    return order
