import numpy as np
import pytest
from problems import drawn_labels, problem, smooth

from shortlist.core import (
    APS,
    LAC,
    RULES,
    AverageK,
    PointwiseError,
    Scores,
    TopK,
    Utility,
    evaluate,
    make_rule,
)
from shortlist.core.studies.compare import matched, trade_off_curves, turned_to
from shortlist.core.studies.holdout import Holdout
from shortlist.workflows.fitting.advice import LIMITS, SCOPES, advise
from shortlist.workflows.studies import promises, sensitivity

EVERY_RULE = tuple(
    make_rule(name, **{p: rule.parameter(p).start for p in rule.parameter_names()})
    for name, rule in RULES.items()
    if not rule.taxonomic
)


@pytest.fixture(scope="module")
def holdout():
    return Holdout(problem(smooth, 0, 3000, 6)[1])


def test_matching_agrees_with_reading_the_held_out_rows_directly(holdout):
    probs, label_probs = holdout.test.to_dense(), holdout.test.label_prob
    by_size = {e.rule.name: e for e in matched(holdout, EVERY_RULE, "mean_size", 3, Utility())}
    assert all(2.9 < entry.result.mean_size <= 3 for entry in by_size.values())
    cut = np.sort(probs.ravel())[-3 * len(probs)]
    assert by_size["threshold"].result.error == pytest.approx((label_probs < cut).mean(), abs=0.002)

    by_error = matched(holdout, EVERY_RULE, "mean_error", 0.1, Utility())
    assert all(entry.result.error <= 0.1 for entry in by_error)
    assert [e.result.mean_size for e in by_error] == sorted(e.result.mean_size for e in by_error)
    shortest = (probs >= np.sort(label_probs)[len(probs) // 10]).sum(axis=1).mean()
    (threshold,) = (entry for entry in by_error if entry.rule.name == "threshold")
    assert threshold.result.mean_size == pytest.approx(shortest, abs=0.02)


@pytest.mark.parametrize("target", [1.2, 2.5, 4])
def test_a_match_is_as_good_as_the_best_of_many_settings(holdout, target):
    errors = np.geomspace(0.0002, 0.9, 600).round(6).tolist()
    for rule in (LAC(0.1), APS(0.1), PointwiseError(0.1)):
        tried = [evaluate(holdout.test_sets(turned_to(rule, e)), holdout.test) for e in errors]
        (by_size,) = matched(holdout, (rule,), "mean_size", target, Utility())
        longest = max(result.mean_size for result in tried if result.mean_size <= target)
        assert 0.999 * longest <= by_size.result.mean_size <= target
        (by_error,) = matched(holdout, (rule,), "mean_error", target / 40, Utility())
        shortest = min(result.mean_size for result in tried if result.error <= target / 40)
        assert by_error.result.error <= target / 40
        assert by_error.result.mean_size <= 1.001 * shortest


def test_a_rule_that_cannot_reach_the_target_says_so_and_comes_last(holdout):
    entries = matched(holdout, (TopK(1), AverageK(1)), "mean_size", 0.7, Utility())
    assert [(e.rule.name, e.reaches_target) for e in entries] == [
        ("average-k", True),
        ("top-k", False),
    ]


def test_curves_run_from_short_lists_to_long_ones(holdout):
    curves = trade_off_curves(holdout, EVERY_RULE, 5)
    assert set(curves["rule"]) == {rule.name for rule in EVERY_RULE}
    floor = holdout.test_sets(PointwiseError(0.2)).sizes.mean()
    for name, curve in curves[curves["rule"] != "classwise"].groupby("rule"):
        assert curve["size"].is_monotonic_increasing
        assert curve["error"].is_monotonic_decreasing
        assert curve["size"].min() <= (floor if name == "hybrid-error" else 1.1)
        assert curve["size"].max() > 4.5


def test_a_scaling_a_rule_and_the_test_have_rows_of_their_own(holdout):
    scaled = Holdout(holdout.scores, "temperature")
    assert (len(scaled.calibration), scaled.test.ids) == (750, holdout.test.ids)
    assert not scaled.calibration.scaled_on_itself
    direct = LAC(0.1).fit(holdout.calibration, scaling="temperature").predict(holdout.test)
    assert scaled.apply(LAC(0.1), keep_top=False).evaluation == evaluate(direct, holdout.test)
    assert scaled.apply(TopK(1), keep_top=False).evaluation.basis == "held_out"


def test_a_guarantee_follows_what_was_asked_and_settles(holdout):
    table = promises.requested_and_achieved(holdout, (LAC(0.1), TopK(1)))
    assert set(table["rule"]) == {"lac"}
    assert np.abs(table["error"] - table["requested"]).max() < 0.04
    spread = promises.settling(holdout, LAC(0.1)).groupby("n")["threshold"].std()
    assert spread.iloc[-1] < spread.iloc[0] / 4
    percentiles = promises.class_error_percentiles(holdout, LAC(0.1)).set_index("requested")
    assert (np.diff(percentiles, axis=1) >= 0).all()
    assert percentiles.loc[0.2, "p50"] == pytest.approx(0.2, abs=0.05)


def test_temperature_moves_pointwise_error_and_never_top_k(holdout):
    table = sensitivity.temperature_effect(holdout, (TopK(2), PointwiseError(0.1)))
    errors = table.pivot(index="x", columns="rule", values="error")
    assert errors["top-k"].nunique() == 1
    assert errors["pointwise-error"].iloc[0] > 0.2 > 0.1 > errors["pointwise-error"].iloc[-1]
    areas = sensitivity.area_against_temperature(holdout)
    assert areas[areas["criterion"] == "confidence"].set_index("x")["area"].idxmin() in (
        0.7,
        1,
        1.4,
    )


def test_more_noisy_members_miss_less():
    rng = np.random.default_rng(0)
    truth = smooth(rng, 3000, 6)
    scores = Scores(
        logits=np.log(truth) + rng.normal(0, 2, (4, 3000, 6)), labels=drawn_labels(rng, truth)
    )
    holdout = Holdout(scores)
    table = sensitivity.ensemble_effect(holdout, (TopK(2),), sensitivity.ensemble_sizes(holdout))
    assert table["x"].tolist() == [1, 2, 3, 4]
    assert table["error"].is_monotonic_decreasing


def test_advice_never_needs_labels_that_the_user_lacks():
    answers = [(limit, scope) for limit in LIMITS for scope in SCOPES.get(limit, [""])]
    assert all(advise(*answer, has_labels=False)[0].needs != "labels" for answer in answers)
    assert [advise(*answer, has_labels=True)[0].name for answer in answers] == [
        "average-k", "top-k", "hybrid-size", "lac", "pointwise-error", "classwise", "prevalence",
        "utility",
    ]  # fmt: skip
