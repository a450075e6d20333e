"""The library as somebody who knows scikit-learn would call it."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from problems import problem, smooth

from shortlist import charts, core
from shortlist.core import (
    LAC,
    RULES,
    FittedReject,
    FittedRule,
    InputError,
    Regrouping,
    Reject,
    Scores,
    Sets,
    evaluate,
    make_rule,
)

CLASSES = ["Acer rubrum", "Acer negundo", "Ulmus minor", "Ulmus glabra"]
PROBS, UNNAMED = problem(smooth, 0, 300, 4)
LABELS = UNNAMED.labels
SCORES = Scores(PROBS, classes=CLASSES, labels=LABELS)


def usual(name):
    values = {key: RULES[name].parameter(key).start for key in RULES[name].parameter_names()}
    return make_rule(name, **values)


@pytest.mark.parametrize("name", RULES)
def test_frames_and_arrays_give_the_sets_that_scores_give(name):
    wanted = usual(name).fit(SCORES).predict(SCORES)
    table = pd.DataFrame(PROBS, columns=CLASSES)
    fitted = usual(name).fit(table, pd.Series(CLASSES)[LABELS])
    for given in (table, PROBS, PROBS.tolist()):
        sets = fitted.predict(given)
        assert (sets.to_mask() == wanted.to_mask()).all()
        assert sets.names(0) == wanted.names(0)
        assert evaluate(sets, LABELS) == evaluate(wanted, SCORES) == evaluate(wanted)


def test_coverage_is_what_a_count_by_hand_gives():
    sets = LAC(mean_error=0.1).fit(PROBS[:150], LABELS[:150]).predict(PROBS[150:])
    result = evaluate(sets, LABELS[150:])
    assert result.coverage == pytest.approx(sets.to_mask()[np.arange(150), LABELS[150:]].mean())
    assert result.coverage_interval[0] < result.coverage < result.coverage_interval[1]
    assert (result.basis, evaluate(sets).coverage) == ("held_out", None)
    assert evaluate(LAC(0.1).fit(PROBS, LABELS).predict(PROBS), LABELS).basis == "in_sample"


def test_an_array_goes_through_the_checklist_that_a_rule_was_fitted_after():
    fitted = LAC(0.1).fit(Regrouping.keeping(CLASSES, CLASSES[1:]).apply(SCORES))
    assert (fitted.predict(PROBS).to_mask() == fitted.predict(SCORES).to_mask()).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LAC(0.1).fit(PROBS, np.array(CLASSES)[LABELS]), "The classes have no names"),
        (lambda: LAC(0.1).fit(PROBS, LABELS[:5]), "5 labels for 300 rows"),
        (lambda: LAC(0.1).fit(PROBS), "needs labels"),
        (lambda: LAC(0.1).fit(SCORES).predict(np.eye(3)), "Expected 4 classes, but found 3"),
        (lambda: FittedRule.from_json(Reject(cost=0.1).fit().to_json()), "FittedReject"),
        (lambda: FittedReject.from_json(LAC(0.1).fit(SCORES).to_json()), "FittedRule"),
    ],
)
def test_a_slip_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("name", [*RULES, "listed"])
@pytest.mark.parametrize("rows", [slice(3), slice(None, None, -7), [5, 5, 0], LABELS == 1])
def test_some_of_the_sets_are_sets(name, rows):
    sets = Sets.from_indices(SCORES, ([row % 4] for row in range(300)))
    sets = (sets if name == "listed" else usual(name).fit(SCORES).predict(SCORES)).keep_top()
    part = sets[rows]
    assert (part.to_mask() == sets.to_mask()[rows]).all()
    assert part.mass == pytest.approx(sets.mass[rows])
    assert (part.missed.tolist(), part.in_sample) == (sets.missed[rows].tolist(), sets.in_sample)


@pytest.mark.parametrize("scaling", [None, "vector"])
@pytest.mark.parametrize(
    "rule",
    [Reject(cost=0.3), Reject(rate=0.2), Reject(rate=1), Reject(cost=1, criterion="entropy")],
)
def test_a_fitted_rejection_is_saved_as_strict_json(rule, scaling):
    fitted = rule.fit(SCORES, scaling=scaling)
    json.loads(fitted.to_json(), parse_constant=pytest.fail)
    loaded = FittedReject.from_json(fitted.to_json())
    assert loaded == fitted == pickle.loads(pickle.dumps(fitted))
    assert core.evaluate_rejection(loaded, PROBS, LABELS) == core.evaluate_rejection(fitted, SCORES)


def test_a_rejection_in_format_1_keeps_opening():
    text = (
        '{"format": 1, "rule": "reject", "parameters": {"cost": null, "rate": 0.5, "criterion": '
        '"confidence"}, "learnt": {"cut": 0.25}, "classes": ["a", "b"], "steps": []}'
    )
    assert FittedReject.from_json(text).predict([[0.8, 0.2], [0.7, 0.3]]).tolist() == [False, True]


SETS = LAC(0.1).fit(SCORES).predict(SCORES)
RESULTS = {
    "scores": (lambda: SCORES, 300, "label"),
    "sets": (lambda: SETS, 300, "covered"),
    "evaluation": (lambda: evaluate(SETS), 1, "coverage_low"),
    "by class": (lambda: core.by_class(SETS), 4, "error_high"),
    "utility": (lambda: core.mean_utility(SETS), 1, "measured"),
    "gain": (lambda: core.adaptive_gain(PROBS, 2), 1, "expected_gain"),
    "gain curve": (lambda: core.gain_curve(PROBS), 4, "k"),
    "overlap": (lambda: core.overlap(PROBS, 2), 1, "exists"),
    "dispersion": (lambda: core.dispersion(PROBS, 2), 2, "strength"),
    "reliability": (lambda: core.reliability(Scores([[0.7, 0.3]], labels=[0])), 1, "accuracy"),
    "rejection": (lambda: core.evaluate_rejection(Reject(cost=0.2).fit(), SCORES), 1, "risk"),
    "reject curve": (lambda: core.reject_curve(PROBS), 301, "error"),
    "entropy": (lambda: core.split_entropy(core.combine([PROBS, PROBS[::-1]])), 300, "total"),
    "labels": (lambda: core.check_labels(SCORES), 300, "rows"),
    "merges": (lambda: core.suggest_merges(SCORES, 1), 1, "error_removed"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_has_a_short_repr_and_a_table(name):
    make, n_rows, column = RESULTS[name]
    result = make()
    assert len(repr(result[0] if isinstance(result, list) else result)) <= 120
    assert len(result.to_frame()) == n_rows
    assert result.to_frame()[column].notna().all()


def test_the_table_of_scores_reads_back_as_the_same_scores():
    again = Scores(SCORES.to_frame())
    assert (again.classes, again.labels.tolist()) == (SCORES.classes, LABELS.tolist())
    assert (again.to_dense() == PROBS).all()


@pytest.mark.parametrize("name", charts.__all__)
def test_a_public_chart_is_valid_and_holds_its_own_data(name):
    spec = json.loads(getattr(charts, name)(SCORES).to_json(validate=True))
    n_rows = max(map(len, spec["datasets"].values()))
    assert n_rows == 2 if name == "dispersion_chart" else n_rows > 3  # K = 2 has two orders.
