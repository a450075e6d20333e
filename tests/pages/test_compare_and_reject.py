import numpy as np
import pytest
from problems import problem, smooth
from reading import AWKWARD, bodies, button, cards, control, headline, remarks, table

from shortlist.core import CRITERIA, RULES, Scores
from shortlist.data import read_scores
from shortlist.pages.compare import calibration
from shortlist.ui.navigation import COMPARE, DATA, EXPLORE, REJECT


@pytest.fixture
def overconfident(workspace):
    probs, scores = problem(smooth, 0, 1200, 5)
    return workspace.add_dataset("sure", Scores(logits=3 * np.log(probs), labels=scores.labels), "")


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(
    ("page", "settings"),
    [
        (COMPARE, {"match": "mean_error", "scaling": "vector"}),
        (COMPARE, {"tab": "which", "limit": "misses", "labels": "yes"}),
        (COMPARE, {"tab": "promises", "rule": "aps"}),
        (COMPARE, {"tab": "calibration", "scaling": "matrix"}),
        (REJECT, {"criterion": "entropy", "scaling": "temperature"}),
        (COMPARE, {"tab": "batch", "rule": "lac", "adapt": "yes"}),
        (REJECT, {"by": "selective_error"}),
        (REJECT, {"tab": "criteria"}),
        (REJECT, {"tab": "sources"}),
    ],
)
def test_every_tab_copes_with_awkward_data(visit, workspace, kind, page, settings):
    app = visit(page, dataset=workspace.add_dataset(kind, AWKWARD[kind], ""), **settings)
    assert not app.error
    assert headline(app) or app.main.info


def test_the_table_has_every_rule_at_the_matched_size(visit, overconfident):
    rules = {name: rule.title for name, rule in RULES.items() if not rule.taxonomic}
    rows = table(visit(COMPARE, dataset=overconfident, match_mean_size=3, rules=",".join(rules)))
    assert set(rows["Rule"]) == set(rules.values())
    assert rows["Names per list"].astype(float).between(2.7, 3).all()


@pytest.mark.parametrize("name", [name for name, rule in RULES.items() if not rule.taxonomic])
def test_every_rules_promise_is_checked(visit, name):
    app = visit(COMPARE, dataset="example-4", tab="promises", rule=name)
    assert headline(app).replace("\u2060", "").startswith(RULES[name].title)
    assert len(app.get("vega_lite_chart")) + "".join(bodies(app)).count("data-chart=") >= 5


def test_a_broken_promise_is_called_broken_and_scaling_mends_it(visit, overconfident):
    app = visit(COMPARE, dataset=overconfident, tab="promises", rule="pointwise-error")
    assert "more, by too much" in headline(app)
    control(app, "scaling").set_value("temperature").run()
    assert "it kept its promise" in headline(app)


def test_a_class_with_no_labelled_sample_shows_no_data(visit, workspace):
    scores = Scores([[0.6, 0.3, 0.1]] * 20, classes=["ash", "elm", "oak"], labels=[0, 1] * 10)
    dataset = workspace.add_dataset("x", scores, "")
    rows = visit(COMPARE, dataset=dataset, tab="promises", rule="top-k", k=1).dataframe[0].value
    misses = dict(zip(rows["Class"], rows["Misses"], strict=True))
    assert list(misses) == ["elm", "ash", "oak"]
    assert (misses["ash"][:3], misses["oak"]) == ("0% ", "no data")


def test_five_calibration_rows_give_every_class_and_say_that_nine_are_needed(visit, workspace):
    dataset = workspace.add_dataset("x", problem(smooth, 0, 10, 4)[1], "")
    app = visit(EXPLORE, dataset=dataset, rule="lac", mean_error=0.1)
    assert headline(app).startswith("Lists hold 4 names")
    assert "9 labelled samples are needed" in " ".join(remarks(app))


def test_the_calibration_tab_finds_the_temperature_and_offers_it(visit, overconfident):
    app = visit(COMPARE, dataset=overconfident, tab="calibration")
    before, after = table(app)["Log loss"].astype(float)
    assert after < 0.8 * before
    button(app, "Use temperature scaling").click().run()
    assert control(app, "scaling").value == "temperature"


def test_matrix_scaling_on_too_few_rows_is_refused_with_the_reason(visit, workspace):
    dataset = workspace.add_dataset("x", problem(smooth, 0, 100, 8)[1], "")
    app = visit(EXPLORE, dataset=dataset, scaling="matrix")
    assert "72 parameters" in app.warning[0].value
    assert cards(app) == cards(visit(EXPLORE, dataset=dataset))


@pytest.mark.parametrize("name", CRITERIA)
def test_every_criterion_rejects_at_a_cost(visit, workspace, name):
    members = np.log([problem(smooth, seed, 200, 3)[0] for seed in range(3)])
    scores = Scores(logits=members, labels=problem(smooth, 0, 200, 3)[1].labels)
    app = visit(REJECT, dataset=workspace.add_dataset("x", scores, ""), criterion=name, cost=0.4)
    assert control(app, "criterion").value == name
    measured_on = 200 if CRITERIA[name].is_chance_of_error else 100
    assert remarks(app)[0].startswith(f"Measured on {measured_on} labelled samples that")


def test_the_real_ensembles_criteria_are_ranked(visit, workspace, real_data, expected):
    dataset = workspace.add_dataset("cifar", read_scores(real_data / "cifar10/ensemble.npz"), "")
    rows = table(visit(REJECT, dataset=dataset, tab="criteria"))
    shown = dict(zip(rows["Measure of doubt"], rows["Area"], strict=True))
    for name, area in expected["cifar10/ensemble.npz"]["reject_auc"].items():
        assert shown[CRITERIA[name].title] == f"{area:#.3g}"
    assert (next(iter(shown)), list(shown)[-1]) == ("Confidence", "Disagreement")


def test_two_datasets_combine_into_an_ensemble_with_their_pictures(visit, settle, workspace):
    one = workspace.add_dataset("one", Scores([[1, 0]]), "")
    other = workspace.add_dataset("other", Scores([[0, 1]]), "", pictures={0: b"jpeg"})
    app = visit(DATA, dataset=one)
    app.multiselect[0].set_value([one, other]).run()
    settle(button(app, "Combine them").click().run())
    assert headline(app).endswith("1 a picture.")
    app = visit(REJECT, dataset=app.sidebar.selectbox[0].value, tab="sources")
    assert headline(app).startswith("About 100% of the doubt comes from the 2 models")
    assert "approximate" in app.main.caption[0].value


def test_the_effects_on_a_large_dataset_wait_to_be_asked_for(visit, monkeypatch):
    def drawn(app):
        return [chart.proto.datasets for chart in app.get("vega_lite_chart")][-2:]

    monkeypatch.setattr(calibration, "_MOST_ENTRIES_TO_FOLLOW", 100)
    app = visit(COMPARE, dataset="example-4", tab="calibration", rule="top-k", k=1)
    before = drawn(app)
    control(app, "k").set_value(3).run()
    assert drawn(app) == before
    assert "earlier settings" in app.info[-1].value
    assert drawn(button(app, "Update the charts").click().run()) != before
    assert not any("earlier settings" in notice.value for notice in app.info)
    control(app, "k").set_value(2).run()
    control(app, "dataset").set_value("example-2").run()
    assert not any("earlier settings" in notice.value for notice in app.info)
