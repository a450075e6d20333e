"""Every page reports the rule and the settings that are really in use."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from problems import problem, smooth
from reading import button, cards, control, figures, headline, remarks, table
from streamlit.util import calc_hash

from shortlist.core import LAC, RULES, Scores, Taxonomy, make_rule
from shortlist.core.studies.holdout import Holdout
from shortlist.data.set_files import sets_csv
from shortlist.ui.navigation import AUDIT, COMPARE, DATA, EXPLORE, REJECT, TAXONOMY

CLASSES = ["Acer rubrum", "Acer negundo", "Ulmus minor", "Ulmus glabra", "Fagus sylvatica"]
PROBS, LABELLED = problem(smooth, 0, 600, 5)
SCORES = Scores(PROBS, classes=CLASSES, labels=LABELLED.labels)


@pytest.fixture
def stored(workspace):
    return workspace.add_dataset("trees", SCORES, "")


def turn_to(app, page):
    """As the menu does, in the same visit."""
    app._page_hash = calc_hash(page.url)
    app.query_params.clear()
    return app.run()


def missed(text):
    return re.search(r"(?:right one|missed) ([\d.]+%)", text.replace("\\", ""))[1]


def toasts(app):
    return [toast.value.replace("\\", "") for toast in app.toast]


def test_three_places_give_one_figure_with_and_without_the_best_name(visit, stored):
    figures = []
    for keep_top in ("yes", "no"):
        view = {"dataset": stored, "rule": "lac", "mean_error": 0.7, "keep_top": keep_top}
        which = visit(COMPARE, tab="which", limit="misses", **view)
        (advice,) = (text.value for text in which.markdown if "On this dataset" in text.value)
        pages = visit(EXPLORE, **view), visit(COMPARE, tab="promises", **view)
        (figure,) = {missed(advice), *(missed(headline(page)) for page in pages)}
        figures.append(figure)
    assert figures[0] != figures[1]


def test_a_saved_rule_stays_in_force_on_compare_until_it_is_replaced(visit, workspace, stored):
    rule = workspace.add_rule("strict", LAC(0.02).fit(SCORES.take(range(100))), "")
    app = visit(EXPLORE, dataset=stored, rule="average-k", saved_rule=rule)
    on_explore = missed(headline(app))
    control(turn_to(app, COMPARE), "tab").set_value("promises").run()
    assert missed(headline(app)) == on_explore
    assert "allowed to miss 2%" in headline(app)
    control(app, "tab").set_value("which").run()
    assert not app.success
    assert "your rule now" in button(app, "Use it in place").click().run().success[0].value
    assert not turn_to(app, EXPLORE).info
    assert control(app, "rule").value == "average-k"


@pytest.mark.parametrize("name", RULES)
def test_compare_takes_a_saved_rule_of_any_kind(visit, workspace, stored, name):
    values = {key: RULES[name].parameter(key).start for key in RULES[name].parameter_names()}
    fitted = make_rule(name, taxonomy=Taxonomy.from_names(CLASSES), **values).fit(SCORES)
    app = visit(COMPARE, dataset=stored, saved_rule=workspace.add_rule(name, fitted, ""))
    for tab in ("promises", "calibration"):
        assert not control(app, "tab").set_value(tab).run().exception
        assert not app.error


def test_each_page_and_tab_has_its_own_filters(visit, stored):
    app = visit(AUDIT, dataset=stored, tab="labels", page=2, **{"class": 3})
    assert control(app, "tab_group").set_value("Classes").run().query_params.get("page") is None
    assert control(turn_to(app, EXPLORE), "class").value == ""
    assert len(cards(app)) == 12


def test_no_more_names_are_reported_than_there_are_classes(visit, stored):
    app = visit(EXPLORE, dataset=stored, rule="top-k", k=20, mean_size=20, tab="sample")
    assert not [rule for rule in table(app)["Rule"] if re.search(r"K 20\b", rule)]
    assert "asked for 5 names" in headline(
        visit(COMPARE, dataset=stored, rule="top-k", k=20, tab="promises")
    )


def test_measures_of_doubt_that_tie_are_not_ranked(visit, workspace):
    first = np.random.default_rng(0).random(200)
    scores = Scores(np.c_[first, 1 - first], labels=np.arange(200) % 2)
    app = visit(REJECT, dataset=workspace.add_dataset("two", scores, ""), tab="criteria")
    assert "they all tie" in headline(app)
    assert set(table(app)["Rank"]) == {"1"}


def test_saving_a_rule_and_rolling_up_are_confirmed(visit, stored):
    app = visit(EXPLORE, dataset=stored, rule="top-k")
    app.session_state["rule_files"] = True
    button(app.run(), "Save this rule").click()
    app.session_state["rule_files"] = True
    assert toasts(app.run()) == ["Saved as “Top-K (K 2) on trees”."]
    app = button(visit(TAXONOMY, dataset=stored), "Roll the dataset up").click().run()
    assert toasts(app) == ["Made “trees by genus”, which every page now shows."]


def test_a_refused_name_or_a_damaged_item_leaves_the_rest_of_stored(visit, workspace, stored):
    checklist = workspace.add_checklist("valley", CLASSES)
    workspace.add_taxonomy("genera", Taxonomy.from_names(CLASSES))
    (workspace.folder("checklist", checklist) / "checklist.json").write_text("{")
    app = visit(DATA, dataset="example-1", tab="stored")
    app.text_input(key=f"name dataset {stored}").set_value(" ")
    app.button(key=f"rename dataset {stored}").click().run()
    assert toasts(app) == ["“trees” was not renamed. Give a name of 1 to 200 characters."]
    assert {"trees", checklist, "genera"} <= {text.value for text in app.text}
    assert "is damaged" in app.warning[0].value
    app.button(key=f"delete checklist {checklist}").click().run()
    assert workspace.items("checklist") == {}


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def rejected(app):
    return float(figures(app)["Rejected"][0].rstrip("%"))


def test_a_taxonomic_rule_stays_in_force_on_compare_and_taxonomy(visit, stored):
    app = visit(EXPLORE, dataset=stored, rule="hierarchical-conformal", mean_error=0.2, nodes=2)
    on_explore, title = missed(headline(app)), RULES["hierarchical-conformal"].title
    turn_to(app, COMPARE)
    for tab in "rules", "which", "batch", "calibration", "promises":
        assert not control(app, "tab").set_value(tab).run().exception
        assert f"Your rule: {title}" in " ".join(remarks(app))
        assert not [*app.error, *app.success]
    assert headline(app).startswith(title)
    assert missed(headline(app)) == on_explore
    assert f"miss {on_explore}" in headline(turn_to(app, TAXONOMY))


@pytest.mark.parametrize("fitted_on", ["none is saved", "its half", "its rows", "other rows"])
@pytest.mark.parametrize("scaling", [None, "temperature"])
def test_explore_and_reject_take_the_same_probabilities(visit, workspace, fitted_on, scaling):
    sharp = Scores(logits=3 * np.log(PROBS), classes=CLASSES, labels=LABELLED.labels)
    here = sharp.take(range(400))
    view = {"dataset": workspace.add_dataset("sharp", here, ""), "cost": 0.3}
    if fitted_on == "none is saved":
        view["scaling"] = scaling or ""
    else:
        rows = {"its rows": here.take(range(150)), "other rows": sharp.take(range(400, 600))}
        fitted = LAC(0.1).fit(rows.get(fitted_on, here.split()[0]), scaling=scaling)
        view |= {"saved_rule": workspace.add_rule("mine", fitted, ""), "scaling": "vector"}
    pages = visit(EXPLORE, **view), visit(REJECT, **view)
    assert rejected(pages[0]) == pytest.approx(rejected(pages[1]), abs=0.051)
    assert (rejected(pages[1]) > 50) == bool(scaling)
    for app in pages:
        assert ("temperature scaling" in " ".join(remarks(app))) == bool(scaling)
    assert not visit(REJECT, by="selective_error", **view).error


@pytest.mark.parametrize("tab", ["rules", "promises"])
def test_no_setting_that_is_out_of_view_changes_compare(visit, stored, tab):
    view = {"dataset": stored, "rule": "lac", "tab": tab}
    hidden = {"k": 2, "penalty": 0.3, "utility": "u80", "beta": 3, "error": 0.3}
    assert table(visit(COMPARE, **view, **hidden)).equals(table(visit(COMPARE, **view)))


@pytest.mark.parametrize(
    ("rule", "scaling", "parts"),
    [
        (LAC(0.2), None, {"calibration", "test"}),
        (make_rule("top-k", k=2), None, {"test"}),
        (make_rule("top-k", k=2), "temperature", {"calibration", "test"}),
    ],
)
def test_a_headline_can_be_recomputed_from_the_download(rule, scaling, parts):
    outcome = Holdout(SCORES, scaling).apply(rule, keep_top=True)
    rows = pd.read_csv(io.StringIO(sets_csv(outcome.sets, parts=outcome.parts)))
    assert set(rows["part"]) == parts
    rows = rows[rows["part"] != "calibration"]
    assert 1 - rows["covered"].mean() == pytest.approx(outcome.evaluation.error)
    assert rows["size"].mean() == pytest.approx(outcome.evaluation.mean_size)
