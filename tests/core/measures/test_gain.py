import numpy as np
import pytest
from problems import problem, smooth, votes

from shortlist.core import InputError, Scores, adaptive_gain, dispersion, gain_curve, overlap
from shortlist.data.examples.thesis import thesis_example

CASES = [(kind, seed) for kind in (smooth, votes) for seed in range(8)]


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_dispersion_is_the_mean_over_all_pairs(kind, seed):
    probs, scores = problem(kind, seed, 25, 7)
    falling = -np.sort(-probs, axis=1)
    for k in range(1, 8):
        orders = dispersion(scores, k)
        assert [d.order for d in orders] == list(range(1, min(k, 7 - k) + 1))
        for d in orders:
            gap = falling[:, k + d.order - 1, None] - falling[None, :, k - d.order]
            assert d.strength == pytest.approx(np.maximum(gap, 0).mean(), abs=1e-12)
            assert d.weight == pytest.approx((gap > 0).mean())


@pytest.mark.parametrize(("kind", "seed"), CASES)
@pytest.mark.parametrize("n", [2, 25])
def test_dispersion_bounds_the_gain_which_is_zero_exactly_without_overlap(kind, seed, n):
    _, scores = problem(kind, seed, n, 7)
    for k in range(1, 7):
        gain = adaptive_gain(scores, k).expected_gain
        assert sum(d.strength for d in dispersion(scores, k)) <= gain + 1e-12
        assert overlap(scores, k).exists == (gain > 1e-12)


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_the_curve_is_the_gain_at_every_k(kind, seed):
    probs, _ = problem(kind, seed, 40, 7)
    scores = Scores(probs, labels=np.random.default_rng(seed).integers(-1, 7, size=40))
    curve = gain_curve(scores)
    for k in range(1, 8):
        gain = adaptive_gain(scores, k)
        for figure, values in vars(curve).items():
            assert values[k - 1] == pytest.approx(getattr(gain, figure), abs=1e-12)


def test_the_measured_gain_can_be_negative():
    gain = adaptive_gain(Scores([[1, 0, 0]], labels=[1]), 2)
    assert (gain.gain, gain.mean_size, gain.relative_gain) == (-1, 1, None)


def test_without_labels_only_expected_figures_are_given():
    gain = adaptive_gain(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), 2)
    assert (gain.top_k_error, gain.gain, gain.basis) == (None, None, "expected")
    assert gain.expected_relative_gain == pytest.approx(1)


def test_k_beyond_the_classes_is_refused():
    with pytest.raises(InputError, match="only 2 classes"):
        adaptive_gain(Scores(np.eye(2)), 3)


@pytest.mark.parametrize(
    ("number", "top_2", "average_2", "weight", "magnitude"),
    [
        (1, 0, 0, 0, 0),
        (2, 1 / 9, 0, 1 / 9, 1 / 3),
        (3, 1 / 9, 91 / 900, 0.01, 1 / 3),
        (4, 1 / 9, (1 / 3 - 0.01) / 3, 1 / 9, 0.01),
    ],
)
def test_the_thesis_examples(number, top_2, average_2, weight, magnitude):
    scores = thesis_example(number).scores
    gain, first = adaptive_gain(scores, 2), dispersion(scores, 2)[0]
    assert gain.expected_top_k_error == pytest.approx(top_2, abs=1e-12)
    assert gain.expected_average_k_error == pytest.approx(average_2, abs=1e-12)
    assert gain.top_k_error == pytest.approx(top_2)
    assert gain.average_k_error == pytest.approx(average_2, abs=0.005)
    assert gain.mean_size == 2
    assert (first.weight, first.magnitude) == pytest.approx((weight, magnitude))
