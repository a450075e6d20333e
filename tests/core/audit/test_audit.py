import itertools

import numpy as np
import pytest
from problems import problem, smooth, votes
from scipy.optimize import minimize
from scipy.special import softmax

from shortlist.core import (
    AverageError,
    InputError,
    Scores,
    TopK,
    check_labels,
    evaluate,
    suggest_merges,
)
from shortlist.core.audit.lengths import length_needed
from shortlist.core.audit.lookalikes import OTHER, Lookalikes
from shortlist.data import read_scores


def noisy(seed, n=1500, width=12, temperature=1.0, rate=0.1):
    rng = np.random.default_rng(seed)
    logits = rng.normal(0, 4, (n, width))
    labels = (softmax(logits, axis=1).cumsum(axis=1) > rng.random((n, 1))).argmax(axis=1)
    given = np.where(rng.random(n) < rate, rng.integers(width, size=n), labels)
    return softmax(logits * temperature, axis=1), given, given != labels


@pytest.mark.parametrize("decimals", [None, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_line_is_where_the_definition_puts_it(seed, decimals):
    probs, labels, _ = noisy(seed, n=400, temperature=0.7)
    probs = probs if decimals is None else np.floor(probs * 10**decimals) / 10**decimals
    check = check_labels(Scores(probs, labels=labels))

    zeros = probs == 0
    missing = np.maximum(0, 1 - probs.sum(axis=1, keepdims=True))
    logs = np.log(probs + zeros * missing / np.maximum(zeros.sum(axis=1, keepdims=True), 1))

    def loss(fit):
        of_label = softmax(logs / fit[0], axis=1)[np.arange(400), labels]
        return -np.log((1 - fit[1]) * of_label + fit[1] / 12).sum()

    best = minimize(loss, [1, 0.1], bounds=[(0.1, 10), (1e-6, 0.9)]).x
    assert [check.temperature, check.noise_rate] == pytest.approx(best, abs=0.003)
    scaled = softmax(logs / check.temperature, axis=1)
    of_label = scaled[np.arange(400), labels]
    for rate in (0.05, 0.2, 0.5):
        within = [t for t in of_label if scaled[scaled <= t].sum() / (of_label <= t).sum() <= rate]
        assert set(check.flagged(rate)) == set(np.flatnonzero(of_label <= max(within, default=-1)))
    assert (np.diff(of_label[check.rows]) >= -1e-6).all()
    levels = np.sort(of_label)[:50]
    expected = [scaled[scaled <= 1.0001 * t].sum() / (of_label <= t).sum() for t in levels]
    assert check.false_alarms[:50] == pytest.approx(expected, rel=1e-3, abs=1e-9)


@pytest.mark.parametrize("temperature", [0.5, 2])
def test_false_alarms_keep_to_their_rate_though_the_model_is_miscalibrated(temperature):
    probs, labels, wrong = noisy(0, n=20_000, temperature=temperature)
    flagged = check_labels(Scores(probs, labels=labels)).flagged(0.2)
    assert 0.15 < 1 - wrong[flagged].mean() < 0.22


def test_rounding_and_cut_lists_raise_no_false_alarms():
    probs, labels, _ = noisy(0, n=4000, width=40, rate=0)
    rows, columns = np.nonzero(probs > 0.02)
    lists = Scores.from_lists(
        np.bincount(rows), columns, probs[rows, columns], classes=range(40), labels=labels
    )
    for scores in (Scores(np.floor(probs * 100) / 100, labels=labels), lists):
        assert (scores.label_prob == 0).sum() > 50
        assert len(check_labels(scores).flagged()) <= 4


def test_unlabelled_rows_are_not_in_the_queue():
    check = check_labels(Scores([[1, 0], [1, 0], [0.5, 0.5]], labels=[None, 1, 0]))
    assert (check.rows.tolist(), check.n_impossible) == ([1, 2], 1)


@pytest.mark.parametrize("order", [None, (3, 0, 5, 1, 4, 2)])
@pytest.mark.parametrize("seed", range(8))
def test_each_merge_is_the_best_on_one_half_and_measured_on_the_other(seed, order):
    probs, scores = problem(smooth, seed, 300, 6)
    first, best = scores.split_mask(), probs.argmax(axis=1)

    def errors(one, other, rows):
        pairs = zip(scores.labels[rows], best[rows], strict=True)
        return sum((y in one and h in other) or (y in other and h in one) for y, h in pairs)

    groups = [{column} for column in order or range(6)]
    merges = suggest_merges(scores, order=order)
    assert len(merges) == 4
    for merge in merges:
        allowed = list(itertools.pairwise(groups) if order else itertools.combinations(groups, 2))
        (pair,) = (pair for pair in allowed if pair[0] | pair[1] == set(merge.columns))
        assert errors(*pair, first) == max(errors(*other, first) for other in allowed)
        assert merge.error_removed == errors(*pair, ~first) / 150
        groups = [
            set(merge.columns) if group == pair[0] else group
            for group in groups
            if group != pair[1]
        ]


def test_errors_that_fall_anywhere_are_put_down_to_chance():
    rng = np.random.default_rng(0)
    labels = rng.choice(5, 20_000, p=[0.4, 0.3, 0.1, 0.1, 0.1])
    merges = suggest_merges(Scores(np.eye(5)[rng.permutation(labels)], labels=labels))
    assert max(merge.beyond_chance for merge in merges) < 0.05


def test_merges_without_labels_are_the_expected_ones():
    (merge,) = suggest_merges(Scores([[0.6, 0.1, 0.3]] * 4))
    assert (merge.columns, merge.basis, merge.error_removed) == (
        (0, 2),
        "expected",
        pytest.approx(0.3),
    )
    with pytest.raises(InputError, match="each of the 3 classes once"):
        suggest_merges(Scores([[0.6, 0.1, 0.3]]), order=[0, 1])


@pytest.mark.parametrize("kind", [smooth, votes])
@pytest.mark.parametrize("error", [0.3, 0.05])
def test_lengths_are_the_least_that_are_enough(kind, error):
    probs, scores = problem(kind, 0, 200, 8)
    length, bare = length_needed(scores, error), length_needed(Scores(probs), error)
    tops = [evaluate(TopK(k).fit().predict(scores), scores) for k in range(1, 9)]
    assert length.fixed == 1 + [top.error <= error for top in tops].index(True)
    assert length.adaptive == AverageError(error).fit(scores).predict(scores).sizes.mean()
    assert bare.fixed == 1 + [top.expected_error <= error + 1e-6 for top in tops].index(True)
    enough = max(t for t in probs.ravel() if probs[probs >= t].sum() / 200 >= 1 - error - 1e-6)
    assert bare.adaptive == (probs >= enough).sum() / 200


def test_a_cut_map_keeps_the_others_and_the_samples_behind_each_cell():
    probs, scores = problem(smooth, 0, 400, 30)
    sizes = scores.count_at_least(0.08).clip(1, 10)
    lookalikes = Lookalikes(scores, sizes)
    found = lookalikes.map(most=6, around=7)
    assert (len(found.columns), found.columns[-1], found.totals.sum()) == (7, OTHER, 400)
    assert 7 in found.columns

    def shown(column):
        return column if column in found.columns else OTHER

    lists = [
        set(np.argsort(-row)[:size]) - {y}
        for row, size, y in zip(probs, sizes, scores.labels, strict=True)
    ]
    for (row, column), (at, rival) in itertools.product(enumerate(found.columns), repeat=2):
        wanted = [
            n
            for n, y in enumerate(scores.labels)
            if shown(y) == column and rival in map(shown, lists[n])
        ]
        assert lookalikes.rows_behind(found.columns, column, rival).tolist() == wanted
        assert found.counts[row, at] == len(wanted)


def test_look_alikes_stand_side_by_side():
    labels = np.arange(120) % 12
    probs = (np.eye(12)[labels] * 0.6) + np.eye(12)[(labels + 6) % 12] * 0.4
    columns = Lookalikes(Scores(probs, labels=labels), np.full(120, 2)).map().columns
    assert (np.abs(np.diff(np.reshape(columns, (6, 2)))) == 6).all()


def test_the_first_merge_in_cifar_10_is_cat_with_dog(real_data):
    merge = suggest_merges(read_scores(real_data / "cifar10/single.npz"))[0]
    assert (merge.classes, merge.basis) == (("cat", "dog"), "held_out")


def test_the_workloads_merges_stay_within_its_genera(workload):
    probs, labels = workload()
    merges = suggest_merges(Scores(probs, labels=labels))
    assert [len({column // 10 for column in merge.columns}) for merge in merges] == [1] * 10


def test_ten_thousand_rows_of_the_workload(workload):
    probs, labels = workload(10_000)
    assert len(check_labels(Scores(probs, labels=labels)).flagged()) <= 20

    rng, given = np.random.default_rng(0), labels.copy()
    given[rng.choice(10_000, 500, replace=False)] = rng.integers(1000, size=500)
    wrong = (given != labels)[check_labels(Scores(probs, labels=given)).flagged()]
    assert wrong.mean() >= 0.75
    assert wrong.sum() / (given != labels).sum() >= 0.9
