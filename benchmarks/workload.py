"""Simulated scores, for benchmarks and tests that need no real data.

Each class is a point, near the others of its genus of ten and its family of a hundred. A sample is
its class's point plus noise, and some samples are noisier than others. The scores are the exact
chances given the sample, so they are calibrated and every label is right.

    python benchmarks/workload.py ROWS FILE.npz
"""

import sys

import numpy as np

_DIMENSIONS = 24
_FAMILY_SPREAD, _GENUS_SPREAD, _SPECIES_SPREAD = 0.35, 0.6, 0.52
_ROWS_AT_ONCE = 4096


def make(n=50_000, classes=1_000, seed=0):
    """Probabilities in float32, and labels. Class c is in genus c // 10 and family c // 100."""
    rng = np.random.default_rng(seed)
    genus, family = np.arange(classes) // 10, np.arange(classes) // 100
    families, genera, species = rng.standard_normal((3, classes, _DIMENSIONS))
    distinctness = rng.uniform(0.6, 1.4, (classes, 1))[genus]
    points = _FAMILY_SPREAD * families[family] + _GENUS_SPREAD * genera[genus]
    points += _SPECIES_SPREAD * distinctness * species

    labels, probs = rng.integers(classes, size=n), np.empty((n, classes), np.float32)
    for first in range(0, n, _ROWS_AT_ONCE):
        true = labels[first : first + _ROWS_AT_ONCE]
        noise = rng.uniform(0.5, 1.15, (len(true), 1))
        samples = points[true] + noise * rng.standard_normal((len(true), _DIMENSIONS))
        closeness = (samples @ points.T - (points**2).sum(axis=1) / 2) / noise**2
        odds = np.exp(closeness - closeness.max(axis=1, keepdims=True))
        probs[first : first + _ROWS_AT_ONCE] = odds / odds.sum(axis=1, keepdims=True)
    return probs, labels


if __name__ == "__main__":
    np.savez(sys.argv[2], **dict(zip(("probs", "labels"), make(int(sys.argv[1])), strict=True)))
