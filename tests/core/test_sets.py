import numpy as np
import pytest
from problems import problem, votes
from scipy.stats import binomtest

from shortlist.core import AverageK, FittedRule, InputError, Scores, Sets, TopK, evaluate


@pytest.mark.parametrize("seed", range(5))
def test_listed_sets_agree_with_their_mask(seed):
    probs, scores = problem(votes, seed, 30, 5)
    mask = np.random.default_rng(seed).random((30, 5)) < 0.3
    sets = Sets.from_indices(scores, map(np.flatnonzero, mask))
    covered = mask[np.arange(30), scores.labels]
    assert (sets.to_mask() == mask).all()
    assert (sets.sizes == mask.sum(axis=1)).all()
    assert sets.mass == pytest.approx((probs * mask).sum(axis=1))
    assert (sets.covers(list(scores.labels)) == covered).all()
    assert all((np.diff(probs[row, sets[row]]) <= 0).all() for row in range(30))
    assert evaluate(sets, scores).error == pytest.approx(1 - covered.mean())
    mask[np.arange(30), probs.argmax(axis=1)] = True
    assert (sets.keep_top().to_mask() == mask).all()


@pytest.mark.parametrize("seed", range(5))
def test_prefix_sets_behave_like_the_same_sets_listed(seed):
    _, scores = problem(votes, seed, 30, 5)
    prefix = Sets.from_sizes(scores, np.random.default_rng(seed).integers(6, size=30))
    listed = Sets.from_indices(scores, prefix)
    assert [prefix[row].tolist() for row in range(-30, 30)] == [s.tolist() for s in listed] * 2
    assert evaluate(prefix, scores) == evaluate(listed, scores)
    assert (prefix.contains(2) == listed.contains(2)).all()
    assert (prefix.keep_top().to_mask() == listed.keep_top().to_mask()).all()


def test_all_sets_may_be_empty():
    scores = Scores(np.eye(2), labels=[0, 1])
    result = evaluate(Sets.from_indices(scores, [[], []]), scores)
    assert (result.empty_rate, result.error, result.expected_error) == (1, 1, 1)


def test_error_counts_only_labelled_samples():
    scores = Scores([[0.75, 0.25]] * 4, classes=["a", "b"], labels=["a", "b", None, None])
    sets = TopK(1).fit().predict(scores)
    assert sets.covers(["a", "b", None, "a"]).tolist() == [True, False, False, True]
    assert (evaluate(sets, scores).error, evaluate(sets, scores).n_labelled) == (0.5, 2)


def test_the_interval_is_wilsons():
    _, scores = problem(votes, 0, 200, 5)
    result = evaluate(TopK(1).fit().predict(scores), scores)
    peer = binomtest(round(result.error * 200), 200).proportion_ci(method="wilson")
    assert result.error_interval == pytest.approx((peer.low, peer.high))


def test_every_result_says_what_it_rests_on():
    probs, scores = problem(votes, 0, 40, 5)
    first, second = scores.split()

    def basis(fitted_on, measured_on):
        sets = AverageK(2).fit(fitted_on).predict(measured_on).keep_top()
        return evaluate(sets, measured_on).basis

    assert basis(first, second) == "held_out"
    assert basis(first, first) == basis(scores, second) == "in_sample"
    assert basis(Scores(probs[::-1]), scores) == "in_sample"
    saved = FittedRule.from_json(AverageK(2).fit(first).to_json())
    assert (saved.predict(scores).in_sample, saved.predict(second).in_sample) == (True, False)
    assert basis(scores, Scores(probs)) == "expected"


def test_sets_that_do_not_fit_their_scores_are_refused():
    scores = Scores(np.eye(2))
    with pytest.raises(InputError, match="predicted from"):
        evaluate(TopK(1).fit().predict(scores), scores.take([0]))
    with pytest.raises(InputError, match="from 0 to 2"):
        Sets.from_sizes(scores, [1, 3])
    with pytest.raises(InputError, match="from 0 to 1"):
        Sets.from_indices(scores, [[0], [2]])


@pytest.mark.parametrize("levels", [[0.7, 0.1, 1e-60], [0.7] * 3, [1e-60] * 3, [0.25] * 3])
def test_class_thresholds_are_not_rounded_to_a_float32_matrix(levels):
    probs = np.array([[0.7, 0.1, 0.2], [0.75, 0.25, 0]], np.float32)
    sets, kept = Sets.from_thresholds(Scores(probs), levels), probs >= np.array(levels)
    np.testing.assert_array_equal(sets.to_mask(), kept)
    np.testing.assert_array_equal(sets.sizes, kept.sum(axis=1))
    np.testing.assert_allclose(sets.mass, (probs * kept).sum(axis=1, dtype=float))
