"""The engine beside the faster of MAPIE and TorchCP. An answer is all sizes, and the error."""

import sys
import time
from functools import partial
from statistics import median
from unittest import mock

import numpy as np
import pandas as pd
from measuring import in_turns, seconds, show
from pyarrow import csv

from shortlist.core import APS, LAC, RULES, Prevalence, Scores, check_shift, conformal_curve
from shortlist.core.studies.compare import dial_of, turned_to
from shortlist.data import read_scores

CURVE = np.linspace(0.01, 0.505, 100).round(3).tolist()
SLIDER_VALUES = {
    "mean_error": (0.1, 0.09, 0.08, 0.15, 0.07, 0.2, 0.06, 0.05),
    "error": (0.1, 0.09, 0.08, 0.15, 0.07, 0.2, 0.06, 0.05),
    "threshold": (0.1, 0.05, 0.02, 0.01, 0.03, 0.2, 0.04, 0.005),
    "mean_size": (5, 2, 3, 1.5, 4, 2.5, 1.2, 3.5),
    "k": (5, 2, 3, 1, 4, 10, 6, 8),
    "beta": (1, 0.5, 2, 1.5, 0.75, 3, 0.25, 4),
}


def peers():
    # These parts of TorchCP need compiled extras, and play no part in split conformal sets.
    for unused in ("torchsort", "torchcp.graph", "torchcp.llm", "torchcp.regression"):
        sys.modules[unused] = mock.MagicMock()
    import torch
    from mapie.classification import SplitConformalClassifier
    from sklearn.base import BaseEstimator, ClassifierMixin
    from torchcp.classification import predictor, score

    class Given(ClassifierMixin, BaseEstimator):
        def fit(self, probs, labels=None):
            self.classes_, self.n_features_in_ = np.arange(probs.shape[1]), probs.shape[1]
            return self

        def predict_proba(self, probs):
            return probs

        def predict(self, probs):
            return probs.argmax(axis=1)

    def mapie(name, error, probs, labels):
        half = len(labels) // 2
        peer = SplitConformalClassifier(Given().fit(probs), 1 - error, name, random_state=0)
        options = {"include_last_label": "randomized"} if name == "aps" else None
        sets = peer.conformalize(probs[:half], labels[:half]).predict_set(probs[half:], options)[1]
        return sets[..., 0].sum(axis=1), 1 - sets[np.arange(half), labels[half:], 0].mean()

    def torchcp(name, error, probs, labels):
        half, probs, labels = len(labels) // 2, torch.from_numpy(probs), torch.from_numpy(labels)
        peer = predictor.SplitPredictor(getattr(score, name.upper())(score_type="identity"))
        peer.calculate_threshold(probs[:half], labels[:half], error)
        sets = peer.predict_with_logits(probs[half:])
        return sets.sum(dim=1), 1 - sets[torch.arange(half), labels[half:]].float().mean()

    return {"MAPIE": mapie, "TorchCP": torchcp}


def halves(probs, labels):
    scores, half = Scores(probs, labels=labels), len(labels) // 2
    return scores.take(slice(half)), scores.take(slice(half, None))


def answer(rule, calibration, test):
    sets = rule.fit(calibration).predict(test)
    return sets.sizes, sets.missed.mean()


def slider_seconds(rule, calibration, test):
    times = []
    for value in SLIDER_VALUES[dial_of(rule)] * 2:
        start = time.perf_counter()
        answer(turned_to(rule, value), calibration, test)
        times.append(time.perf_counter() - start)
    return median(times[1:])


def run_field_data(workload):
    """On all the rows, each beside one plain pass over them."""
    probs, labels = (np.load(workload)[key] for key in ("probs", "labels"))
    calibration, whole = halves(probs, labels)[0], Scores(probs, labels=labels)
    plain = seconds(lambda: (probs >= probs.mean(axis=0)).sum(axis=1))
    slider = slider_seconds(Prevalence(0.1), calibration, whole)
    test = seconds(lambda: check_shift(calibration.take(slice(None)), whole.take(slice(None))))
    for job, ours, target in (
        ("A new slider value, prevalence", slider, 0.05),
        ("Shift test", test, 1),
    ):
        show(f"{job} ({ours / plain:.2g} plain passes)", ours, target, "s", at_most=1)


def run_wide_table(workload):
    path, rng = workload.with_name("wide.csv"), np.random.default_rng(0)
    table = pd.DataFrame(rng.dirichlet([0.05] * 10_000, 500).astype("f4")).add_prefix("Species ")
    table.insert(0, "label", rng.choice(table.columns, len(table)))
    table.to_csv(path, index_label="id")
    ours, theirs = (seconds(lambda read=read: read(path)) for read in (read_scores, csv.read_csv))
    show("A CSV of 500 × 10,000 scores, beside pyarrow", ours, theirs, "s", at_most=4)


def run(workload):
    probs, labels = (np.load(workload)[key] for key in ("probs", "labels"))
    calibration, test = halves(probs, labels)
    for kind, first, slider in ((LAC, 3, 25), (APS, 4, 200)):
        rule = kind(0.1)
        # Neither peer keeps anything between levels, so each new value costs it the same again.
        others = {
            name: partial(peer, rule.name, 0.1, probs, labels) for name, peer in peers().items()
        }
        ours, *times = in_turns(
            lambda rule=rule: answer(rule, *halves(probs, labels)), *others.values()
        )
        theirs = dict(zip(others, times, strict=True))
        name = min(theirs, key=theirs.get)
        show(f"First answer, {rule.name}, beside {name}", ours, theirs[name], "s", faster_by=first)
        ours = slider_seconds(rule, calibration, test)
        show(
            f"A new slider value, {rule.name}",
            1000 * ours,
            1000 * theirs[name],
            "ms",
            faster_by=slider,
        )
        ours = seconds(lambda rule=rule: conformal_curve(rule, CURVE, calibration, test))
        show(f"A 100-point curve, {rule.name}", ours, 100 * theirs[name], "s", faster_by=300)

    lac = slider_seconds(LAC(0.1), calibration, test)
    for name, kind in RULES.items():
        # The last three rules' sets are no prefixes.
        if not kind.taxonomic and name not in ("lac", "classwise", "prevalence", "clustered"):
            rule = kind(
                **{
                    parameter: kind.parameter(parameter).start
                    for parameter in kind.parameter_names()
                }
            )
            ours = slider_seconds(rule, calibration, test)
            show(
                f"A new slider value, {name}, beside our lac",
                1000 * ours,
                1000 * lac,
                "ms",
                at_most=4,
            )
