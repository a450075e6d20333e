"""Telling species apart by their mean photos, in whitened features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shortlist.core.heads.whitening import Whitening, product
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.blocks import row_blocks

_ABSENT = -1e4
_LEAST_SIGNAL = 0.35
_GROUP_RIDGE = 0.02
_TINY = 1e-12
_MOST_DEVIATIONS = 2400
"""For the covariance, whose cost grows with their square. The means take every photo."""


@dataclass(frozen=True, eq=False)
class Settings:
    used: Bools
    """Which features to look at."""
    shrinkage: float


class Discriminant:
    """A photo's score for a class is how far it lies along that class's whitened mean.

    That is linear in the features, and about 1 for a class's own photos.

    >>> features, labels = np.array([[0, 1], [0, 2], [9, 1], [9, 2]]), np.array([0, 0, 1, 1])
    >>> discriminant = Discriminant(features, labels, Settings(np.ones(2, bool), 0.5))
    >>> weights, bias = discriminant.head([[0], [1]])
    >>> (features @ weights.T + bias).round().tolist()
    [[1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, 1.0]]
    """

    def __init__(self, features: Floats, labels: Ints, settings: Settings) -> None:
        self._used = settings.used
        self._present, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
        means, deviations = _means_and_deviations(self._chosen(features), labels)
        self._centre = means.mean(axis=0)
        # The spread of the means counts as one more photo, for when no class has two.
        squares = np.einsum("ij,ij->j", deviations, deviations) + means.var(axis=0)
        spread = np.sqrt(squares / (len(deviations) + 1))
        # A feature that barely varied must not blow up when a new photo moves it.
        self._spread = np.maximum(spread, max(0.01 * float(spread.mean()), 1e-6))
        if len(deviations) > _MOST_DEVIATIONS:
            chance = np.random.default_rng(np.flatnonzero(settings.used)[:64])  # Members differ.
            deviations = chance.choice(deviations, _MOST_DEVIATIONS, replace=False)
        deviations /= self._spread
        self._whitening = Whitening(deviations, settings.shrinkage)

        self._means = (means - self._centre) / self._spread
        solved = self._whitening.solve(self._means)
        squared_lengths = np.maximum((solved * self._means).sum(axis=1), _TINY)
        self._directions = solved / np.sqrt(squared_lengths)[:, None]
        # The mean of a few photos is partly their own noise, which a new photo will not share.
        noise = self._whitening.noise()
        signal = np.maximum(1 - noise / counts / squared_lengths, _LEAST_SIGNAL)
        true_lengths = np.sqrt(squared_lengths * signal)
        self._gains = (1 / np.sqrt(signal) / true_lengths.mean()).astype(np.float32)
        self._usual_cosines = true_lengths * np.sqrt(signal / (true_lengths**2 + noise))

    def head(self, groups: Sequence[Sequence[int]]) -> tuple[Floats, Floats]:
        """Weights and a bias on the raw features, for each group of one or more classes.

        A group of several gives each class's mean photo the score of the group's best class.
        """
        place = {label: at for at, label in enumerate(self._present.tolist())}
        members = [[place[label] for label in group if label in place] for group in groups]
        of_classes = self._directions * self._gains[:, None]
        rows = of_classes[[found[0] if found else 0 for found in members]]
        if several := [at for at, found in enumerate(members) if len(found) > 1]:
            of_means = self._means @ of_classes.T
            best = np.column_stack([of_means[:, members[at]].max(axis=1) for at in several])
            ridge = np.diag(_GROUP_RIDGE * of_means.diagonal() + _TINY)
            rows[several] = np.linalg.solve(of_means + ridge, best).T @ of_classes
        rows /= self._spread
        weights = np.zeros((len(groups), len(self._used)), np.float32)
        weights[:, self._used] = rows
        return weights, np.where(list(map(len, members)), -rows @ self._centre, _ABSENT)

    def cosine_and_lead(self, features: Floats) -> Floats:
        """Each photo's cosine to the nearest class, and its lead over the next, as two columns.

        Both are divided by the cosine that is usual for that class's own photos.
        """
        parts = []
        for rows in row_blocks(*features.shape):
            photos = self._standardised(features[rows])
            squared_lengths = (self._whitening.solve(photos) * photos).sum(axis=1, keepdims=True)
            cosines = product(photos, self._directions.T) / np.sqrt(squared_lengths.clip(_TINY))
            top_two, usual = np.sort(cosines)[:, -2:], self._usual_cosines[cosines.argmax(axis=1)]
            best = top_two[:, -1]
            parts.append(np.column_stack([best, best - top_two[:, 0]]) / usual[:, None])
        return np.concatenate(parts)

    def cosines_between(self, features: Floats, others: Floats | None = None) -> Floats:
        def whitened(given: Floats) -> tuple[Floats, Floats]:
            photos = self._standardised(given)
            solved = self._whitening.solve(photos)
            lengths = np.sqrt(np.maximum(np.einsum("ij,ij->i", solved, photos), _TINY))[:, None]
            return solved / lengths, photos / lengths

        solved, photos = whitened(features)
        cosines: Floats = solved @ (photos if others is None else whitened(others)[1]).T
        return cosines

    @property
    def cosine_within_a_class(self) -> float:
        """The usual one, between two photos."""
        return float(np.median(self._usual_cosines**2))

    def _chosen(self, features: Floats) -> Floats:
        return np.asarray(features, np.float32).compress(self._used, axis=1)

    def _standardised(self, features: Floats) -> Floats:
        standardised: Floats = (self._chosen(features) - self._centre) / self._spread
        return standardised


def _means_and_deviations(features: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """A class of n photos gives n − 1 independent deviations, with the scatter of all n."""
    means, deviations = [], []
    for label in range(labels.max() + 1):
        photos = features[labels == label]
        means.append(photos.mean(axis=0))
        photos -= means[-1]
        deviations.append(photos[1:] - photos[0] / (len(photos) ** 0.5 + 1))
    return np.array(means), np.concatenate(deviations)
