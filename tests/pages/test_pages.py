import gc
from types import FunctionType

import numpy as np
import pytest
from media import picture, write_files
from reading import (
    AWKWARD,
    button,
    cards,
    control,
    figures,
    headline,
    press,
    remarks,
    sliders,
    table,
)

from shortlist.core import RULES, Scores, Sets
from shortlist.core.studies.holdout import Outcome
from shortlist.ui.navigation import (
    COMPARE,
    DATA,
    EXPLORE,
    GAIN,
    HOME,
    IDENTIFY,
    LEARN,
    PAGES,
    REJECT,
)
from shortlist.workflows.studies.browse import JudgedSamples


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in (IDENTIFY, LEARN)], ids=lambda page: page.title
)
def test_every_page_copes_with_awkward_data_and_sliders_at_both_ends(visit, workspace, page, kind):
    dataset = workspace.add_dataset(kind, AWKWARD[kind], "Made up.")
    low = {"k": 1, "mean_size": 0.01, "error": 0, "mean_error": 0, "cost": 0}
    high = {"k": 999, "mean_size": 999, "error": 0.99, "mean_error": 0.99, "rate": 1, "by": "rate"}
    for settings in (low | {"keep_top": "no"}, high | {"tab": "sample", "sample": 99}):
        app = visit(page, dataset=dataset, **settings)
        assert not app.error
        assert app.title[0].value == (page.title if page is not HOME else "Shortlist")
        assert "nan" not in headline(app) + "".join(value for value, _ in figures(app).values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.title)
def test_a_page_with_functions_keeps_no_sets_among_its_globals(visit, page):
    """They would be in a cycle, and pile up between the server's rare full collections."""
    gc.collect()
    gc.disable()
    try:
        visit(page, dataset="example-4")
        scopes = [
            thing.__globals__
            for thing in gc.get_objects()
            if type(thing) is FunctionType
            and thing.__code__.co_filename.endswith(f"pages/{page.script}")
        ]
    finally:
        gc.enable()
    assert scopes or page is not EXPLORE
    held = [
        name
        for scope in scopes
        for name in scope
        if isinstance(scope[name], Sets | Outcome | JudgedSamples)
    ]
    assert held == []


@pytest.mark.parametrize("name", RULES)
def test_explore_shows_each_rule_with_its_own_sliders(visit, name):
    app = visit(EXPLORE, dataset="example-4", rule=name)
    assert control(app, "rule").value == name
    wanted = [p for p in (*RULES[name].parameter_names(), "cost") if p != "utility"]
    assert sorted(sliders(app)) == sorted(wanted)
    assert len(cards(app)) == 12


def test_four_rules_show_at_first(visit):
    app = visit(EXPLORE, dataset="example-2")
    assert len(control(app, "rule").options) == 4
    assert len(control(app, "more_rules").set_value(True).run().radio[0].options) == len(RULES)


def test_a_rule_that_needs_labels_says_so(visit, workspace):
    dataset = workspace.add_dataset("bare", AWKWARD["no labels"], "")
    app = visit(EXPLORE, dataset=dataset, rule="average-error")
    assert control(app, "rule").value == "pointwise-error"
    assert any("“Average error” need labels" in caption.value for caption in app.caption)
    assert "the model expects" in headline(app)


def test_the_gallery_shows_only_what_is_asked_for(visit):
    app = visit(EXPLORE, dataset="example-2", rule="top-k", show="missed")
    assert all("Label: F,  missed" in card for card in cards(app))
    assert any(caption.value.startswith("200 of 1,800") for caption in app.caption)
    control(app, "class").set_value("0").run()
    assert "No sample matches" in app.info[0].value


def test_one_sample_under_every_rule(visit):
    app = visit(EXPLORE, dataset="example-2")
    press(app, "Under every rule", 3)
    assert "Row 3" in cards(app)[0]
    assert len(table(app)) == len(RULES)


def test_a_thesis_example_is_one_click_away(visit):
    app = button(visit(GAIN, dataset="example-1", k=4), "Example 3").click().run()
    assert "missed 10.1% of the time; a fixed top-2 list misses 11.1%" in headline(app)
    assert app.sidebar.selectbox[0].value == "example-3"


def test_rejecting_at_a_rate_says_when_ties_keep_it_lower(visit):
    app = visit(REJECT, dataset="example-2", by="rate", rate=0.5)
    assert figures(app)["Rejected"][0] == "33.33%"
    assert any("equally certain" in text for text in remarks(app))


