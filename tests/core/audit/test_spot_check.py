import itertools
import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from shortlist.core import InputError, Scores, SpotCheck
from shortlist.core.audit import wrong_chances
from shortlist.core.audit.atlas import CELLS, cells_on_map
from shortlist.core.audit.strays import strays
from shortlist.data import read_scores

measure = runpy.run_path(Path(__file__).parents[3] / "benchmarks/label_noise.py")["measure"]


def mislabelled(share, n=6000, unseen=0.0):
    """People take a class for the next one, and the model has half learnt to expect that."""
    rng = np.random.default_rng(0)
    truth = rng.integers(8, size=n)
    logits = rng.normal(size=(n, 8)) + 3.5 * np.eye(8)[truth] + 1.5 * np.eye(8)[(truth + 1) % 8]
    probs = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    labels = np.where(rng.random(n) < share, (truth + 1) % 8, truth)
    return Scores(probs, labels=labels), np.where(rng.random(n) < unseen, (truth + 4) % 8, truth)


def answers(rows, scores, truth):
    return {row: scores.labels[row] != truth[row] for row in rows}


@pytest.mark.parametrize(("share", "unseen"), [(0.07, 0), (0.4, 0), (0.1, 0.03)])
def test_the_rate_is_unbiased_and_its_interval_covers(share, unseen):
    figures = measure(*mislabelled(share, unseen=unseen), draws=100)
    assert abs(figures["rate: bias"]) < 0.008
    assert figures["interval: covers"] >= 0.93
    assert figures["F1 of likely wrong"] >= figures["F1 of disputed"] - 0.02


@pytest.mark.parametrize("reviews", [1, 5, 20])
def test_the_first_few_reviews_claim_little(reviews):
    assert measure(*mislabelled(0.2), draws=60, reviews=reviews)["interval: covers"] >= 0.9


def test_crowd_workers_errors(real_data):
    scores = read_scores(real_data / "cifar10/noisy.npz")
    figures = measure(scores, np.load(real_data / "cifar10/noisy_true_labels.npy"), draws=100)
    assert figures["F1 of disputed"] == pytest.approx(0.75, abs=0.01)
    assert min(figures["F1 of likely wrong"], figures["F1 of likely wrong, usual draw"]) >= 0.78
    assert figures["rate: root mean square error"] <= 0.015
    assert figures["interval: covers"] >= 0.9


def test_right_labels_of_ambiguous_samples_stay_right_despite_a_slip(workload):
    probs, labels = workload(5000)
    check = SpotCheck(Scores(probs, labels=labels))
    reviews = dict.fromkeys(check.order[:100].tolist(), False)
    clean = check.learn(reviews)
    assert (len(clean.likely_wrong), clean.wrong_rate_interval[0]) == (0, 0)
    slip = next(row for row in reviews if row in check.disputed)
    assert len(check.learn(reviews | {slip: True}).likely_wrong) <= 0.005 * len(labels)


@pytest.mark.parametrize("how_many", [100, None])
def test_picked_reviews_move_the_line_but_not_the_rate(how_many):
    scores, truth = mislabelled(0.3)
    check = SpotCheck(scores)
    drawn = answers(check.order[:100], scores, truth)
    later = [row for row in check.disputed[:how_many] if row not in check.order[:110]]
    alone, picked = check.learn(drawn), answers(later, scores, truth)
    both = check.learn(drawn | picked)
    assert (both.n_drawn, both.wrong_rate) == (100, pytest.approx(alone.wrong_rate, abs=1e-9))
    assert not np.array_equal(both.queue, alone.queue)
    assert check.learn(answers(check.disputed[:how_many], scores, truth)).wrong_rate is None


@pytest.mark.parametrize("seed", range(20))
def test_whatever_the_reviews_more_doubt_never_means_less_chance(seed):
    rng, (scores, _) = np.random.default_rng(seed), mislabelled(0.1, n=600)
    check, probs = SpotCheck(scores, seed), scores.to_dense()
    rows = [*check.order[: rng.integers(120)], *rng.choice(600, rng.integers(1, 80))]
    found = check.learn({row: row not in check.disputed for row in rows})
    others = np.where(np.eye(8)[scores.labels], 0, probs)[found.queue]
    odds = others.max(axis=1) / scores.label_prob[found.queue]
    pairs = 8 * scores.labels[found.queue] + others.argmax(axis=1)
    for pair in set(pairs):
        assert (np.diff(odds[pairs == pair]) <= 1e-9).all()


def test_picking_only_wrong_labels_does_not_condemn_the_rest():
    scores, truth = mislabelled(0.05, unseen=0.02)
    check, wrong = SpotCheck(scores), scores.labels != truth
    drawn = answers(check.order[:100], scores, truth)
    picked = dict.fromkeys(np.flatnonzero(wrong & (scores.label_rank == 1)).tolist(), True)
    assert len(picked) > 50
    assert sorted(check.learn(picked).likely_wrong) == sorted(picked)
    before, after = (check.learn(each, dealt=100) for each in (drawn, picked | drawn))
    assert (after.flagged & ~after.reviewed).sum() <= 1.2 * before.flagged.sum()


