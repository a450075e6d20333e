import numpy as np
import pytest

from shortlist.core import (
    LAC,
    FittedRule,
    InputError,
    Pooling,
    Regrouping,
    Scaling,
    Scores,
    doubts,
    evaluate,
)

NAMES = list("abcdef")


def problem(seed, n=40, members=()):
    rng = np.random.default_rng(seed)
    probs = rng.dirichlet(np.full(6, 0.5), (*members, n))
    return Scores(probs, classes=NAMES, labels=rng.integers(6, size=n))


@pytest.mark.parametrize("seed", range(5))
def test_merged_classes_have_the_sum_of_their_probabilities(seed):
    scores = problem(seed)
    new_names = ["x", "y", *np.random.default_rng(seed).choice(["x", "y", "z"], 4)]
    merged = Regrouping.renaming(NAMES, new_names).apply(scores)
    for column, name in enumerate(merged.classes):
        parts = np.equal(new_names, name)
        np.testing.assert_allclose(merged.to_dense()[:, column], scores.to_dense()[:, parts].sum(1))
    assert [merged.classes[y] for y in merged.labels] == [new_names[y] for y in scores.labels]


def test_a_checklist_conditions_on_its_species_and_says_what_it_took():
    scores = Scores([[0.5, 0.1, 0.3, 0.1], [1, 0, 0, 0]], classes=list("abcd"), labels=["a", "c"])
    step = Regrouping.keeping(scores.classes, ["c", "b"])
    kept = step.apply(scores)
    np.testing.assert_allclose(kept.to_dense(), [[0.25, 0.75], [0.5, 0.5]])
    assert kept.labels.tolist() == [-1, 1]
    mass, best = step.left_out(scores)
    assert (mass.tolist(), best.tolist()) == ([0.6, 1], [0, 0])


def test_candidate_lists_stay_lists():
    scores = Scores.from_lists([3], [0, 1, 2], [0.4, 0.2, 0.1], classes=list("abcd"))
    merged = Regrouping.renaming(scores.classes, "xyxz").apply(scores)
    kept = Regrouping.keeping(scores.classes, "bcd").apply(scores)
    assert merged.cut_short
    np.testing.assert_allclose([*merged.to_dense()[0], *merged.unlisted], [0.5, 0.2, 0, 0.3])
    np.testing.assert_allclose([*kept.to_dense()[0], *kept.unlisted], [1 / 3, 1 / 6, 0, 0.5])


def test_disagreement_is_about_the_new_classes_even_after_scaling():
    scores = Scores([[[0.8, 0.1, 0.1]], [[0.1, 0.8, 0.1]]], classes=["oak 1", "oak 2", "elm"])
    genera = Regrouping.renaming(scores.classes, ["oak", "oak", "elm"]).apply(scores)
    assert doubts(scores, "disagreement") == [0.5]
    assert doubts(Scaling(2.0).apply(genera), "disagreement") == [0]


def test_fewer_than_two_classes_are_refused():
    with pytest.raises(InputError, match="fewer than two"):
        Regrouping.keeping(NAMES, ["a"])


def test_pooling_counts_a_copy_once_and_drops_a_disputed_label():
    scores = Scores(
        [[1, 0], [1, 0], [0, 1], [0.2, 0.8], [0.4, 0.6], [0.6, 0.4]],
        groups=["x", "x", "x", "", "y", "y"],
        draw_keys=list("aabcde"),
        labels=[0, None, 0, 1, 0, 1],
    )
    pooled = Pooling().apply(scores)
    np.testing.assert_allclose(pooled.to_dense(), [[0.5, 0.5], [0.2, 0.8], [0.5, 0.5]])
    assert (pooled.ids, pooled.labels.tolist()) == (("x", "3", "y"), [0, 1, -1])
    assert pooled.take([1]).draws() == scores.take([3]).draws()


def test_a_saved_rule_applies_its_checklist_and_pooling_to_plain_scores():
    base = problem(0, 200)
    scores = Scores(
        base.to_dense(),
        classes=NAMES,
        labels=base.labels[::2].repeat(2),
        groups=np.arange(200) // 2,
    )
    changed = Pooling().apply(Regrouping.keeping(NAMES, "abce").apply(scores))
    fitted = LAC(0.3).fit(changed)
    again = FittedRule.from_json(fitted.to_json())
    assert again == fitted
    assert again.predict(scores).sizes.tolist() == fitted.predict(changed).sizes.tolist()
    assert changed.digest != Pooling().apply(scores).digest


def test_only_calibration_on_pooled_specimens_keeps_the_guarantee_for_them():
    def specimens(seed, n=3000):
        rng = np.random.default_rng(seed)
        labels = rng.integers(6, size=n).repeat(3)
        logits = rng.normal(size=(3 * n, 6)) + 1.5 * np.eye(6)[labels]
        return Scores(logits=3 * logits, labels=labels, groups=np.arange(3 * n) // 3)

    test = Pooling().apply(specimens(1))
    pooled = LAC(0.5).fit(Pooling().apply(specimens(0))).predict(test)
    assert evaluate(pooled, test).error == pytest.approx(0.5, abs=0.03)
    single = LAC(0.5).fit(specimens(0)).threshold
    assert abs((test.label_prob < single).mean() - 0.5) > 0.03
