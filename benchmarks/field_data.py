"""The guarantees under a long tail and under one site's mix. docs/measurements.md has the results.

Each draw splits a labelled score file into random halves, of which the first calibrates.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from shortlist.core import (
    LAC,
    Clustered,
    Prevalence,
    Reject,
    Scores,
    adapt,
    check_shift,
    count_classes,
    doubts,
    fit_scaling,
)
from shortlist.data import read_scores
from shortlist.workflows.studies.new_batch import hardest_classes

ERROR, SELECTIVE_ERROR = 0.1, 0.02
FIRST_SEED = 1000
"""The methods' settings were chosen on other draws."""


def thinned(scores, shares, rng):
    return scores.take(rng.random(len(scores)) < shares[scores.labels] / shares.max())


def long_tail(calibration, test, rng):
    """The test keeps all its rows, and they are weighted, so that rare classes can be measured."""
    shares = rng.permutation(1 / np.arange(1, test.n_classes + 1))
    weights = shares[test.labels] / shares[test.labels].sum()

    def as_if_trained_on_it(scores):
        probs = scores.to_dense() * shares
        return Scores(probs / probs.sum(axis=1, keepdims=True), labels=scores.labels)

    known = thinned(calibration, shares, rng)
    models = {"long-tailed model": as_if_trained_on_it, "even model": lambda scores: scores}
    for model, change in models.items():
        fitted_on, new = change(known), change(test)
        for rule in (LAC(ERROR), Prevalence(ERROR), Clustered(ERROR)):
            sets, name = rule.fit(fitted_on).predict(new), f"{model}, {rule.name}"
            by_class = np.bincount(new.labels, sets.missed) / np.maximum(new.label_counts, 1)
            yield f"{name}: error", sets.missed @ weights
            yield f"{name}: mean over classes", by_class.mean()
            yield f"{name}: size", sets.sizes @ weights


def shift_test(whole, calibration, test, rng):
    tenth = rng.permutation(test.n_classes)[: test.n_classes // 10]
    rows = np.flatnonzero(np.isin(test.labels, tenth))
    batch = test.take(rng.choice(rows, 200, replace=len(rows) < 200))
    yield "shift: 200 from a tenth", check_shift(calibration, batch).shifted
    # Both sides come from the whole file, as a half is too small to draw 3,000 from afresh.
    for size in (30, 3000):
        known, batch = (whole.take(rng.choice(len(whole), n)) for n in (len(calibration), size))
        yield f"shift: {size} unshifted", check_shift(known, batch).shifted


def adapting(calibration, batches):
    for name in ("hardest", "30 of the hardest"):
        batch = batches[name]
        plain = LAC(ERROR).fit(calibration).predict(batch)
        for way, sets in (("lac", plain), ("adapted", adapt(LAC(ERROR), calibration, batch).sets)):
            yield f"{name}, {way}: error", sets.missed.mean()
            yield f"{name}, {way}: size", sets.sizes.mean()
            yield f"{name}, {way}: best name wrong", (sets.scores.best != batch.labels).mean()


def promise(whole, calibration):
    order = np.argsort(doubts(calibration))
    so_far = (calibration.label_rank[order] > 1).cumsum() / np.arange(1, len(order) + 1)
    cuts = {
        "tested": Reject(selective_error=SELECTIVE_ERROR, confidence=0.9).fit(calibration).cut,
        "untested": doubts(calibration)[order][so_far <= SELECTIVE_ERROR].max(initial=-1),
    }
    for name, cut in cuts.items():
        wrong = (whole.label_rank > 1)[doubts(whole) <= cut]
        yield f"promise, {name}: broken", wrong.sum() > SELECTIVE_ERROR * len(wrong)
        yield f"promise, {name}: answered", len(wrong) / len(whole)


def counting(calibration, batches):
    for name in ("hardest", "long tail", "unshifted"):
        table, truth = (
            count_classes(calibration, batches[name]).to_frame(),
            batches[name].label_counts,
        )
        covered = (table["count_low"] <= truth) & (truth <= table["count_high"])
        yield f"counts, {name}: covered", covered.mean()
        yield f"counts, {name}: covered where present", covered[truth > 0].mean()
        for column in ("named", "count"):
            yield f"counts, {name}: error of {column}", abs(table[column] - truth).sum()


def measure(scores, draws):
    """Each figure's mean over the draws."""
    probs = fit_scaling(scores).apply(scores).to_dense()
    whole, found = Scores(probs, labels=scores.labels), defaultdict(list)
    hardest = hardest_classes(whole)
    for seed in range(FIRST_SEED, FIRST_SEED + draws):
        rng, (calibration, test) = np.random.default_rng([seed, 1]), whole.split(seed=seed)
        site = test.take(np.isin(test.labels, hardest))
        batches = {
            "hardest": site,
            "30 of the hardest": site.take(rng.permutation(len(site))[:30]),
            "long tail": thinned(test, rng.permutation(1 / np.arange(1, test.n_classes + 1)), rng),
            "unshifted": test,
        }
        for name, value in (
            *long_tail(calibration, test, rng),
            *shift_test(whole, calibration, test, rng),
            *adapting(calibration, batches),
            *promise(whole, calibration),
            *counting(calibration, batches),
        ):
            found[name].append(value)
    return {name: float(np.mean(values)) for name, values in found.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--draws", type=int, default=200)
    arguments = parser.parse_args()
    columns = [measure(read_scores(file), arguments.draws) for file in arguments.files]
    print("| |", " | ".join(file.name for file in arguments.files), "|")
    for figure in columns[0]:
        print(f"| {figure} |", " | ".join(f"{column[figure]:.4g}" for column in columns), "|")
