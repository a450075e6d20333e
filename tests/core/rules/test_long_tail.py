import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import LAC, Clustered, Prevalence, Scores, Sets, by_class, by_frequency


def long_tailed(workload, seed):
    """Calibration and test, with shares that fall as 1/rank and a model that knows them."""
    probs, labels = workload(20_000, 30, seed)
    shares = 1 / np.arange(1, 31)
    kept = np.random.default_rng(seed).random(len(labels)) < shares[labels]
    probs = probs[kept] * shares
    return Scores(probs / probs.sum(axis=1, keepdims=True), labels=labels[kept]).split()


@pytest.mark.parametrize("seed", range(5))
def test_prevalence_follows_its_definition(seed):
    probs, scores = problem(smooth, seed, 300, 8)
    ratios = probs / probs[:199].mean(axis=0)
    cut = np.sort(ratios[np.arange(199), scores.labels[:199]])[19]
    sets = Prevalence(0.1).fit(scores.take(slice(199))).predict(scores)
    assert (sets.to_mask() == (ratios >= cut * (1 - 1e-12))).all()


def test_prevalence_keeps_the_promise_and_spares_the_rare_classes(workload):
    errors = {LAC: [], Prevalence: []}
    for seed in range(6):
        calibration, test = long_tailed(workload, seed)
        for kind, found in errors.items():
            sets = kind(0.1).fit(calibration).predict(test)
            found.append([sets.missed.mean(), by_frequency(sets)[-1].error])
    (_, rare_under_lac), (overall, rare) = (np.mean(found, axis=0) for found in errors.values())
    assert overall <= 0.11
    assert rare < 0.1 < 0.12 < rare_under_lac


def test_a_class_that_calibration_lacks_is_not_listed_at_a_trace():
    probs = [[0.9, 0.1, 1e-9], [0.1, 0.9, 1e-9]] * 50
    fitted = Prevalence(0.1).fit(probs, [0, 1] * 50)
    sets = fitted.predict([[0.999, 0.0009, 0.0001], [0.1, 0.1, 0.8]])
    assert [sets.names(0), sets.names(1)] == [["0"], ["2"]]


def easy_and_hard(seed, easy, hard):
    """Thirty classes with so many samples each. The last ten get far lower probabilities."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(30), [easy] * 20 + [hard] * 10)
    logits = rng.normal(size=(len(labels), 30))
    logits[np.arange(len(labels)), labels] += np.where(labels < 20, 6, 2)
    return Scores(logits=logits, labels=labels)


def test_clustered_gives_the_hard_classes_their_own_promise():
    calibration, test = easy_and_hard(0, 150, 150), easy_and_hard(1, 200, 200)
    errors = {
        kind: np.array([g.error for g in by_class(kind(0.1).fit(calibration).predict(test))])
        for kind in (LAC, Clustered)
    }
    assert errors[LAC][20:].mean() > 0.25
    assert errors[Clustered][20:].mean() == pytest.approx(0.1, abs=0.03)
    assert errors[Clustered][:20].mean() == pytest.approx(0.1, abs=0.03)


def test_clustered_keeps_the_overall_promise_when_the_unplaced_classes_are_the_hard_ones():
    errors = []
    for seed in range(10):
        fitted = Clustered(0.1).fit(easy_and_hard(seed, 60, 20))
        unplaced = np.array(fitted.classes_without_guarantee, int)
        assert (unplaced >= 20).sum() > (unplaced < 20).sum()
        errors.append(fitted.predict(easy_and_hard(99, 150, 50)).missed.mean())
    assert np.mean(errors) <= 0.105


def test_clusters_do_not_depend_on_the_order_of_the_classes():
    scores, order = easy_and_hard(0, 100, 100), np.random.default_rng(0).permutation(30)
    other = Scores(scores.to_dense()[:, order], classes=order, labels=scores.label_names)
    first, second = (Clustered(0.1).fit(each).predict(each).to_mask() for each in (scores, other))
    assert (first[:, order] == second).all()


def test_with_too_little_to_group_clustered_is_lac_and_says_so():
    _, scores = problem(smooth, 0, 60, 6)
    sets = Clustered(0.1).fit(scores).predict(scores)
    assert (sets.to_mask() == LAC(0.1).fit(scores).predict(scores).to_mask()).all()
    assert "as under LAC" in sets.notes[0]


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_sliders_thresholds_give_what_a_plain_comparison_gives(workload, precision):
    probs, labels = workload(600, 300)
    scores, rng = Scores(probs.astype(precision), labels=labels), np.random.default_rng(0)
    levels, rows = probs.max(axis=0).astype(float), rng.integers(600, size=50)
    for factor in (0.3, 1, 0.1, 1e-4, 0.5, 0, 0.02):
        sets, wanted = Sets.from_thresholds(scores, levels * factor), probs >= levels * factor
        assert (sets.to_mask() == wanted).all()
        assert (sets[rows].to_mask() == wanted[rows]).all()
        wanted[np.arange(600), probs.argmax(axis=1)] = True
        kept = sets.keep_top()
        assert (kept.to_mask() == wanted).all()
        assert (kept.missed == ~wanted[np.arange(600), labels]).all()
        assert [columns[0] for columns in kept] == probs.argmax(axis=1).tolist()
        assert kept.mass == pytest.approx((probs * wanted).sum(axis=1), abs=1e-5)


def test_the_calibration_says_which_classes_are_rare():
    test = Scores([[0.5, 0.3, 0.2]] * 3, classes=list("abc"), labels=list("abc"))
    calibration = Scores([[0.2, 0.3, 0.5]] * 6, classes=list("cba"), labels=list("cccbba"))
    groups = by_frequency(Sets.from_sizes(test, [1, 1, 1]), calibration=calibration)
    assert [(g.name, g.error) for g in groups] == [("common", 1), ("middling", 1), ("rare", 0)]
