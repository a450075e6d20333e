import numpy as np
import pytest
from problems import look_alikes, reordered

from shortlist.core import APS, LAC, InputError, Scores, adapt, count_classes
from shortlist.core.field.adaptation import Adapter

USUAL, SITE = [6, 6, 6, 1, 1], [1, 1, 1, 3, 14]


@pytest.mark.parametrize("sharpness", [1, 3])
@pytest.mark.parametrize("size", [30, 300])
def test_adapting_mends_the_promise_and_the_best_names(size, sharpness):
    found = []
    for seed in range(20):
        calibration = look_alikes(seed, 2000, USUAL, sharpness=sharpness)
        batch = look_alikes(100 + seed, size, SITE, USUAL, sharpness)
        adapted, plain = adapt(LAC(0.1), calibration, batch), LAC(0.1).fit(calibration)
        errors = [sets.missed.mean() for sets in (plain.predict(batch), adapted.sets)]
        errors += [(scores.best != batch.labels).mean() for scores in (batch, adapted.sets.scores)]
        found.append([*errors, adapted.shares[-1]])
    before, after, wrong_before, wrong_after, share = np.mean(found, axis=0)
    assert after <= 0.11 < 0.25 < before
    assert wrong_after < wrong_before - 0.03
    assert share == pytest.approx(0.7, abs=0.06)


def test_the_cut_is_the_weighted_quantile_for_each_candidate():
    calibration, batch = look_alikes(0, 150, USUAL), look_alikes(1, 60, SITE, USUAL)
    found = adapt(LAC(0.2), calibration, batch)
    weights = found.shares / found.calibration_shares
    of_labels = weights[calibration.labels]
    for probs, kept in zip(batch.to_dense(), found.sets.to_mask(), strict=True):
        for column, p in enumerate(probs):
            better = of_labels[calibration.label_prob > p].sum()
            assert kept[column] == (better < 0.8 * (of_labels.sum() + weights[column]))


def test_neither_the_batchs_labels_nor_the_order_of_classes_plays_a_part():
    calibration, batch = look_alikes(0, 500, USUAL), look_alikes(1, 100, SITE, USUAL)
    order = [3, 0, 4, 1, 2]
    other = Scores(batch.to_dense()[:, order], classes=np.array(batch.classes)[order])
    first, second = adapt(LAC(0.1), calibration, batch), adapt(LAC(0.1), calibration, other)
    assert (first.sets.to_mask()[:, order] == second.sets.to_mask()).all()
    assert first.best_names == second.best_names
    counts = count_classes(calibration, batch)
    assert list(count_classes(calibration, reordered(batch, order))) == [counts[at] for at in order]


def test_a_class_that_fills_the_batch_but_has_no_calibration_sample_is_flagged():
    calibration = look_alikes(0, 500, [0, 1, 1, 1, 1], [1] * 5)
    batch = look_alikes(1, 100, [3, 1, 1, 1, 1], [1] * 5)
    sets = adapt(LAC(0.1), calibration, batch).sets
    assert sets.contains(0).all()
    assert "In every list" in sets.notes[0]
    count = count_classes(calibration, batch)[0]
    assert count.n_calibration == 0
    assert count.count_interval[0] == 0 < batch.label_counts[0] < count.count_interval[1]


def test_an_ensemble_is_adapted_and_counted_as_its_mean():
    def members(scores):
        return Scores([scores.to_dense()] * 2, classes=scores.classes, labels=scores.labels)

    pair = look_alikes(0, 500, USUAL), look_alikes(1, 100, SITE, USUAL)
    assert adapt(LAC(0.1), *map(members, pair)).best_names == adapt(LAC(0.1), *pair).best_names
    assert count_classes(*map(members, pair)) == count_classes(*pair)


def test_what_cannot_be_adapted_is_refused_with_the_remedy():
    calibration, batch = look_alikes(0, 500, USUAL), look_alikes(1, 40, SITE, USUAL)
    lists = Scores.from_lists([1] * 40, [0] * 40, [0.5] * 40, classes=batch.classes)
    one_tree = Scores(batch.to_dense(), classes=batch.classes, groups=["a tree"] * 40)
    for arguments, message in [
        ((LAC(0.1), calibration, batch.take(slice(12))), r"at least 30 .* has 12\. Add 18 more"),
        ((LAC(0.1), calibration, one_tree), "has 1"),
        ((APS(0.1), calibration, batch), "Use lac"),
        ((LAC(0.1), calibration, lists), "candidate lists"),
        ((LAC(0.1), calibration.to_dense(), batch), "Add labels"),
    ]:
        with pytest.raises(InputError, match=message):
            adapt(*arguments)
    with pytest.raises(InputError, match="candidate lists"):
        count_classes(calibration, lists)


def test_a_sample_that_is_no_part_of_the_mix_keeps_its_probabilities():
    calibration, batch = look_alikes(0, 500, USUAL), look_alikes(1, 100, SITE, USUAL)
    usable = np.arange(100) >= 20
    kept = (Adapter(calibration, batch, usable).scores.to_dense() == batch.to_dense()).all(axis=1)
    assert kept[:20].all()
    assert not kept[20:].all()
