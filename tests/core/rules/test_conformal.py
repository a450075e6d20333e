import math

import numpy as np
import pytest
from problems import drawn_labels, problem, smooth, votes

from shortlist.core import (
    APS,
    LAC,
    RAPS,
    SAPS,
    Classwise,
    InputError,
    Scores,
    by_class,
    conformal_curve,
    evaluate,
    fit_scaling,
)

MARGINAL = [LAC, APS, RAPS, SAPS]


def score_matrix(rule, probs, u):
    """Every class's score, straight from its definition."""
    order = np.argsort(-probs, axis=1, kind="stable")
    rank = np.argsort(order, axis=1) + 1
    mass = np.take_along_axis(np.take_along_axis(probs, order, 1).cumsum(axis=1), rank - 1, 1)
    u, best = u[:, None], probs.max(axis=1, keepdims=True)
    if rule.name == "lac":
        return -probs
    if rule.name == "saps":
        return np.where(rank == 1, u * best, best + rule.penalty * (rank - 2 + u))
    penalty = rule.penalty * np.maximum(0, rank - rule.k) if rule.name == "raps" else 0
    return mass - u * probs + penalty


@pytest.mark.parametrize("kind", [smooth, votes])
@pytest.mark.parametrize("rule", [LAC(0.1), APS(0.1), RAPS(0.1, 0.05, 2), SAPS(0.1, 0.1)], ids=str)
def test_sets_follow_the_definition(kind, rule):
    for seed in range(5):
        probs, scores = problem(kind, seed, 200, 11)
        table = score_matrix(rule, probs, scores.draws(seed))
        quantile = np.sort(table[np.arange(99), scores.labels[:99]])[90 - 1]
        sets = rule.fit(scores.take(slice(99)), seed=seed).predict(scores.take(slice(99, None)))
        assert (sets.to_mask() == (table[99:] <= quantile)).all()


@pytest.mark.parametrize("kind", [smooth, votes])
@pytest.mark.parametrize("error", [0.005, 0.02, 0.3, 0.9])
@pytest.mark.parametrize("penalty", [0, 1e-20, 0.001, 0.125, 1e30])
def test_long_lists_follow_the_definition_under_any_penalty(kind, error, penalty):
    probs, scores = problem(kind, 0, 300, 90)
    scores = Scores(probs, labels=np.where(np.arange(300) % 9, scores.labels, 7))
    for rule in (APS(error), RAPS(error, penalty, 3), SAPS(error, penalty)):
        fitted = rule.fit(scores.take(slice(150)))
        kept = score_matrix(rule, probs, scores.draws(0)) <= fitted.threshold
        np.testing.assert_array_equal(fitted.predict(scores).sizes, kept.sum(axis=1))


@pytest.fixture(scope="module")
def overconfident():
    """Labels come from flatter probabilities than the model reports, and classes are uneven."""
    rng = np.random.default_rng(0)
    truth = smooth(rng, 20_000, 5) * [8, 4, 2, 1, 1]
    truth /= truth.sum(axis=1, keepdims=True)
    return Scores(logits=2.5 * np.log(truth), labels=drawn_labels(rng, truth))


def resampled(scores, n, repeats):
    rng = np.random.default_rng(1)
    for _ in range(repeats):
        rows = rng.choice(len(scores), n + 400, replace=False)
        yield scores.take(rows[:n]), scores.take(rows[n:])


@pytest.mark.parametrize("scaling", [None, "temperature"])
@pytest.mark.parametrize("kind", MARGINAL)
def test_coverage_by_simulation(overconfident, kind, scaling):
    # 24 rows set the threshold, so the error should be 1 − 23/25. An order statistic one rank off
    # gives 4% or 12%.
    errors = [
        kind(0.1).fit(calibration, scaling=scaling).predict(test).missed.mean()
        for calibration, test in resampled(overconfident, 48 if scaling else 24, 400)
    ]
    assert np.mean(errors) == pytest.approx(0.08, abs=0.01)