def test_skips_do_not_end_the_draw():
    scores, truth = mislabelled(0.2)
    rates = []
    for seed in range(60):
        check = SpotCheck(scores, seed)
        found = check.learn(answers(np.delete(check.order[:125], np.s_[::5]), scores, truth))
        assert found.n_drawn >= 90
        rates.append(found.wrong_rate)
    assert np.mean(rates) == pytest.approx((scores.labels != truth).mean(), abs=0.012)


def test_reviewing_everything_gives_the_count():
    scores, truth = mislabelled(0.2, n=150)
    found, wrong = (
        SpotCheck(scores).learn(answers(range(150), scores, truth)),
        scores.labels != truth,
    )
    assert (found.wrong_rate, *found.wrong_rate_interval) == pytest.approx([wrong.mean()] * 3)
    assert (sorted(found.likely_wrong), found.expected_finds) == (np.flatnonzero(wrong).tolist(), 0)


def test_the_draw_repeats_until_a_label_changes():
    scores, truth = mislabelled(0.1)
    first = SpotCheck(scores).order[:100]
    assert (SpotCheck(mislabelled(0.1)[0]).order[:100] == first).all()
    corrected = scores.labels.copy()
    corrected[first] = truth[first]
    assert len({*SpotCheck(scores.with_labels(corrected)).order[:100]} & {*first}) < 15


def test_a_class_whose_labels_are_wrong_rises_in_the_queue():
    scores, _ = mislabelled(0.2)
    check = SpotCheck(scores)
    found = check.learn({row: scores.labels[row] == 3 for row in check.disputed[::5]})
    assert (scores.labels[found.queue[:50]] == 3).all()


def test_the_cut_is_the_best_of_all():
    rng = np.random.default_rng(0)
    for _ in range(30):
        chances = np.sort(rng.uniform(0.3, 1, 7) ** 2)[::-1]
        subsets = [np.array(bits) for bits in itertools.product((0, 1), repeat=7)]
        fair = [bits for bits in subsets if 2 * chances @ bits >= bits.sum()]
        best = max(fair, key=lambda bits: chances @ bits / (bits.sum() + chances.sum()))
        assert wrong_chances.best_cut(chances) == best.sum()


def test_with_many_reviews_the_fit_is_scikit_learns():
    rng = np.random.default_rng(0)
    doubt = rng.normal(size=20_000)
    wrong = rng.logistic(size=20_000) < 0.5 + doubt
    theirs = LogisticRegression(C=1e6).fit(doubt[:, None], wrong).predict_proba(doubt[:, None])
    every = np.ones(20_000, bool)
    ours = wrong_chances.fitted(doubt, every, wrong, every)
    assert ours == pytest.approx(theirs[:, 1], abs=1e-3)


@pytest.mark.parametrize("row", [-1, 1, 2])
def test_a_review_needs_a_label(row):
    with pytest.raises(InputError, match="has no label"):
        SpotCheck(Scores(np.eye(2), labels=[0, -1])).learn({row: True})


def clusters(n):
    rng = np.random.default_rng(0)
    return 4 * np.eye(30)[np.arange(n) % 4] + rng.normal(0, 0.3, (n, 30))


def test_strays_are_found_even_in_a_pair():
    assert len(strays(clusters(300))) == 0
    assert sorted(strays(np.r_[clusters(300), 4 * np.eye(30)[[9, 9, 12]]])) == [300, 301, 302]


@pytest.mark.parametrize("n", [1, 2, 3, 40])
def test_a_map_of_samples_that_are_all_alike(n):
    cells = cells_on_map(n, np.ones((n, 3)).__getitem__)
    assert cells.shape == (n, 2)
    assert 0 <= cells.min() <= cells.max() < CELLS


def test_the_map_keeps_clusters_apart():
    cells = cells_on_map(1600, clusters(1600).__getitem__)
    assert len({(*cell, row % 4) for row, cell in enumerate(cells)}) == len({*map(tuple, cells)})


def test_strays_among_many_are_those_of_an_exhaustive_search(monkeypatch):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(30, 40))[rng.integers(0, 30, 3000)] + 0.2 * rng.normal(
        size=(3000, 40)
    )
    vectors[[5, 900, 2999]] = rng.normal(size=(3, 40))
    vectors[10:14] = rng.normal(size=40)  # They have only one another.
    in_parts = strays(vectors).tolist()
    monkeypatch.setattr("shortlist.core.audit.strays._COMPARED_AT_ONCE", 3000)
    assert in_parts == strays(vectors).tolist()
    assert sorted(in_parts) == [5, 900, 2999]