@pytest.mark.parametrize(
    "page", [HOME, EXPLORE, GAIN, COMPARE, REJECT, DATA], ids=lambda page: page.title
)
def test_a_link_to_missing_data_says_so_and_shows_no_other(visit, page):
    app = visit(page, dataset="ferns-0123456789")
    assert "not on this computer" in app.error[0].value
    assert not headline(app)
    assert headline(control(app, "dataset").set_value("example-2").run())


def test_a_bad_value_in_a_link_is_named(visit):
    app = visit(EXPLORE, dataset="example-2", mean_size="many", rule="best", page="-3", longest="x")
    assert "many" in app.toast[0].value
    assert "no rule called “best”" in app.warning[0].value
    assert len(cards(app)) == 12


class TestIdentify:
    @pytest.fixture
    def identify(self, visit, settle, tiny_model):
        def with_photos(count):
            app = visit(IDENTIFY, subject="other")
            app.text_input(key="other_model").set_value(tiny_model).run()
            files = [(f"{seed}.jpg", picture(seed), "image/jpeg") for seed in range(count)]
            return settle(app.file_uploader[0].set_value(files).run())

        return with_photos

    def test_it_first_asks_what_is_in_the_photos(self, visit):
        app = button(visit(IDENTIFY), "Try a sample flower").click().run()
        assert "First say what is in the photos" in app.info[0].value
        assert not cards(app)

    def test_sliders_do_not_run_the_model_again(self, identify, monkeypatch):
        app = identify(1)
        monkeypatch.setattr("shortlist.ui.state.job_status.start", pytest.fail)
        assert "3 names" in cards(control(app, "k").set_value(3).run())[0]
        assert "1 name;" in cards(control(app, "error").set_value(0.5).run())[0]
        assert any("own estimate, not a guarantee" in caption.value for caption in app.caption)
        assert "Ambiguous" in cards(control(app, "cost").set_value(0).run())[0]

    def test_photos_add_up_and_can_be_cleared(self, identify, settle):
        app = settle(button(identify(2), "Try a sample flower").click().run())
        assert len(cards(app)) == 3
        assert "flower.jpg" in cards(app)[0]
        assert not cards(button(app, "Clear photos").click().run())

    @pytest.mark.parametrize(("count", "rule"), [(29, "top-k"), (30, "average-k")])
    def test_average_k_is_offered_from_thirty_photos(self, identify, count, rule):
        assert control(identify(count), "rule").value == rule

    def test_a_calibrated_model_offers_more_rules_on_one_photo(
        self, visit, settle, identify, tiny_model, tmp_path
    ):
        files = {f"{('Ash', 'Yew')[seed % 2]}/{seed}.jpg": picture(seed) for seed in range(30)}
        app = visit(DATA, dataset="example-1", subject="other")
        app.text_input(key="other_model").set_value(tiny_model)
        app.text_input(key="score_folder").set_value(
            str(write_files(tmp_path / "trip", files))
        ).run()
        settle(button(app, "Score the photos").click().run())
        assert "trip has 30 samples of 4 classes; 30 have a label and 30 a picture" in headline(app)
        button(app, "Calibrate").click().run()
        app = identify(1)
        assert len(control(app, "rule").options) == 4
        assert any("30 test photos" in text for text in app.markdown.values)
        unscaled = cards(control(app, "rule").set_value("lac").run())
        assert any("Guaranteed on average" in caption.value for caption in app.caption)
        assert cards(control(app, "scaling").set_value("temperature").run()) != unscaled
        assert "19 labelled samples are needed" in " ".join(remarks(app))


def test_the_figures_on_the_pages_are_those_that_plain_numpy_gives(visit, workspace, workload):
    probs, labels = workload(2000, 30)
    dataset = workspace.add_dataset("made up", Scores(probs, labels=labels), "")
    right, best = probs[np.arange(2000), labels], probs.max(axis=1)
    wanted = {
        "Top-2 misses": ((probs > right[:, None]).sum(axis=1) >= 2).mean(),
        "Average-2 misses": (right < np.sort(probs, axis=None)[-4000]).mean(),
        "Rejected": (best < 0.8).mean(),
        "Answered and wrong": ((best >= 0.8) & (right < best)).mean(),
    }
    both = figures(visit(GAIN, dataset=dataset)) | figures(visit(REJECT, dataset=dataset))
    shown = {label: value for label, (value, _) in both.items()}
    assert {label: shown[label] for label in wanted} == {k: f"{v:.2%}" for k, v in wanted.items()}
    still_wrong = np.r_[0, (right < best)[np.argsort(-best)].cumsum()] / 2000
    assert shown["Area under the curve"] == f"{np.trapezoid(still_wrong) / 2000:#.3g}"
