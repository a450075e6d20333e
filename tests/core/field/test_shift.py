import json
from pathlib import Path

import numpy as np
import pytest
from problems import look_alikes, reordered
from scipy import stats

from shortlist.core import (
    LAC,
    FittedReject,
    FittedRule,
    InputError,
    Reject,
    Scores,
    TopK,
    check_shift,
)

USUAL, SITE = [4, 4, 4, 1, 1], [1, 1, 1, 1, 12]


def named(counts, **more):
    return Scores(np.eye(len(counts))[np.repeat(np.arange(len(counts)), counts)], **more)


@pytest.mark.parametrize("batch", [[110, 95, 95], [120, 90, 90], [125, 100, 75]])
def test_on_a_full_table_it_agrees_with_scipys_g_test(batch):
    wanted = stats.chi2_contingency([[500] * 3, batch], lambda_="log-likelihood").pvalue
    assert check_shift(named([500] * 3), named(batch)).p_value == pytest.approx(wanted, abs=0.04)


def test_it_keeps_its_level_and_its_power_on_a_sparse_table():
    rng, shares = np.random.default_rng(0), 1 / np.arange(1, 201)
    tenth = shares * (np.arange(200) % 10 == 9)

    def p_value(size, mix):
        counts = (rng.multinomial(n, s / s.sum()) for n, s in ((600, shares), (size, mix)))
        return check_shift(*map(named, counts)).p_value

    unshifted = np.array([p_value(30, shares) for _ in range(200)])
    assert (unshifted < 0.01).mean() <= 0.03
    assert stats.kstest(unshifted, "uniform").pvalue > 0.01
    assert all(p_value(200, tenth) < 0.01 for _ in range(10))


def test_it_names_what_is_over_represented_in_any_order_of_classes():
    calibration, batch = look_alikes(0, 1000, USUAL), look_alikes(1, 200, [12, 1, 1, 1, 1], USUAL)
    shift = check_shift(calibration, batch)
    assert [each.name for each in shift.over_represented] == ["a"]
    assert shift.over_represented[0].share == (batch.best == 0).mean()
    assert check_shift(calibration, reordered(batch, [3, 0, 4, 1, 2])) == shift


def test_many_photos_of_one_specimen_are_no_shift():
    counts = [30, 2, 2]
    assert check_shift(named([100] * 3), named(counts)).shifted
    shift = check_shift(named([100] * 3), named(counts, groups=["one tree"] * 29 + [""] * 5))
    assert (shift.n, shift.shifted) == (6, False)


def test_only_the_rows_that_set_the_cut_are_compared():
    everything = named([100, 100], labels=[0] * 100 + [None] * 100)
    assert LAC(0.1).fit(everything).check_shift(named([50, 50])).shifted


@pytest.mark.parametrize(
    ("rule", "kind"),
    [
        (LAC(0.1), FittedRule),
        (Reject(rate=0.1), FittedReject),
        (Reject(selective_error=0.1), FittedReject),
    ],
)
def test_a_saved_cut_brings_the_test_and_one_without_counts_still_works(rule, kind):
    fitted = rule.fit(look_alikes(0, 1000, USUAL), scaling="temperature")
    site, document = look_alikes(1, 200, SITE, USUAL), json.loads(fitted.to_json())
    restored = kind.from_json(fitted.to_json())
    assert restored.check_shift(site).shifted
    assert not restored.check_shift(look_alikes(1, 200, USUAL)).shifted
    document["learnt"]["best_names"] = [1, 2]
    with pytest.raises(InputError, match="damaged"):
        kind.from_json(json.dumps(document))
    del document["learnt"]["best_names"]
    bare = kind.from_json(json.dumps(document))
    assert (bare, bare.check_shift(site)) == (fitted, None)


def test_the_stored_sample_and_a_rule_that_learns_nothing_have_no_test():
    stored = FittedRule.from_json(
        (Path(__file__).parents[1] / "rules/rule_format_1.json").read_text()
    )
    scores = Scores(np.eye(len(stored.classes)), classes=stored.classes)
    assert stored.check_shift(scores) is None
    assert TopK(1).fit(scores).check_shift(scores) is None


def test_candidate_lists_are_tested_without_their_empty_ones():
    def lists(columns):
        lengths = [1] * len(columns) + [0]
        return Scores.from_lists(lengths, columns, [0.5] * len(columns), classes=list("abc"))

    shift = check_shift(lists([0, 1, 2] * 30), lists([2] * 20))
    assert (shift.n, shift.shifted, shift.over_represented[0].name) == (20, True, "c")
    assert check_shift(lists([0, 1]), lists([0]).take([1])).p_value == 1
