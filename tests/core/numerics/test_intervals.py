import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import Scores, Sets, adaptive_gain, by_class, by_size
from shortlist.core.numerics.intervals import paired_interval, unit_mean_interval


@pytest.mark.parametrize(
    ("n", "only_first", "only_second"), [(30, 0.1, 0.05), (500, 0.03, 0.002), (200, 0, 0)]
)
def test_the_paired_interval_holds_the_true_difference(n, only_first, only_second):
    rng, held = np.random.default_rng(0), 0
    for _ in range(2000):
        cell = rng.choice(4, n, p=[only_first, only_second, 0.2, 0.8 - only_first - only_second])
        low, high = paired_interval(np.isin(cell, [0, 2]), np.isin(cell, [1, 2]))
        held += low <= only_first - only_second <= high
    assert held / 2000 >= 0.94


def test_the_interval_on_a_mean_holds_it():
    samples = np.random.default_rng(0).choice([0, 0.65, 1], (2000, 60), p=[0.1, 0.2, 0.7])
    low, high = np.transpose([unit_mean_interval(values) for values in samples])
    assert 0.94 <= ((low <= 0.83) & (high >= 0.83)).mean() <= 0.98


def test_pairing_makes_the_gains_interval_narrower_than_either_errors():
    gain = adaptive_gain(problem(smooth, 0, 2000, 8)[1], 2)
    assert gain.gain_interval[0] < gain.gain < gain.gain_interval[1]
    assert np.ptp(gain.gain_interval) < np.ptp(gain.top_k_error_interval)


def test_a_group_with_no_labelled_sample_has_no_figures():
    scores = Scores([[0.5, 0.3, 0.2]] * 4, classes=list("abc"), labels=["a", "b", "b", None])
    sets = Sets.from_sizes(scores, [1, 1, 2, 3])
    figures = [(g.name, g.n_labelled, g.error, g.mean_size) for g in by_class(sets) + by_size(sets)]
    assert figures == [
        ("a", 1, 0, 1),
        ("b", 2, 0.5, 1.5),
        ("c", 0, None, None),
        ("1", 2, 0.5, 1),
        ("2", 1, 0, 2),
        ("3", 0, None, None),
    ]
