"""Cut-short lists, against the same numbers in a dense matrix."""

import numpy as np
import pytest
from problems import problem, smooth, votes

from shortlist.core import (
    APS,
    LAC,
    RULES,
    AverageK,
    InputError,
    PointwiseError,
    Scores,
    TopK,
    adaptive_gain,
    combine,
    dispersion,
    evaluate,
    fit_scaling,
    gain_curve,
    make_rule,
)


def cut(kind, seed, n=80, classes=9, shortest=0):
    """Each row keeps a random number of its best classes."""
    probs, scores = problem(kind, seed, n, classes)
    ranks = np.argsort(np.argsort(-probs, axis=1, kind="stable"), axis=1)
    kept = probs * (ranks < np.random.default_rng(seed).integers(shortest, classes, size=(n, 1)))
    rows, columns = np.nonzero(kept)
    lists = Scores.from_lists(
        np.count_nonzero(kept, axis=1),
        columns,
        kept[rows, columns],
        classes=range(classes),
        labels=scores.labels,
    )
    return kept, lists


@pytest.mark.parametrize("kind", [smooth, votes])
def test_every_question_agrees_with_the_matrix(kind):
    whole, lists = cut(kind, 0)
    rows = np.random.default_rng(0).permutation(80)[:50]
    probs, scores = whole[rows], lists.take(rows)
    order = np.argsort(-probs, axis=1, kind="stable")
    falling = np.take_along_axis(probs, order, axis=1)
    assert (scores.to_dense() == probs).all()
    assert scores.unlisted == pytest.approx(1 - probs.sum(axis=1))
    assert (scores.top(9)[0] == np.where(falling > 0, order, -1)).all()
    assert (scores.top(9)[1] == falling).all()
    assert (scores.count_at_least(0.125) == (probs >= 0.125).sum(axis=1)).all()
    assert (scores.count_above(0.125) == (probs > 0.125).sum(axis=1)).all()
    for size in range(10):
        assert scores.mass(size) == pytest.approx(falling[:, :size].sum(axis=1))
    least = (falling.cumsum(axis=1) < 0.75 - 1e-6).sum(axis=1) + 1
    assert (scores.size_for_mass(0.75) == np.minimum(least, (probs > 0).sum(axis=1))).all()
    assert (scores.largest(60, max_rank=2) == np.sort(falling[:, :2], axis=None)[::-1][:60]).all()
    label_probs = probs[np.arange(50), scores.labels]
    assert (scores.label_prob == label_probs).all()
    ranks = (order == scores.labels[:, None]).argmax(axis=1) + 1
    assert (scores.label_rank == np.where(label_probs > 0, ranks, 10)).all()
    assert scores.mean_ordered == pytest.approx(falling.mean(axis=0))


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if not rule.taxonomic])
@pytest.mark.parametrize("kind", [smooth, votes])
def test_no_rule_takes_a_class_that_was_not_listed(name, kind):
    probs, scores = cut(kind, 1)
    rule = make_rule(
        name, **{p: RULES[name].parameter(p).start for p in RULES[name].parameter_names()}
    )
    sets = rule.fit(scores).predict(scores).keep_top()
    mask = sets.to_mask()
    assert (probs[mask] > 0).all()
    assert (mask.sum(axis=1) == sets.sizes).all()
    assert (sets.missed == ~mask[np.arange(80), scores.labels]).all()
    assert evaluate(sets, scores).expected_error == pytest.approx(1 - (probs * mask).sum() / 80)
    if rule.needs == "labels":
        assert any("cannot be reached" in note for note in sets.notes)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (TopK(3), "fewer than 3"),
        (AverageK(8), "too short"),
        (PointwiseError(0.01), "no list can reach"),
    ],
)
def test_a_rule_that_cannot_reach_its_target_says_so(rule, words):
    _, scores = cut(smooth, 0)
    assert words in rule.fit(scores).predict(scores).notes[0]


@pytest.mark.parametrize("kind", [LAC, APS])
def test_a_guarantee_within_reach_counts_unlisted_labels_as_misses(kind):
    first, second = cut(smooth, 0, n=8000, shortest=2)[1].split()
    sets = kind(0.3).fit(first).predict(second)
    assert sets.notes == ()
    assert sets.missed.mean() == pytest.approx(0.3, abs=0.03)


def test_the_gain_curve_and_its_bound_hold():
    _, scores = cut(votes, 2)
    curve = gain_curve(scores)
    for k in range(1, 10):
        gain = adaptive_gain(scores, k)
        assert sum(d.strength for d in dispersion(scores, k)) <= gain.expected_gain + 1e-12
        for figure, values in vars(curve).items():
            assert values[k - 1] == pytest.approx(getattr(gain, figure))


def test_only_lists_over_1_are_scaled():
    scores = Scores.from_lists([2, 1], [0, 1, 2], [0.9, 0.6, 0.5], classes=list("abc"))
    assert scores.to_dense() == pytest.approx(np.array([[0.6, 0.4, 0], [0, 0, 0.5]]))
    assert scores.notices[0].startswith("1 of the lists")


def test_what_would_renormalise_them_is_refused():
    _, scores = cut(smooth, 0)
    with pytest.raises(InputError, match="cut short"):
        fit_scaling(scores)
    with pytest.raises(InputError, match="cannot form an ensemble"):
        combine([scores, scores])


@pytest.mark.parametrize(
    "parts",
    [
        ([2], [0], [0.5]),
        ([1], [5], [0.5]),
        ([2], [0, 0], [0.1, 0.2]),
        ([1], [0], [np.nan]),
        ([1.5], [0], [1]),
    ],
)
def test_lists_that_make_no_sense_are_refused(parts):
    with pytest.raises(InputError):
        Scores.from_lists(*parts, classes=["a", "b"])
