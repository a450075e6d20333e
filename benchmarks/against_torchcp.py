"""Check three rules against TorchCP on labelled score files. docs/measurements.md has the results.

Rules are fitted on the even rows and applied to the odd rows. TorchCP draws APS's random numbers
its own way, so APS is compared twice: row by row with Shortlist's draws put in their place, and
on average over each library's own draws. The clustered rule is compared on average, since each
library splits the calibration rows its own way.
"""

import argparse
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import torch

from shortlist.core import APS, LAC, Clustered
from shortlist.data import read_scores

ERRORS = (0.1, 0.05, 0.02)
SEEDS = range(200)


def torchcp_mask(rule, calibration, test):
    from torchcp.classification import predictor, score

    peer = predictor.SplitPredictor(getattr(score, rule.name.upper())(score_type="identity"))
    first, second = (
        torch.tensor(part.to_dense(), dtype=torch.float64) for part in (calibration, test)
    )
    peer.calculate_threshold(first, torch.tensor(calibration.labels), rule.mean_error)
    return peer.predict_with_logits(second).numpy().astype(bool)


def with_our_draws(calibration, test):
    for_every_class = np.repeat(test.draws()[:, None], test.n_classes, axis=1)
    draws = [torch.tensor(calibration.draws()), torch.tensor(for_every_class)]
    return mock.patch("torch.rand", side_effect=draws)


def size_and_error(masks, labels):
    masks = np.array(masks)
    missed = ~masks[:, np.arange(len(labels)), labels]
    return f"{masks.sum(axis=2).mean():.3f}, {missed.mean():.2%}"


def compare(path):
    scores = read_scores(path)
    calibration, test = scores.take(slice(0, None, 2)), scores.take(slice(1, None, 2))
    for error in ERRORS:
        differing = []
        for rule in (LAC(error), APS(error)):
            with with_our_draws(calibration, test):
                theirs = torchcp_mask(rule, calibration, test)
            ours = rule.fit(calibration).predict(test).to_mask()
            differing.append(int((ours != theirs).any(axis=1).sum()))
        own_draws = {"ours": [], "theirs": []}
        for seed in SEEDS:
            torch.manual_seed(seed)
            own_draws["ours"].append(APS(error).fit(calibration, seed=seed).predict(test).to_mask())
            own_draws["theirs"].append(torchcp_mask(APS(error), calibration, test))
        cells = [path.name, f"{error:.0%}", f"{len(test):,}", *differing]
        cells += [size_and_error(masks, test.labels) for masks in own_draws.values()]
        print("|", " | ".join(map(str, cells)), "|")


def compare_clustered(path):
    """The placed classes are also measured alone, since TorchCP puts the rest in every set."""
    from torchcp.classification import predictor, score

    scores = read_scores(path)
    calibration, test = scores.take(slice(0, None, 2)), scores.take(slice(1, None, 2))
    first, second = (torch.tensor(part.to_dense()) for part in (calibration, test))
    # With few classes, TorchCP would ask for more clusters than classes, and then form none.
    k = "auto" if scores.n_classes > 20 else scores.n_classes - 1
    for error in (0.2, 0.1):
        found = {"ours": [], "theirs": []}
        for seed in SEEDS:
            torch.manual_seed(seed)
            peer = predictor.ClusteredPredictor(score.LAC(score_type="identity"), num_clusters=k)
            peer.calculate_threshold(first, torch.tensor(calibration.labels), error)
            fitted = Clustered(error).fit(calibration, seed=seed)
            ours = ~np.isin(scores.classes, fitted.classes_without_guarantee)
            for name, mask, placed in (
                ("ours", fitted.predict(test).to_mask(), ours),
                (
                    "theirs",
                    peer.predict_with_logits(second).numpy() > 0,
                    peer.cluster_assignments.numpy() >= 0,
                ),
            ):
                missed = ~mask[np.arange(len(test)), test.labels]
                errors = np.bincount(test.labels, missed) / test.label_counts
                found[name].append(
                    [
                        placed.sum(),
                        errors[placed].sum(),
                        mask[:, placed].sum(axis=1).mean(),
                        mask.sum(axis=1).mean(),
                        missed.mean(),
                    ]
                )
        cells = [path.name, f"{error:.0%}"]
        for n_placed, errors, placed_size, size, missed in (
            np.mean(rows, 0) for rows in found.values()
        ):
            cells += [
                f"{n_placed:.1f}: {placed_size:.3f}, {errors / n_placed:.2%}",
                f"{size:.3f}, {missed:.2%}",
            ]
        print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    # These parts of TorchCP need compiled extras, and play no part in split conformal sets.
    for unused in ("torchsort", "torchcp.graph", "torchcp.llm", "torchcp.regression"):
        sys.modules[unused] = mock.MagicMock()
    print(
        "| File | ε | Rows | LAC rows that differ | APS, same draws | APS size, error | TorchCP |"
    )
    print("| --- " * 7 + "|")
    files = parser.parse_args().files
    for file in files:
        compare(file)
    print("\n| File | ε | Placed: size, error | All | TorchCP's placed | All |")
    print("| --- " * 6 + "|")
    for file in files:
        compare_clustered(file)
