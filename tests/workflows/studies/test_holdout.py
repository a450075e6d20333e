import json

import numpy as np
import pytest
from problems import problem, smooth

from shortlist.core import APS, LAC, FittedRule, Scores, evaluate
from shortlist.core.studies.holdout import Holdout

PROBS, SCORES = problem(smooth, 0, 400, 6)
FIRST_HALF = SCORES.split_mask(0.5, seed=0)


def saved(scaling=None):
    return Holdout(SCORES, scaling).apply(LAC(0.2), keep_top=False).fitted.to_json()


def applied(text, rows):
    holdout = Holdout(Scores(PROBS[rows], labels=SCORES.labels[rows]))
    return holdout.apply_saved(FittedRule.from_json(text), keep_top=False)


@pytest.mark.parametrize("scaling", [None, "temperature"])
@pytest.mark.parametrize("n_rows", [400, 150])
def test_a_saved_rule_is_measured_on_just_the_rows_that_are_new_to_it(scaling, n_rows):
    rows = np.argsort(PROBS[:, 0])[:n_rows]
    outcome = applied(saved(scaling), rows)
    assert outcome.evaluation.basis == "held_out"
    assert sorted(rows[outcome.measured_rows]) == sorted(rows[~FIRST_HALF[rows]])


def test_a_rule_that_does_not_list_its_rows_admits_to_having_seen_some():
    document = json.loads(saved())
    del document["learnt"]["rows"]
    assert applied(json.dumps(document), np.argsort(PROBS[:, 0])).evaluation.basis == "in_sample"
    assert applied(json.dumps(document), np.arange(400)).evaluation.basis == "held_out"


@pytest.mark.parametrize("keep_top", [True, False])
@pytest.mark.parametrize("scaling", [None, "temperature"])
def test_the_measured_sets_give_the_outcomes_figures(scaling, keep_top):
    holdout = Holdout(SCORES, scaling)
    outcome = holdout.apply(APS(0.4), keep_top=keep_top)
    sets = outcome.fitted.predict(holdout.test)
    sets = sets.keep_top() if keep_top else sets
    assert evaluate(sets, sets.scores) == outcome.evaluation
    assert (outcome.measured_sets.to_mask() == sets.to_mask()).all()
