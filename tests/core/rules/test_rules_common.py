"""Properties that every registered rule has. A new rule is tested here without a new line."""

import dataclasses
import json

import numpy as np
import pytest
from problems import problem, smooth, votes

from shortlist.core import RULES, FittedRule, InputError, Scores, Taxonomy, evaluate, make_rule
from shortlist.core.parameters import PARAMETERS

SAMPLERS = {
    "k": lambda rng: int(rng.integers(1, 8)),
    "nodes": lambda rng: int(rng.integers(1, 4)),
    "mean_size": lambda rng: round(rng.uniform(0.3, 7), 2),
    "error": lambda rng: round(rng.uniform(0, 0.5), 2),
    "mean_error": lambda rng: round(rng.uniform(0, 0.5), 2),
    "penalty": lambda rng: round(rng.uniform(0, 0.3), 3),
    "utility": lambda rng: str(rng.choice(list(PARAMETERS["utility"].choices))),
    "beta": lambda rng: round(rng.uniform(0.1, 5), 2),
    "threshold": lambda rng: round(rng.uniform(0, 0.5), 3),
}
NAMES = np.array(list("abcdef"))
# The same tree, whether the classes are named or numbered.
LINEAGES = [("x", "p"), ("x", "p"), ("x", ""), ("y", "q"), ("y", "q"), ("", "")]
TAXONOMY = Taxonomy([*NAMES, *range(6)], ["family", "genus"], LINEAGES * 2)

pytestmark = pytest.mark.parametrize("name", RULES)


def trials(name, kind):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        rule = make_rule(
            name, taxonomy=TAXONOMY, **{p: SAMPLERS[p](rng) for p in RULES[name].parameter_names()}
        )
        probs, scores = problem(kind, seed, 60, 6)
        yield rule, probs, scores.labels


@pytest.mark.parametrize("kind", [smooth, votes])
def test_batching_changes_nothing(name, kind):
    for rule, probs, labels in trials(name, kind):
        ids = np.array([f"photo {row}" for row in range(60)])
        scores = Scores(probs, labels=labels, ids=ids)
        fitted = rule.fit(scores)
        together = fitted.predict(scores).to_mask()
        for rows in np.split(np.random.default_rng(0).permutation(60), [1, 2, 3, 20]):
            apart = fitted.predict(Scores(probs[rows], ids=ids[rows]))
            assert (apart.to_mask() == together[rows]).all()


def test_class_order_changes_nothing_without_ties(name):
    order = [3, 0, 5, 1, 4, 2]
    for rule, probs, labels in trials(name, smooth):
        scores = Scores(probs, classes=NAMES, labels=NAMES[labels])
        shuffled = Scores(probs[:, order], classes=NAMES[order], labels=NAMES[labels])
        wanted = rule.fit(scores).predict(scores).to_mask()[:, order]
        assert (rule.fit(shuffled).predict(shuffled).to_mask() == wanted).all()
        assert (rule.fit(scores).predict(shuffled).to_mask() == wanted).all()


@pytest.mark.parametrize("kind", [smooth, votes])
def test_the_budget_holds_on_the_rows_fitted(name, kind):
    for rule, probs, labels in trials(name, kind):
        scores = Scores(probs, labels=labels)
        sets = rule.fit(scores).predict(scores)
        mask, limits = sets.to_mask(), rule.parameters
        assert (mask.sum(axis=1) == sets.sizes).all()
        assert sets.mass == pytest.approx((probs * mask).sum(axis=1))
        assert sets.sizes.max() <= (6 if name == "raps" else limits.get("k", 6))
        assert probs[mask].min(initial=1) >= limits.get("threshold", 0)
        assert (~mask[np.arange(60), labels]).mean() <= limits.get("mean_error", 1)
        if "mean_size" in limits:
            available = np.minimum((probs > 0).sum(axis=1), limits.get("k", 6)).sum()
            assert mask.sum() == min(available, 60 * round(limits["mean_size"] * 100) // 100)
        if "error" in limits and "threshold" not in limits:
            assert sets.mass.min() >= 1 - limits["error"] - 1e-6


@pytest.mark.parametrize("kind", [smooth, votes])
def test_json_round_trip(name, kind):
    for rule, probs, labels in trials(name, kind):
        scores = Scores(probs, labels=labels)
        fitted = rule.fit(scores)
        text = fitted.to_json()
        json.loads(text, parse_constant=pytest.fail)
        restored = FittedRule.from_json(text)
        assert restored == fitted
        assert (restored.predict(scores).to_mask() == fitted.predict(scores).to_mask()).all()
        assert evaluate(restored.predict(scores), scores) == evaluate(
            fitted.predict(scores), scores
        )


def test_a_rule_needs_what_it_says_and_no_more(name):
    rule, probs, labels = next(trials(name, smooth))
    supplies = {"nothing": None, "scores": Scores(probs), "labels": Scores(probs, labels=labels)}
    enough = list(supplies).index(rule.needs)
    for too_little in list(supplies.values())[:enough]:
        with pytest.raises(InputError, match=name):
            rule.fit(too_little)
    assert len(rule.fit(supplies[rule.needs]).predict(Scores(probs))) == 60


def test_rules_are_immutable(name):
    rule, probs, labels = next(trials(name, smooth))
    for value, field in [
        (rule, next(iter(rule.parameters))),
        (rule.fit(Scores(probs, labels=labels)), "rule"),
    ]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(value, field, 1)


@pytest.mark.parametrize("bad", [-1, float("nan"), float("inf"), "2", None, True])
def test_a_bad_parameter_is_named(name, bad):
    rule, _, _ = next(trials(name, smooth))
    for parameter in rule.parameters:
        with pytest.raises(InputError, match=f"{parameter} must be"):
            dataclasses.replace(rule, **{parameter: bad})


@pytest.mark.parametrize("scaling", ["temperature", "vector", "matrix"])
def test_a_saved_rule_brings_its_scaling_to_new_scores_in_another_order(name, scaling):
    rule, _, _ = next(trials(name, smooth))
    probs, labelled = problem(smooth, 0, 400, 6)
    calibration = Scores(probs[:300], classes=NAMES, labels=labelled.labels[:300])
    fitted = rule.fit(calibration, scaling=scaling, seed=3)
    restored = FittedRule.from_json(fitted.to_json())
    assert restored == fitted
    (step,) = restored.steps
    assert step.method == scaling
    wanted = fitted.predict(step.apply(Scores(probs[300:], classes=NAMES)))
    order = [3, 0, 5, 1, 4, 2]
    sets = restored.predict(Scores(probs[300:, order], classes=NAMES[order]))
    assert (sets.to_mask() == wanted.to_mask()[:, order]).all()
    assert sets.mass == pytest.approx(wanted.mass)
    assert not sets.in_sample
    assert restored.predict(calibration).in_sample
    with pytest.raises(InputError, match="“z”"):
        restored.predict(Scores(probs[300:], classes=list("abcdez")))
