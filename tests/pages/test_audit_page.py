import re

import pytest
import streamlit as st
from media import picture
from reading import AWKWARD, button, cards, control, headline, press, report_presses, table, tokens

from shortlist.core import SpotCheck
from shortlist.data.store.reviews import Decision, Review
from shortlist.ui.navigation import AUDIT, GAIN
from shortlist.workflows.catalogue.datasets import open_dataset

TABS = [
    "ambiguity",
    "classes",
    "merges",
    "labels",
    "check",
    "copies",
    "odd",
    "map",
    "corrected",
    "people",
    "models",
]


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_tab_copes_with_awkward_data(visit, workspace, kind):
    pictures = {0: picture(), len(AWKWARD[kind]) - 1: picture()}
    dataset = workspace.add_dataset(kind, AWKWARD[kind], "", pictures=pictures)
    other = workspace.add_dataset("other", AWKWARD[kind], "")
    app = visit(AUDIT, dataset=dataset, votes=other, against=other, ordered="yes", own=99)
    for tab in TABS:
        control(app, "tab").set_value(tab).run()
        assert not app.exception
        assert not app.error
        assert "nan" not in headline(app)


def test_a_queue_with_no_suspect_still_shows_and_keeps_decisions(visit, workspace):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    assert "none can be told from ambiguity" in headline(app)
    assert len(cards(app)) == 12
    press(press(app, "Drop"), "Keep")
    again = visit(AUDIT, dataset="example-4", tab="labels", review="decided")
    assert [card.split()[-1] for card in cards(again)] == ["Dropped", "Kept"]
    assert len(cards(press(again, "Undo"))) == 1


def decided(workspace):
    return {row: made.action for row, made in workspace.review_of("example-4").decisions().items()}


def rows_shown(app):
    return [int(re.search(r"Row (\d+)", card)[1]) for card in cards(app)]


def test_presses_that_arrive_together_or_twice_each_count_once(visit, workspace):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    rows, keep, drop = rows_shown(app), tokens(app, "Keep"), tokens(app, "Drop")
    first = [[1, keep[5]], [2, drop[6]], [3, "unknown"]]
    report_presses(app, first)
    workspace.review_of("example-4").decide(rows[5], None)
    report_presses(app, [*first, [5, keep[8]]])
    assert decided(workspace) == {rows[6]: "drop", rows[8]: "keep"}


def test_a_press_whose_run_is_stopped_is_taken_with_the_next(visit, workspace, monkeypatch):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    rows, keep, drop = rows_shown(app), tokens(app, "Keep"), tokens(app, "Drop")
    with monkeypatch.context() as patch:
        patch.setattr(Review, "decide", lambda *_: st.stop())
        report_presses(app, [[1, drop[5]]])
    assert decided(workspace) == {}
    report_presses(app.run(), [[1, drop[5]], [2, keep[6]]])
    assert decided(workspace) == {rows[5]: "drop", rows[6]: "keep"}


def test_a_late_press_acts_on_the_dataset_that_it_was_shown_for(visit, workspace):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    row, drop = rows_shown(app)[0], tokens(app, "Drop")[0]
    report_presses(control(app, "dataset").set_value("example-3").run(), [[1, drop]])
    assert decided(workspace) == {row: "drop"}
    assert workspace.review_of("example-3").decisions() == {}


def test_a_double_press_opens_one_dialog(visit):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    rows, relabel = rows_shown(app), tokens(app, "Relabel")
    report_presses(app, [[1, relabel[5]], [2, relabel[6]]])
    assert not app.exception
    bodies = "".join(element.proto.body for element in app.get("html"))
    assert re.findall(r"<figcaption>Row (\d+)", bodies) == [str(rows[6])]


def test_trying_a_merge_changes_every_page_and_can_be_taken_back(visit):
    app = visit(AUDIT, dataset="example-2", tab="merges")
    assert headline(app).startswith("Merging B with C")
    merged = button(app, "Try these steps").click().run().sidebar.selectbox[0].value
    assert "top-1 list misses 22.2%" in headline(visit(GAIN, dataset=merged, k=1))
    assert button(app, "Go back").click().run().sidebar.selectbox[0].value == "example-2"


def test_the_samples_behind_a_cell(visit):
    app = visit(AUDIT, dataset="example-2", tab="classes", own=3, rival=5)
    assert "200 samples." in [caption.value for caption in app.caption]
    assert all("Label: D" in card for card in cards(app))


def test_votes_for_other_samples_are_refused_and_not_stored(visit, workspace):
    app = visit(AUDIT, dataset="example-2", tab="people")
    app.file_uploader(key="votes_file").set_value(("v.csv", b"A,B\n3,2\n1,4", "text/csv")).run()
    assert "does not match" in app.error[0].value
    assert workspace.items("dataset") == {}


def test_a_merge_keeps_the_votes_and_its_banner_outlasts_a_reload(visit):
    app = visit(AUDIT, dataset="example-2", tab="merges", votes="example-2", against="example-2")
    button(app, "Try these steps").click().run()
    reloaded = visit(AUDIT, **app.query_params | {"tab": "people"})
    assert not reloaded.error
    assert "People" in table(reloaded).columns
    assert "a copy of the original’s review decisions" in reloaded.info[0].value
    assert button(reloaded, "Go back").click().run().query_params["against"] == "example-2"


def test_the_name_box_stores_only_a_name_that_was_chosen(visit, workspace):
    app = visit(AUDIT, dataset="digits", tab="labels")

    def save(text):
        app.text_input[-1].set_value(text)
        button(app, "Save").click().run()
        return [made.label for made in workspace.review_of("digits").decisions().values()]

    press(app, "Relabel")
    assert save("") == save("eleven") == []
    app.radio[-1].set_value("eleven")
    assert save("eleven") == ["eleven"]
    press(app, "Relabel")
    assert save("ele") == ["eleven", "eleven"]


def test_cards_stay_in_place_until_the_queue_is_sorted_again(visit):
    def shown(app):
        return [re.search(r"digit \d+", card)[0] for card in cards(app)]

    app = visit(AUDIT, dataset="digits", tab="labels")
    before = shown(app)
    assert shown(press(press(app, "Keep"), "Keep")) == before
    button(app, "Sort again by what your decisions have taught").click().run()
    assert shown(app) != before


def test_after_the_spot_check_the_top_of_the_queue_is_dealt(visit, workspace):
    check = SpotCheck(open_dataset(workspace, "example-4").scores)
    reviews = {row: row in check.disputed for row in check.order[:100].tolist()}
    workspace.review_of("example-4").adopt(
        {row: Decision("drop" if wrong else "keep") for row, wrong in reviews.items()}
    )
    found = check.learn(reviews)

    def dealt(**settings):
        app = visit(AUDIT, dataset="example-4", tab="check", **settings)
        assert headline(app).startswith(f"About {found.wrong_rate:.1%} of the labels")
        return int(
            re.search(r">Row (\d+)<", "".join(part.proto.body for part in app.get("html")))[1]
        )

    assert dealt() == found.queue[~found.reviewed][0]
    assert dealt(at_random="yes") == check.order[100]
