import numpy as np
import pytest
from problems import problem, smooth

from shortlist.charts.confidence.rejection import error_against_rejection, risk_against_cost
from shortlist.charts.lists.gain import error_against_k
from shortlist.charts.lists.overlap import ordered_probabilities
from shortlist.charts.lists.sizes import size_histogram
from shortlist.core import TopK, gain_curve, overlap, reject_curve


def test_the_histogram_counts_every_sample_once():
    bars = size_histogram(np.array([0, 1, 1, 10, 11, 20, 21, 100]), TopK).tables["bars"].to_pandas()
    counts = dict(zip(bars["size"], bars["samples"], strict=True))
    assert {size: n for size, n in counts.items() if n} == {
        "0": 1, "1": 2, "10": 1, "11–20": 2, "21–40": 1, "81–160": 1,
    }  # fmt: skip


def test_each_ridge_holds_every_sample_and_the_band_is_the_overlap():
    _, scores = problem(smooth, 0, 500, 6)
    crossing = overlap(scores, 1)
    tables = ordered_probabilities(scores, crossing).tables
    band, bars = tables["band"].to_pandas(), tables["bars"].to_pandas()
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
        assert 0 < sum(map(len, chart.to_altair().to_dict()["datasets"].values())) < 1000


def test_a_slider_changes_a_charts_tables_and_never_its_layout():
    _, scores = problem(smooth, 0, 500, 60)
    curve, gains, costs = reject_curve(scores), gain_curve(scores), np.linspace(0, 1, 5)
    for draw in (
        lambda k: size_histogram(np.arange(k), TopK),
        lambda k: error_against_k(gains.top_k_error, gains.average_k_error, k, title="Misses"),
        lambda k: ordered_probabilities(scores, overlap(scores, k), cut=1 / k),
        lambda k: error_against_rejection(curve, (k / 50, 0.1)),
        lambda k: risk_against_cost(costs, curve.risk(costs), 0.5, (k / 50, 0.1)),
    ):
        short, long = draw(4), draw(40)
        assert short.layout == long.layout
        assert short.tables != long.tables
        assert long.to_altair().to_dict(validate=True)["datasets"].keys() == long.tables.keys()
