import numpy as np
import pytest
from problems import problem, smooth, votes
from sklearn.metrics import roc_auc_score

from shortlist.core import InputError, Reject, Scores, evaluate_rejection, reject_curve

CASES = [(kind, seed) for kind in (smooth, votes) for seed in range(6)]


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_the_area_follows_from_the_roc_area(kind, seed):
    probs, scores = problem(kind, seed, 80, 5)
    wrong = probs.argmax(axis=1) != scores.labels
    e, roc = wrong.mean(), roc_auc_score(wrong, -probs.max(axis=1))
    assert reject_curve(scores).auc == pytest.approx(e * (1 - e) * (1 - roc) + e**2 / 2)


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_a_cost_gives_the_least_expected_risk_and_the_curve_agrees(kind, seed):
    probs, scores = problem(kind, seed, 80, 5)
    doubt, wrong = 1 - probs.max(axis=1), probs.argmax(axis=1) != scores.labels
    for cost in [0, 0.125, 0.3, 0.5, 1]:
        result = evaluate_rejection(Reject(cost=cost).fit(), scores)
        answered = doubt <= cost + 1e-6
        assert result.error == pytest.approx((wrong & answered).mean())
        assert result.risk == pytest.approx(np.where(answered, wrong, cost).mean())
        assert result.risk == pytest.approx(reject_curve(scores).risk(np.array([cost]))[0])
        least = np.minimum(doubt, cost).mean()
        assert result.expected_error + cost * result.rejection_rate == pytest.approx(least)


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_a_rate_takes_the_lowest_cut_within_it(kind, seed):
    probs, scores = problem(kind, seed, 100, 5)
    doubt = 1 - probs.max(axis=1)
    possible = [(doubt > cut).mean() for cut in [-1, *doubt]]
    for rate in [0, 0.01, 0.29, 0.5, 1]:
        result = evaluate_rejection(Reject(rate=rate).fit(scores), scores)
        assert result.rejection_rate == max(r for r in possible if r <= rate)
        assert (result.risk, result.basis) == (None, "in_sample")


def test_a_doubt_equal_to_the_cost_is_answered():
    assert not Reject(cost=0.3).fit().predict(Scores(np.float32([[0.7, 0.3]])))[0]


def test_perfect_and_useless_doubts_give_the_two_bounds():
    labels = [0, 0, 0, 1]
    perfect = reject_curve(Scores([[0.9, 0.1]] * 3 + [[0.6, 0.4]], labels=labels))
    useless = reject_curve(Scores([[0.9, 0.1]] * 4, labels=labels))
    assert perfect.auc == perfect.best_auc == 1 / 32
    assert useless.auc == useless.chance_auc == 1 / 8


def test_nothing_to_count_is_none_and_not_zero():
    scores = Scores([[0.6, 0.4]], labels=[1])
    refused = evaluate_rejection(Reject(cost=0).fit(), scores)
    assert (refused.error, refused.selective_error) == (0, None)
    unlabelled = evaluate_rejection(Reject(cost=0.5).fit(), Scores([[0.6, 0.4]]))
    assert (unlabelled.error, unlabelled.auc, unlabelled.basis) == (None, None, "expected")
    assert unlabelled.expected_error == pytest.approx(0.4)


@pytest.mark.parametrize(
    "arguments", [{}, {"cost": 0.1, "rate": 0.1}, {"cost": 20}, {"rate": 0.1, "criterion": "luck"}]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        Reject(**arguments)
