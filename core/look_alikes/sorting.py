"""Which named species each open photo is most like, and which open photos go together."""

from collections.abc import Iterator

import numpy as np

from shortlist.core.look_alikes.neighbourhood import Neighbourhood, unit
from shortlist.core.numerics.arrays import Bools, Floats, Ints

# Two logistic regressions, fitted on simulated surveys. The last weight of each is its constant.
_OF_A_SPECIES = np.array([4.2, 2.1, 3.5, 2.7, -6.2, 2.8, -4.5])
_OF_A_CLUMP = np.array([-2.1, 4.4, 5.2, -1.3, 3.7, -1.2, -2.0])
_SHRINKAGE = 0.2
_CORE, _CLOSE_ENOUGH, _SURE_IN_A_CLUMP = 4, 0.55, 0.72


class Sorting:
    """It learns from the names alone, in a few milliseconds, and so is made anew after each.

    `labels` count from 0, with -1 for a photo without one. `refused` has a row for each photo and
    a column for each species, and marks what a person has said that it is not.

    Attributes:
        likeness: Of each photo to each species. It is -inf where that was refused.
        best: Each photo's likest species, or -1 if none is left.
        chance: That the photo is of that species. It sorts photos, and is not fit to be shown.
    """

    def __init__(self, near: Neighbourhood, labels: Ints, refused: Bools) -> None:
        self._near, rows, n_species = near, np.arange(len(labels)), refused.shape[1]
        self._evened = _evened(near.own, labels, n_species)
        # A last column of zeros stands for no species.
        plain, evened = (
            np.pad(each @ unit(_sums(each, labels, n_species)).T, [(0, 0), (0, 1)])
            for each in (near.blended, self._evened)
        )
        self.likeness = np.where(refused, -np.inf, (plain + evened)[:, :-1] / 2)
        self.best = np.pad(self.likeness, [(0, 0), (1, 0)], constant_values=-2).argmax(axis=1) - 1
        refused, columns = np.pad(refused, [(0, 0), (0, 1)]), []
        for cosines in plain, evened:
            columns.append(cosines[rows, self.best])
            cosines[refused], cosines[rows, self.best] = 0, 0
            columns.append(columns[-1] - cosines.max(axis=1))
        self._rivals = columns[0].clip(0), columns[2].clip(0)
        columns += [
            near.share_of(labels[near.neighbours] == self.best[:, None], rows),
            near.share_of(refused[near.neighbours, self.best[:, None]], rows),
            np.full(len(rows), np.mean(labels >= 0)),  # Late on, few species are still to come.
        ]
        self.chance = _chance(columns[1:], _OF_A_SPECIES) * (self.best >= 0)

    def clumps(self, free: Bools, most: int) -> Iterator[Ints]:
        """Groups of two to `most` free photos, from the densest on. The least like is last."""
        near, free = self._near, free.copy()
        is_close = (near.cosines > _CLOSE_ENOUGH) & free[near.neighbours] & free[:, None]
        density = (near.cosines**4 * free[near.neighbours]).sum(axis=1) * is_close.any(axis=1)
        for seed in np.argsort(-density, kind="stable")[: np.count_nonzero(density)].tolist():
            beside = near.neighbours[seed][is_close[seed]]
            if free[seed] and len(beside := beside[free[beside]]):
                clump = self._around(np.append(seed, beside[:_CORE]), free)[:most]
                if len(clump) > 1:
                    free[clump] = False
                    yield clump

    def _around(self, core: Ints, free: Bools) -> Ints:
        near = self._near
        rows = np.unique(np.append(near.neighbours[near.neighbours[core]], near.neighbours[core]))
        rows = rows[free[rows] & (rows != core[0])]
        plain = near.blended[rows] @ unit(near.blended[core].sum(axis=0))
        # A photo of the core is compared with the rest of it.
        own = self._evened[rows]
        others = self._evened[core].sum(axis=0) - own * (rows[:, None] == core).any(axis=1)[:, None]
        evened = (own * unit(others)).sum(axis=1)
        columns = [
            plain,
            plain - self._rivals[0][rows],
            evened,
            evened - self._rivals[1][rows],
            near.share_of((near.neighbours[rows, :, None] == core).any(axis=2), rows),
            np.full(len(rows), np.log(len(core))),
        ]
        chance = _chance(columns, _OF_A_CLUMP)
        order = np.argsort(-chance, kind="stable")
        return np.append(core[0], rows[order[chance[order] > _SURE_IN_A_CLUMP]])


def _chance(columns: list[Floats], weights: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-weights[:-1] @ np.array(columns) - weights[-1]))
    return chance


def _sums(vectors: Floats, labels: Ints, n_species: int) -> Floats:
    sums: Floats = (labels == np.arange(n_species)[:, None]).astype(np.float32) @ vectors
    return sums


def _evened(own: Floats, labels: Ints, n_species: int) -> Floats:
    """With less weight on the ways in which one species' photos have been seen to differ."""
    named, width = labels >= 0, own.shape[1]
    means = _sums(own, labels, n_species) / np.bincount(labels[named])[:, None].astype(np.float32)
    deviations = own[named] - means[labels[named]]
    scatter = deviations.T @ deviations
    prior = _SHRINKAGE * (np.trace(scatter) + 0.5) / (len(deviations) - n_species + 1)
    whitening = np.linalg.inv(np.linalg.cholesky(scatter + prior * np.eye(width)))
    return unit(own @ whitening.T.astype(np.float32))
