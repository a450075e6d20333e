import re

import numpy as np
import pytest
from media import plant
from problems import look_alikes
from reading import button, control, headline, remarks, table

from shortlist.core import LAC, Scores, adapt
from shortlist.ui.navigation import COMPARE, EXPLORE, IDENTIFY, REJECT

USUAL, SITE = [6, 6, 6, 1, 1], [1, 1, 1, 3, 14]


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


@pytest.fixture
def known(workspace):
    return workspace.add_dataset("known", look_alikes(0, 2000, USUAL), "")


@pytest.fixture
def site(workspace):
    return workspace.add_dataset("site", look_alikes(1, 300, SITE, USUAL), "")


@pytest.mark.parametrize("tab", ["rules", "which", "promises"])
def test_when_rare_classes_suffer_a_better_rule_is_one_click_away(visit, workspace, tab):
    scores = look_alikes(0, 3000, [8, 8, 8, 2, 8, 1])
    query = {"dataset": workspace.add_dataset("tail", scores, ""), "mean_error": 0.1, "tab": tab}
    app = visit(COMPARE, rule="lac", limit="misses", **query)
    assert "The rare classes suffer" in said([*app.warning, *app.markdown])
    assert any("rare" in header.lower() for header in table(app).columns)
    button(app, "Use ").click().run()
    assert app.query_params["rule"] in ("prevalence", "classwise")
    assert not app.warning


def test_even_classes_get_no_such_advice(visit):
    app = visit(COMPARE, tab="which", limit="misses")
    assert not app.warning
    assert "no class is really rare" in said(app.caption)


def test_a_shifted_batch_is_warned_of_adapted_to_and_counted(visit, known, site):
    app = visit(COMPARE, dataset=known, tab="batch", batch=site, rule="aps", mean_error=0.1)
    assert "Over-represented: e" in said(app.warning)
    control(app, "adapt").set_value(True).run()
    assert (app.query_params["rule"], said(app.warning)) == ("lac", "")
    assert float(headline(app).split("right one ")[1].split("%")[0]) < 13
    named, corrected, labels = (int(cell.split()[0]) for cell in table(app).iloc[0, 1:])
    assert abs(corrected - labels) < abs(named - labels)
    assert not visit(COMPARE, dataset=known, tab="batch", batch="half").warning


def test_a_batch_of_other_classes_is_refused_and_the_picker_stays(visit, site):
    app = visit(COMPARE, tab="batch", batch=site)
    assert "not scored by the same model" in said(app.info)
    assert headline(control(app, "batch").set_value("hardest").run())


def test_a_saved_rule_warns_on_another_mix_only(visit, workspace, known, site):
    rule = workspace.add_rule("mine", LAC(0.1).fit(look_alikes(2, 1000, USUAL)), "")
    assert "Over-represented: e" in said(visit(EXPLORE, dataset=site, saved_rule=rule).warning)
    assert not visit(EXPLORE, dataset=known, saved_rule=rule).warning


def test_the_promise_on_answers_is_a_third_choice(visit, workspace, known):
    app = control(visit(REJECT, dataset=known), "by").set_value("selective_error").run()
    assert "at most 2% are wrong, with 90% confidence" in " ".join(remarks(app))
    assert "takes at least 4,605" in " ".join(
        remarks(visit(REJECT, dataset=known, by="selective_error", selective_error=0.0005))
    )
    bare = workspace.add_dataset("bare", Scores(np.eye(3)), "")
    assert "needs labels" in said(visit(REJECT, dataset=bare, by="selective_error").caption)


def test_identify_warns_adapts_and_counts(visit, settle, workspace, flora_model):
    workspace.add_model(flora_model)
    files = [(f"{n}.jpg", plant("Acer rubrum", 100 + n), "image/jpeg") for n in range(45)]
    app = visit(IDENTIFY, subject="own", rule="lac")
    settle(app.file_uploader[0].set_value(files).run())
    assert "Over-represented: Acer rubrum (100% here, 33% there)" in said(app.warning)
    assert "No guarantee: this batch" in " ".join(remarks(app))
    control(app, "adapt").set_value(True).run()
    assert not app.warning
    assert "adapted to this batch" in " ".join(remarks(app))
    app.session_state["counts"] = True
    assert table(app.run())["Name"].tolist() == ["Acer rubrum"]


def misses(app):
    return float(re.search(r"(?:right one|missed) ([\d.]+)%", headline(app))[1])


@pytest.mark.parametrize("scaling", [None, "temperature"])
@pytest.mark.parametrize("page", [(EXPLORE, "gallery"), (COMPARE, "promises"), (COMPARE, "batch")])
def test_one_press_adapts_a_saved_rule_at_its_own_level(
    visit, workspace, known, site, page, scaling
):
    half = workspace.open_dataset(known).scores.split()[0]
    rule = workspace.add_rule("mine", LAC(0.12).fit(half, scaling=scaling), "")
    app = visit(page[0], dataset=site, saved_rule=rule, tab=page[1], keep_top="no")
    assert "Over-represented: e" in said(app.warning)
    assert misses(app) > 25
    button(app, "Adapt to this batch").click().run()
    assert "another mix" not in said(app.warning)
    assert "Adapted to this batch" in said(app.info)
    if scaling is None:
        expected = adapt(LAC(0.12), half, workspace.open_dataset(site).scores).sets.missed.mean()
        assert misses(app) == pytest.approx(100 * expected, abs=0.051)
    assert 7 < misses(app) < 17
    assert misses(visit(EXPLORE, **app.query_params | {"tab": "gallery"})) == misses(app)
    assert misses(control(app, "adapt_saved").set_value(False).run()) > 25


def test_a_saved_rule_is_never_refitted_on_the_batch(visit, workspace, site):
    rule = workspace.add_rule("mine", LAC(0.1).fit(look_alikes(2, 1000, USUAL)), "")
    view = {"dataset": site, "saved_rule": rule, "adapt_saved": "yes"}
    app = visit(COMPARE, tab="batch", **view)
    assert misses(app) == misses(visit(EXPLORE, **view))
    assert "Over-represented: e" in said(app.warning)
    assert "that the saved rule was fitted on" in said(app.caption)


def test_adapting_keeps_the_level_and_no_means_no(visit, known, site):
    view = {"dataset": known, "tab": "batch", "batch": site}
    assert visit(COMPARE, rule="lac", adapt="no", **view).warning
    app = visit(COMPARE, rule="pointwise-error", error=0.03, **view)
    assert "aim is 3%" in headline(button(app, "Adapt to this batch").click().run())
