import numpy as np
import pytest
from problems import EveryAssignment, problem, smooth, votes

from shortlist.core import InputError, Scores, TopK, Utility, mean_utility

REWARDS = {
    Utility("precision"): lambda s: 1 / s,
    Utility(): lambda s: 2 / (s + 1),
    Utility(beta=2.5): lambda s: 7.25 / (s + 6.25),
    Utility("u65"): lambda s: 1.6 / s - 0.6 / s**2,
    Utility("u80"): lambda s: 2.2 / s - 1.2 / s**2,
}


def plateau(size):
    """1/g is not convex, so the first drop is not the last."""
    return 1 if size == 1 else 0.5


@pytest.mark.parametrize("kind", [smooth, votes])
@pytest.mark.parametrize(
    "rule", [*REWARDS, Utility(plateau)], ids=lambda rule: repr(rule).partition(" at 0x")[0]
)
def test_the_set_is_the_smallest_of_the_best_among_all_subsets(kind, rule):
    probs, scores = problem(kind, 0, 40, 9)
    reward = np.array([0, *map(REWARDS.get(rule, plateau), range(1, 10))])
    sets = rule.fit().predict(scores)
    for row in range(40):
        every = EveryAssignment(probs[[row]])
        utility = reward[every.total_size] * every.total_mass
        assert reward[sets.sizes[row]] * sets.mass[row] == pytest.approx(utility.max(), abs=1e-6)
        assert sets.sizes[row] == every.total_size[utility >= utility.max() - 1e-6].min()


def test_mortiers_example():
    scores = Scores([[0.5, 0.4, 0.03, 0.03, 0.02, 0.02]])
    utilities = [mean_utility(TopK(k).fit().predict(scores)).expected for k in (1, 2, 3)]
    assert utilities == pytest.approx([0.5, 0.6, 0.465])
    assert Utility().fit().predict(scores).sizes[0] == 2


def test_a_flat_row_over_many_classes_is_followed_to_its_end():
    assert Utility(beta=3).fit().predict(Scores(np.full((1, 300), 1 / 300))).sizes[0] == 300


def test_mean_utility_counts_labelled_rows_and_gives_a_miss_nothing():
    scores = Scores([[0.5, 0.3, 0.2]] * 3, labels=[1, 2, None])
    result = mean_utility(TopK(2).fit().predict(scores), Utility("u80"))
    assert (result.measured, result.expected) == pytest.approx((0.4, 0.64))
    assert result.interval[0] < 0.4 < result.interval[1]
    assert mean_utility(TopK(2).fit().predict(scores.take([2]))).measured is None


@pytest.mark.parametrize("reward", [lambda s: 0.5 / s, lambda s: s, lambda s: np.nan])
def test_a_function_that_is_no_utility_is_refused(reward):
    with pytest.raises(InputError, match="never rise"):
        Utility(reward).fit().predict(Scores(np.eye(3)))


def test_a_function_is_not_saved():
    with pytest.raises(InputError, match="named utilities"):
        Utility(plateau).fit().to_json()
