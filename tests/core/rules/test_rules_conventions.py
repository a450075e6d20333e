"""The corners that the sources leave open."""

import math
from pathlib import Path

import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import (
    AverageError,
    AverageK,
    FittedRule,
    HybridError,
    InputError,
    PointwiseError,
    Scores,
    TopK,
    evaluate,
    make_rule,
)


def test_counts_use_the_decimal_given():
    _, scores = problem(smooth, 0, 100, 5)
    assert math.floor(100 * 1.15) == 114
    assert AverageK(1.15).fit(scores).predict(scores).sizes.sum() == 115
    assert AverageK(np.float32(1.15)).mean_size == 1.15
    assert math.ceil(100 * (1 - 0.7)) == 31
    assert evaluate(AverageError(0.7).fit(scores).predict(scores), scores).error == 0.7


def test_equal_probabilities_are_ordered_by_column():
    assert TopK(2).fit().predict(Scores([[0.2, 0.2, 0.4, 0.2]]))[0].tolist() == [2, 0]


def test_ties_at_the_threshold_enter_by_rank_and_then_by_draw():
    scores = Scores(np.full((10, 4), 0.25))
    sizes = AverageK(1.3).fit(scores).predict(scores).sizes
    assert sizes[np.argsort(scores.draws())].tolist() == [2] * 3 + [1] * 7


def test_the_tie_break_spends_about_the_budget_on_new_rows():
    first, second = Scores(np.full((4000, 4), 0.25)).split()
    assert AverageK(1.3).fit(first).predict(second).sizes.mean() == pytest.approx(1.3, abs=0.04)


def test_zeros_never_enter_an_average_k_set():
    scores = Scores(np.eye(3))
    assert AverageK(2).fit(scores).predict(scores).sizes.tolist() == [1, 1, 1]


def test_a_budget_beyond_the_classes_keeps_every_possible_class():
    fitted = AverageK(5).fit(Scores([[0.5, 0.3, 0.2]]))
    assert fitted.predict(Scores([[0.99, 0.01, 0]])).sizes[0] == 2


def test_a_sum_reaches_its_target_within_the_tolerance():
    assert PointwiseError(0.2).fit().predict(Scores([[0.7, 0.1, 0.1, 0.1]])).sizes[0] == 2


def test_a_target_out_of_reach_keeps_the_non_zero_classes_and_says_so():
    sets = PointwiseError(0).fit().predict(Scores([[0.333, 0.333, 0.333, 0], [1, 0, 0, 0]]))
    assert sets.sizes.tolist() == [3, 1]
    assert "In 1 of 2 rows" in sets.keep_top().notes[0]


def test_an_infinite_threshold_survives_json():
    fitted = HybridError(mean_error=0.5, error=0.1).fit(Scores(np.eye(2), labels=[0, 1]))
    assert FittedRule.from_json(fitted.to_json()).threshold == math.inf


def test_a_threshold_is_not_applied_to_other_classes():
    fitted = AverageK(1).fit(Scores(np.eye(2), classes=["ash", "elm"]))
    with pytest.raises(InputError, match="“oak”"):
        fitted.predict(Scores(np.eye(2), classes=["ash", "oak"]))
    with pytest.raises(InputError, match="Expected 2 classes"):
        fitted.predict(Scores(np.eye(3)))


def test_a_rule_saved_in_format_1_keeps_opening():
    fitted = FittedRule.from_json(Path(__file__).with_name("rule_format_1.json").read_bytes())
    sets = fitted.predict(Scores([[0.25, 0.75], [0.4, 0.6]], classes=["elm", "ash"]))
    assert sets.scores.to_dense()[0] == pytest.approx([0.1, 0.9])
    assert [sets.names(row) for row in range(2)] == [["ash"], ["elm"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [("nonsense", "not a saved rule"), ("[]", "not a saved rule"), ('{"format": 99}', "Upgrade")],
)
def test_other_json_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        FittedRule.from_json(text)


def test_the_registry_names_what_is_wrong():
    with pytest.raises(InputError, match="Choose from top-k"):
        make_rule("topk")
    with pytest.raises(InputError, match="takes mean_size and k, but was given k"):
        make_rule("hybrid-size", k=2)
