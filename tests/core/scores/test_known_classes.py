"""Candidate lists give what they would give with every class named."""

import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import (
    LAC,
    Classwise,
    FittedReject,
    FittedRule,
    InputError,
    Reject,
    Scores,
    TopK,
    by_frequency,
    check_shift,
)
from shortlist.core.studies.holdout import Holdout
from shortlist.workflows.studies.new_batch import NewBatch

NAMES = [f"tree {n}" for n in range(40)]
PROBS, LABELLED = problem(smooth, 0, 1200, 40)
LABELS = np.array(NAMES)[LABELLED.labels]
FULL = Scores(PROBS[:1000], classes=NAMES, labels=LABELS[:1000])


def best_three(rows, every_class=False):
    best = np.argsort(-PROBS[rows])[:, :3]
    named, labels = np.array(NAMES)[best].ravel().tolist(), LABELS[rows].tolist()
    classes = NAMES if every_class else sorted({*named, *labels}, reverse=True)
    probs, columns = np.take_along_axis(PROBS[rows], best, 1).ravel(), [*map(classes.index, named)]
    return Scores.from_lists([3] * len(best), columns, probs, classes=classes, labels=labels)


def names(sets):
    return [sets.names(row) for row in range(len(sets))]


@pytest.mark.parametrize("rule", [LAC(0.5), Classwise(0.5), TopK(2)])
@pytest.mark.parametrize("as_lists", [False, True])
def test_lists_that_name_only_some_classes_line_up_by_name(rule, as_lists):
    rows = slice(1000, 1012)
    site, whole = best_three(rows), best_three(rows, every_class=True)
    known = best_three(slice(25)) if as_lists else FULL
    known_whole = best_three(slice(25), every_class=True) if as_lists else FULL
    assert site.n_classes < 35
    assert bool({*site.classes} - {*known.classes}) == as_lists
    fitted, expected = FittedRule.from_json(rule.fit(known).to_json()), rule.fit(known_whole)
    assert names(fitted.predict(site)) == names(expected.predict(whole))
    assert check_shift(known, site).p_value == check_shift(known_whole, whole).p_value
    assert (
        sum(group.n_labelled for group in by_frequency(fitted.predict(site), calibration=known))
        == 12
    )
    batch = NewBatch(Holdout(known), site).outcome(rule, adapted=False, keep_top=False)
    assert names(batch.sets) == names(expected.predict(whole))
    refusal = FittedReject.from_json(Reject(rate=0.5).fit(known).to_json())
    assert (refusal.predict(site) == Reject(rate=0.5).fit(known_whole).predict(whole)).all()


@pytest.mark.parametrize("classes", [["ash", "elm", "oak"], ["tree 1", "oak", "tree 2"]])
def test_another_models_lists_are_still_refused(classes):
    other = Scores.from_lists([2], [0, 1], [0.5, 0.25], classes=classes)
    with pytest.raises(InputError, match="same model"):
        LAC(0.5).fit(FULL).predict(other)
