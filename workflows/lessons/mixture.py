"""Gaussian classes, whose true probabilities are known, and ensembles that learn them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shortlist.core import LinearHeads
from shortlist.core.heads.logistic import fit_softmax
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.scores import validation

SIZES = (15, 30, 100, 300, 1000, 3000)
_MEMBERS = 12


@dataclass(frozen=True)
class Mixture:
    centres: tuple[tuple[float, ...], ...]
    priors: tuple[float, ...]
    training_seed: int = 1

    def truth(self, points: Floats) -> Floats:
        distances = ((points[:, None] - np.array(self.centres)) ** 2).sum(axis=2)
        return validation.softmax(np.log(self.priors) - distances / 2)

    def draw(self, n: int, seed: int) -> tuple[Floats, Ints]:
        rng = np.random.default_rng(seed)
        labels = rng.choice(len(self.priors), n, p=self.priors)
        return np.array(self.centres)[labels] + rng.normal(size=(n, len(self.centres[0]))), labels


def on_a_circle(n_classes: int, radius: float, dimensions: int = 2) -> Mixture:
    """Equally common classes. Dimensions past the second are noise, which is costly to learn."""
    angles = 2 * np.pi * np.arange(n_classes) / n_classes
    centres = [(radius * np.cos(a), radius * np.sin(a), *[0.0] * (dimensions - 2)) for a in angles]
    return Mixture(tuple(centres), (1 / n_classes,) * n_classes)


FIVE_CLASSES = on_a_circle(5, 1.8, dimensions=6)


def ensemble(mixture: Mixture, n: int) -> LinearHeads:
    return _ensembles(mixture)[n]


@cache
def _ensembles(mixture: Mixture) -> dict[int, LinearHeads]:
    """All are trained as a lesson opens, so that its slider never waits for one."""
    return {n: _trained(mixture, n) for n in SIZES}


def _trained(mixture: Mixture, n: int) -> LinearHeads:
    """Logistic regressions on one training set, each with its own random weights for the rows.

    A larger training set contains the smaller, and every one starts with a sample of each class.
    """
    n_classes, rng = len(mixture.priors), np.random.default_rng(1)
    points, labels = mixture.draw(max(SIZES), mixture.training_seed)
    points[:n_classes] += np.array(mixture.centres) - np.array(mixture.centres)[labels[:n_classes]]
    labels[:n_classes] = np.arange(n_classes)
    members = [
        fit_softmax(points[:n], labels[:n], weights, n_classes)
        for weights in rng.exponential(size=(_MEMBERS, n))
    ]
    return LinearHeads(*map(np.stack, zip(*members, strict=True)))
