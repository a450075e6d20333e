"""Measure the spot check on labels that people got wrong, answering each review from the truth.

python benchmarks/label_noise.py SCORES TRUE_LABELS.npy
"""

import argparse

import numpy as np

from shortlist.core import SpotCheck
from shortlist.data import read_scores


def f1(rows, wrong, among=None):
    flagged = np.isin(np.arange(len(wrong)), rows)
    among = np.ones(len(wrong), bool) if among is None else among
    return 2 * (flagged & wrong)[among].sum() / max(flagged[among].sum() + wrong[among].sum(), 1)


def measure(scores, truth, draws=200, reviews=100):
    wrong, runs = scores.labels != truth, []
    for seed in range(draws):
        check = SpotCheck(scores, seed)
        seen = check.order[:reviews]
        found = check.learn(dict(zip(seen.tolist(), wrong[seen].tolist(), strict=True)))
        low, high = found.wrong_rate_interval
        runs.append(
            (
                f1(found.likely_wrong, wrong, ~np.isin(np.arange(len(wrong)), seen)),
                len(found.likely_wrong) / len(wrong),
                found.wrong_rate - wrong.mean(),
                low <= wrong.mean() <= high,
                high - low,
                found.expected_finds - wrong[found.queue[~found.reviewed][:100]].sum(),
            )
        )
    f1s, flagged, errors, covered, widths, forecasts = np.transpose(runs)
    return {
        "wrong": wrong.mean(),
        "F1 of disputed": f1(check.disputed, wrong),
        "F1 of likely wrong": f1s.mean(),
        "F1 of likely wrong, usual draw": f1s[0],
        "F1 of likely wrong, 5th percentile": np.quantile(f1s, 0.05),
        "most called likely wrong": flagged.max(),
        "rate: bias": errors.mean(),
        "rate: root mean square error": np.sqrt((errors**2).mean()),
        "interval: covers": covered.mean(),
        "interval: width": widths.mean(),
        "next hundred: mean absolute error": np.abs(forecasts).mean(),
    }


def show(figures):
    for name, value in figures.items():
        print(f"{name}: {value:.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores")
    parser.add_argument("truth")
    arguments = parser.parse_args()
    show(measure(read_scores(arguments.scores), np.load(arguments.truth)))
