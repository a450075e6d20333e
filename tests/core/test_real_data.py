"""Right values on real data, worked out elsewhere by direct formulas."""

import numpy as np
import pytest

from shortlist.core import (
    Reject,
    Scores,
    adaptive_gain,
    dispersion,
    evaluate,
    evaluate_rejection,
    make_rule,
    reject_curve,
)
from shortlist.data import read_scores

FILES = ["cifar10/single.npz", "leaves_scores.npz"]


@pytest.mark.parametrize("file", FILES)
def test_sets(real_data, expected, file):
    scores = read_scores(real_data / file)
    even, odd = scores.take(slice(0, None, 2)), scores.take(slice(1, None, 2))
    assert len(expected[file]["sets"]) >= 12
    for case in expected[file]["sets"]:
        parameters = {key: case[key] for key in case.keys() - {"rule", "measured"}}
        result = evaluate(make_rule(case["rule"], **parameters).fit(even).predict(odd), odd)
        for figure, value in case["measured"].items():
            assert getattr(result, figure) == pytest.approx(value, abs=2 / len(odd)), case


@pytest.mark.parametrize("file", [*FILES, "cifar10/cifar10h-counts.npy"])
def test_gain(real_data, expected, file):
    if file.endswith(".npy"):
        counts = np.load(real_data / file)
        scores = Scores(counts / counts.sum(axis=1, keepdims=True))
    else:
        scores = read_scores(real_data / file)
    for case in expected[file]["gain"]:
        gain = adaptive_gain(scores, case["k"])
        strengths = [d.strength for d in dispersion(scores, case["k"])]
        assert strengths == pytest.approx(case["dispersion"], abs=1e-6)
        for figure in case.keys() - {"k", "dispersion"}:
            slack = 1e-6 if figure.startswith("expected") else 2 / len(scores)
            assert getattr(gain, figure) == pytest.approx(case[figure], abs=slack)


@pytest.mark.parametrize("file", FILES)
def test_reject(real_data, expected, file):
    scores, case = read_scores(real_data / file), expected[file]["reject"]
    result = evaluate_rejection(Reject(cost=case["cost"]).fit(), scores)
    assert result.rejection_rate == pytest.approx(case["rejection_rate"], abs=2 / len(scores))
    assert result.error == pytest.approx(case["error"], abs=2 / len(scores))
    assert result.auc == pytest.approx(case["auc"], abs=1e-6)


def test_ensemble(real_data, expected):
    case = expected["cifar10/ensemble.npz"]
    scores = read_scores(real_data / "cifar10/ensemble.npz")
    assert reject_curve(scores).error[0] == pytest.approx(case["top_1_error"], abs=2e-4)
    areas = {name: reject_curve(scores, name).auc for name in case["reject_auc"]}
    assert areas == pytest.approx(case["reject_auc"], abs=1e-6)
    assert sorted(areas, key=areas.get) == [
        "confidence",
        "fusion",
        "variance",
        "kl",
        "disagreement",
    ]
