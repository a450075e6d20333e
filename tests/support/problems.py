"""Seeded random problems, and slow, obvious answers to them."""

import itertools

import numpy as np

from shortlist.core import Scores


def smooth(rng, n, classes):
    """Rows without ties, from nearly certain to nearly flat."""
    weights = np.exp(rng.normal(size=(n, classes)) * rng.uniform(0.2, 3, (n, 1)))
    return weights / weights.sum(axis=1, keepdims=True)


def votes(rng, n, classes):
    """Shares of eight votes: full of ties and zeros, and exact in binary."""
    return np.array([rng.multinomial(8, row) for row in smooth(rng, n, classes)]) / 8


def drawn_labels(rng, probs):
    return np.array([rng.choice(len(row), p=row / row.sum()) for row in probs.astype(float)])


def problem(kind, seed, n, classes):
    rng = np.random.default_rng(seed)
    probs = kind(rng, n, classes)
    return probs, Scores(probs, labels=drawn_labels(rng, probs))


def look_alikes(seed, n, shares, usual=None, sharpness=1):
    """Gaussian classes on a line, of which the last two are close. The model expects `usual`."""
    rng, width = np.random.default_rng(seed), len(shares)
    centres = np.append(5.0 * np.arange(width - 1), 5 * (width - 2) + 1.2)
    labels = rng.choice(width, n, p=np.divide(shares, np.sum(shares)))
    points = centres[labels] + rng.normal(size=n)
    logits = np.log(shares if usual is None else usual) - (points[:, None] - centres) ** 2 / 2
    return Scores(logits=sharpness * logits, labels=labels, classes=list("abcdefghij"[:width]))


def reordered(scores, order):
    names = np.array(scores.classes)[order]
    return Scores(scores.to_dense()[:, order], classes=names, labels=scores.label_names)


class EveryAssignment:
    """Every way to give each of a few rows any subset of its classes."""

    def __init__(self, probs):
        n, classes = probs.shape
        bits = np.array(list(itertools.product([False, True], repeat=n * classes)))
        self.masks = bits.reshape(-1, n, classes)
        self.sizes = self.masks.sum(axis=2)
        self.mass = (self.masks * probs).sum(axis=2)
        self.total_size = self.sizes.sum(axis=1)
        self.total_mass = self.mass.sum(axis=1)
