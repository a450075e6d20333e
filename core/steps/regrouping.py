"""Changing the classes: keeping some, as a checklist does, or adding some together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.scores.known_classes import columns_among
from shortlist.core.scores.scores import Scores, ScoresLike, Step, as_scores
from shortlist.core.scores.sparse_storage import SparseStorage


@dataclass(frozen=True)
class Regrouping:
    """A change of classes: keeping some, as a checklist does, or adding some together.

    Make one with `keeping` or `renaming`. The probability of classes that are left out is shared
    among the rest, and their labels become missing. An ensemble's members are regrouped one by one.

    Args:
        classes: The old classes.
        targets: For each old class, its column among `names`, or −1 to leave it out.
        names: The new classes.

    Examples:
        >>> scores = Scores([[0.5, 0.125, 0.375]], classes=["ash", "elm", "oak"])
        >>> Regrouping.keeping(scores.classes, ["elm", "oak"]).apply(scores).to_dense()
        array([[0.25, 0.75]])
        >>> Regrouping.renaming(scores.classes, ["a", "b", "a"]).apply(scores).to_dense()
        array([[0.875, 0.125]])
    """

    classes: tuple[str, ...]
    targets: tuple[int, ...]
    names: tuple[str, ...]

    seen: ClassVar[None] = None
    notes: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        if len(self.names) < 2:
            raise InputError("That leaves fewer than two classes to choose from. Keep more apart.")
        every_name = set(self.targets) - {-1} == set(range(len(self.names)))
        if len(self.targets) != len(self.classes) or not every_name:
            raise InputError("The new classes do not fit the old ones. Give one target for each.")

    @staticmethod
    def keeping(classes: Sequence[str], kept: Iterable[str]) -> Regrouping:
        """The step that drops every class but those in `kept`."""
        wanted = set(kept)
        if strangers := sorted(wanted - set(classes)):
            raise InputError(f"There is no class “{strangers[0]}” to keep. Check its spelling.")
        stays = np.array([name in wanted for name in classes])
        targets = np.where(stays, stays.cumsum() - 1, -1).tolist()
        return Regrouping(tuple(classes), tuple(targets), tuple(c for c in classes if c in wanted))

    @staticmethod
    def renaming(classes: Sequence[str], new_names: Sequence[str]) -> Regrouping:
        """Classes that get the same name become one."""
        column = {name: at for at, name in enumerate(dict.fromkeys(new_names))}
        return Regrouping(tuple(classes), tuple(column[n] for n in new_names), tuple(column))

    def apply(self, scores: ScoresLike) -> Scores:
        scores = as_scores(scores, classes=self.classes)
        targets = self._targets_for(scores)
        labels = scores.labels
        if labels is not None:
            labels = frozen(np.where(labels >= 0, targets[labels], -1))
        probs: Floats | SparseStorage
        if scores.cut_short:
            probs = self._lists(scores, targets)
        else:
            blocks = scores.member_blocks() if scores.n_members > 1 else scores.blocks()
            probs = np.concatenate([self._summed(block, targets) for block in blocks], axis=-2)
        return scores.after(self, probs, classes=self.names, labels=labels)

    def left_out(self, scores: Scores) -> tuple[Floats, Ints]:
        """For each row, the mass that this step takes away, and the best class in it, or −1."""
        gone = self._targets_for(scores) < 0
        mass, best = [], []
        for block in scores.blocks():
            lost = block * gone
            mass.append(lost.sum(axis=1, dtype=np.float64))
            best.append(np.where(mass[-1] > 0, lost.argmax(axis=1), -1))
        return np.concatenate(mass), np.concatenate(best)

    def _targets_for(self, scores: Scores) -> Ints:
        return np.append(self.targets, -1)[columns_among(self.classes, scores, need_names=True)]

    def _summed(self, block: Floats, targets: Ints) -> Floats:
        order = np.argsort(targets, kind="stable")
        starts = np.searchsorted(targets[order], np.arange(len(self.names)))
        sums: Floats = np.add.reduceat(block[..., order], starts, axis=-1, dtype=np.float64)
        if targets.min() < 0:
            sums[sums.sum(axis=-1) == 0] = 1  # Nothing is known about what remains.
            sums /= sums.sum(axis=-1, keepdims=True)
        return sums.astype(block.dtype)

    def _lists(self, scores: Scores, targets: Ints) -> SparseStorage:
        """Unlisted mass stays, since it may belong to classes that are kept."""
        lengths, columns, probs = scores.to_lists()
        rows, kept = np.repeat(np.arange(len(scores)), lengths), targets[columns] >= 0
        width = len(self.names)
        cells, cell_of = np.unique_inverse(rows[kept] * width + targets[columns[kept]])
        sums = np.bincount(cell_of, probs[kept], len(cells)).astype(np.float64)
        if targets.min() < 0:
            remaining = np.bincount(cells // width, sums, len(scores)) + scores.unlisted
            sums /= remaining[cells // width]
        return SparseStorage((len(scores), width), cells // width, cells % width, sums)


def input_classes(steps: Iterable[Step], classes: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """The classes that scores have before these steps, if they have `classes` after them."""
    return next((step.classes for step in steps if isinstance(step, Regrouping)), classes)
