import numpy as np
import pytest
from problems import problem, smooth

from shortlist.charts.gain import error_against_k
from shortlist.charts.overlap import ordered_probabilities
from shortlist.charts.rejection import error_against_rejection
from shortlist.charts.sizes import size_histogram
from shortlist.core import TopK, gain_curve, overlap, reject_curve


def test_the_histogram_counts_every_sample_once():
    bars = size_histogram(np.array([0, 1, 1, 10, 11, 20, 21, 100]), TopK).data
    counts = dict(zip(bars["size"], bars["samples"], strict=True))
    assert {size: n for size, n in counts.items() if n} == {
        "0": 1, "1": 2, "10": 1, "11–20": 2, "21–40": 1, "81–160": 1,
    }  # fmt: skip


def test_each_ridge_holds_every_sample_and_the_band_is_the_overlap():
    _, scores = problem(smooth, 0, 500, 6)
    crossing = overlap(scores, 1)
    band, bars = (layer.data for layer in ordered_probabilities(scores, crossing).layer)
    assert bars.groupby("base")["share of samples"].sum().tolist() == pytest.approx([1] * 4)
    assert (band["from"][0], band["to"][0]) == (crossing.low, crossing.high)


def test_charts_do_not_grow_with_the_dataset():
    _, scores = problem(smooth, 0, 10_000, 30)
    curve, gains = reject_curve(scores), gain_curve(scores)
    for chart in (
        error_against_k(gains.top_k_error, gains.average_k_error, 3, title="Misses"),
        ordered_probabilities(scores, overlap(scores, 3)),
        error_against_rejection(curve, (0.1, 0.1)),
    ):
        assert 0 < sum(map(len, chart.to_dict()["datasets"].values())) < 1000
