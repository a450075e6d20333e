"""Breaking errors down by a user's column, finding shortfalls, and a cut for each value."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from crepes import ConformalClassifier

from shortlist.core import (
    LAC,
    RULES,
    FittedRule,
    InputError,
    Pooling,
    Scores,
    TopK,
    by_value,
    combine,
    evaluate,
    shortfalls,
)  # fmt: skip
from shortlist.data import read_scores
from shortlist.data.set_files import sets_csv
from shortlist.workflows.fitting.rule_choice import rule_with


def at_sites(seed, n=1200, sites="abc"):
    """At site a, the model knows less than it says."""
    rng = np.random.default_rng(seed)
    probs, site = rng.dirichlet([0.2] * 8, n), rng.choice([*sites], n)
    truth = np.where((site == "a")[:, None], 0.8 * probs + 0.025, probs)
    labels = (truth.cumsum(axis=1) < rng.random((n, 1))).sum(axis=1).clip(max=7)
    return Scores(probs, labels=labels, columns={"site": site})


def test_a_cut_for_each_value_gives_the_sets_of_crepes():
    calibration, test = at_sites(0), at_sites(1)
    # Where (n + 1)ε is whole, crepes keeps one name more than the guarantee needs.
    sets = LAC(0.093, cut_by="site").fit(calibration).predict(test)
    bins = [each.column("site").groups[0] for each in (calibration, test)]
    peer = ConformalClassifier().fit(1 - calibration.label_prob, bins=bins[0])
    theirs = peer.predict_set(1 - test.to_dense(), bins=bins[1], confidence=0.907, smoothing=False)
    assert (sets.to_mask() == theirs).all()


def test_every_site_then_keeps_the_promise_on_average():
    def errors(rule):
        halves = (at_sites(seed).split() for seed in range(60))
        found = (by_value(rule.fit(one).predict(other), "site") for one, other in halves)
        return np.mean([[group.error for group in groups] for groups in found], axis=0)

    assert errors(LAC(0.1))[0] > 0.15
    assert errors(LAC(0.1, cut_by="site")) == pytest.approx([0.098] * 3, abs=0.01)


@pytest.mark.parametrize("name", [n for n, it in RULES.items() if it.needs != "nothing"])
def test_any_rule_gives_each_value_the_sets_of_its_own_fit_also_when_saved(name):
    calibration, test = at_sites(0, 300), at_sites(1, 90)
    rule = rule_with(RULES[name], {}, 8)
    fitted = FittedRule.from_json(replace(rule, cut_by="Site").fit(calibration).to_json())
    if rule.taxonomic:
        assert len(fitted.predict(test)) == 90
        return
    at_b = [np.equal(each.columns["site"].tolist(), "b") for each in (calibration, test)]
    alone = rule.fit(calibration.take(at_b[0])).predict(test.take(at_b[1]))
    assert (fitted.predict(test).to_mask()[at_b[1]] == alone.to_mask()).all()


def test_a_new_or_tiny_value_gets_the_common_cut_and_is_named():
    calibration, test = at_sites(0, 300, "a" * 99 + "t"), at_sites(1, 50, "tn")
    sets = LAC(0.1, cut_by="site").fit(calibration).predict(test)
    assert (sets.sizes == LAC(0.1).fit(calibration).predict(test).sizes).all()
    assert "fewer than 9 samples to set a cut on: n, t." in sets.notes[0]
    with pytest.raises(InputError, match="no column “site”"):
        LAC(0.1, cut_by="site").fit(calibration).predict(test.to_dense())
    with pytest.raises(InputError, match="learns no cut"):
        TopK(2, cut_by="site")


def test_format_2_keeps_opening_and_keeps_its_bands():
    saved = Path(__file__).with_name("rule_format_2.json").read_text()
    scores = Scores([[0.6, 0.4]] * 2, columns={"height": [3.5, 90]})
    assert FittedRule.from_json(saved).predict(scores).sizes.tolist() == [0, 2]
    assert json.loads(LAC(0.1).fit(at_sites(0)).to_json())["format"] == 1


def test_a_planted_site_is_found_and_a_random_column_is_not(real_data):
    leaves, found, blamed = read_scores(real_data / "leaves_scores.npz"), 0, 0
    hard = LAC(0.05).fit(leaves).predict(leaves).missed
    for seed in range(200):
        rng = np.random.default_rng(seed)
        # A fifth of the leaves, with three times the misses of the others.
        planted = rng.random(len(leaves)) < np.where(hard, 3 / 7, 0.188)
        sites = np.where(planted, 0, rng.integers(1, 5, len(leaves)))
        calibration, test = leaves.with_columns({"site": sites}).split(seed=seed)
        fitted = LAC(0.05).fit(calibration)
        found += "0" in [each.value for each in shortfalls(fitted.predict(test), 0.05)]
        shuffled = test.with_columns({"site": rng.integers(0, 5, len(test))})
        blamed += bool(shortfalls(fitted.predict(shuffled), 0.05))
    assert found >= 190
    assert blamed <= 10


def test_many_random_columns_and_photos_of_one_plant_raise_no_more_alarms():
    alarms = 0
    for seed in range(60):
        plants, rng = at_sites(seed, 200, "b"), np.random.default_rng(seed)
        rows = np.repeat(np.arange(200), 4)
        columns = {str(at): rng.integers(0, 8, 200)[rows] for at in range(10)}
        photos = Scores(
            plants.to_dense()[rows], labels=plants.labels[rows], groups=rows, columns=columns
        )
        alarms += bool(shortfalls(TopK(1).fit().predict(photos)))
    assert alarms <= 5


def test_columns_follow_their_samples():
    table = pd.DataFrame({"ash": [1, 0, 0.5], "elm": [0, 1, 0.5], "site": ["x", None, "y"]})
    scores = Scores(table, groups=["1", "1", "2"], columns={"year": [2020.0, 999, 2020]})
    assert scores.take([2, 1]).column("site").groups[1] == ("y", "(not given)")
    assert scores.column("year").groups[1] == ("999", "2020")
    assert Pooling().apply(scores).columns["site"].tolist() == ["x", "y"]
    assert scores.anonymised("abc").columns == {}
    assert evaluate(TopK(1).fit().predict(scores)).n == 3


@pytest.mark.parametrize(
    ("name", "values", "groups"),
    [
        ("height", [*range(100), "NA"],
         ["under 25", "25 to under 50", "50 to under 75", "75 or more", "(not given)"]),
        ("rain", [0] * 90 + [n + 0.5 for n in range(20)], ["under 0.5", "0.5 or more"]),
        ("plot no", range(70), [*map(str, range(70))]),
        ("distance to site", range(100),
         ["under 25", "25 to under 50", "50 to under 75", "75 or more"]),
        ("damage", ["None", "Some", ""], ["None", "Some", "(not given)"]),
        ("continent", ["NA", "EU"], ["EU", "NA"]),
        ("height", ["1,786", "317", "2,415"], ["317", "1,786", "2,415"]),
        ("height", ["1,5", "3", "2,415"], ["1,5", "2,415", "3"]),
    ],
)  # fmt: skip
def test_a_column_is_grouped_as_its_owner_would(name, values, groups):
    scores = Scores(np.full((len(values), 2), 0.5), columns={name: [*map(str, values)]})
    assert [*scores.column(name).groups[1]] == groups


def test_columns_of_any_member_reach_the_ensemble_and_the_exported_lists():
    plain = Scores([[0.75, 0.25], [0.5, 0.5]], classes=["ash", "elm"], ids=["a", "b"])
    placed = plain.take([1, 0]).with_columns({"size": ["-3.5", "=big"]})
    lines = sets_csv(TopK(1).fit().predict(combine([plain, placed]))).splitlines()
    assert [line.split(",")[-1] for line in lines] == ["size (2)", "'=big", "-3.5"]


def test_a_notebook_shows_small_tables_in_which_text_stays_text():
    scores = Scores(np.full((500, 40), 0.025), ids=["<b>"] * 500)
    for shown in (scores._repr_html_(), TopK(1).fit().predict(scores)._repr_html_()):
        assert "500 samples" in shown
        assert "&lt;b&gt;" in shown
        assert shown.count("<td") < 80