def test_class_wise_coverage_holds_for_each_class_where_lac_does_not(overconfident):
    def errors(rule):
        rounds = resampled(overconfident, 400, 150)
        table = [by_class(rule.fit(first).predict(second)) for first, second in rounds]
        return np.mean([[group.error for group in groups] for groups in table], axis=0)

    assert errors(LAC(0.1)).max() > 0.15
    assert 0.07 < errors(Classwise(0.1)).min() <= errors(Classwise(0.1)).max() < 0.11


def test_aps_covers_when_samples_come_one_at_a_time():
    probs, scores = problem(smooth, 0, 2000, 5)
    fitted = APS(0.1).fit(Scores(probs[:1000], labels=scores.labels[:1000]))
    alone = [Scores(probs[[row]], labels=scores.labels[[row]]) for row in range(1000, 2000)]
    missed = [fitted.predict(sample).missed[0] for sample in alone]
    assert np.mean(missed) == pytest.approx(0.1, abs=0.035)


@pytest.mark.parametrize("kind", [*MARGINAL, Classwise])
def test_five_rows_at_ten_percent_keep_every_class_and_ask_for_nine(kind):
    _, scores = problem(votes, 0, 30, 4)
    sets = kind(0.1).fit(scores.take(slice(5))).predict(scores)
    assert (sets.sizes == 4).all()
    assert "9 labelled samples are needed" in sets.notes[-1]
    assert "there are 5" in sets.notes[-1]
    assert "no number of samples" in kind(0).fit(scores).predict(scores).notes[-1]


@pytest.mark.parametrize("kind", MARGINAL)
def test_nine_rows_are_enough(kind):
    _, scores = problem(smooth, 0, 9, 4)
    fitted = kind(0.1).fit(scores)
    assert math.isfinite(fitted.threshold)
    assert fitted.predict(scores).notes == ()


def test_rare_classes_share_a_threshold_and_are_listed():
    label_probs = {0: [0.9, 0.8, 0.7], 1: [0.5, 0.3], 2: [0.4]}
    rows = [(y, p) for y, values in label_probs.items() for p in values]
    probs = [[p if column == y else (1 - p) / 3 for column in range(4)] for y, p in rows]
    calibration = Scores(probs, classes=list("abcd"), labels=[y for y, _ in rows])
    fitted = Classwise(0.25).fit(calibration)
    assert fitted.classes_without_guarantee == ("b", "c", "d")
    new = Scores(
        [[0.69, 0.31, 0, 0], [0.7, 0, 0, 0.3], [0.42, 0.29, 0.29, 0]], classes=list("abcd")
    )
    sets = fitted.predict(new)
    assert [sets.names(row) for row in range(3)] == [["b"], ["a", "d"], []]
    assert [sets.keep_top().names(row) for row in range(3)] == [["a", "b"], ["a", "d"], ["a"]]
    assert sets.keep_top().contains(0).all()
    assert "b, c, d" in sets.notes[0]
    with pytest.raises(InputError, match="“0”"):
        fitted.predict(Scores(np.eye(4)))


def test_rows_that_fitted_a_scaling_cannot_fit_a_guarantee():
    _, scores = problem(smooth, 0, 100, 4)
    first, second = scores.split()
    scaling = fit_scaling(first)
    with pytest.raises(InputError, match="voids the guarantee"):
        LAC(0.1).fit(scaling.apply(scores))
    fitted = LAC(0.1).fit(scaling.apply(second))
    assert fitted.steps == (scaling,)
    with pytest.raises(InputError, match="scaled in another way"):
        fitted.predict(fit_scaling(second).apply(first))


@pytest.mark.parametrize("rule", [LAC, APS, RAPS, SAPS])
@pytest.mark.parametrize("kind", [smooth, votes])
def test_a_curve_is_the_rule_at_each_of_its_points(rule, kind):
    calibration, test = problem(kind, 0, 300, 45)[1].split()
    errors = [0.5, 0.001, 0.03, 0.1, 0.9]
    results = [
        evaluate(rule(level).fit(calibration, seed=2).predict(test), test) for level in errors
    ]
    sizes, missed = conformal_curve(rule(0.1), errors, calibration, test, seed=2)
    assert sizes.tolist() == [result.mean_size for result in results]
    assert missed == pytest.approx([result.error for result in results])
