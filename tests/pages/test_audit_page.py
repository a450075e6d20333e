import re

import numpy as np
import pytest
import streamlit as st
from media import picture
from reading import (
    AWKWARD,
    button,
    cards,
    control,
    give_name,
    headline,
    press,
    report_presses,
    table,
    tokens,
)

from shortlist.core import Scores, SpotCheck
from shortlist.data.store.reviews import Decision, Review
from shortlist.ui.navigation import AUDIT, GAIN
from shortlist.workflows.catalogue.datasets import open_dataset

TABS = [
    ("Overview", "ambiguity"),
    ("Overview", "map"),
    ("Classes", "classes"),
    ("Classes", "merges"),
    ("Labels", "labels"),
    ("Labels", "check"),
    ("Labels", "people"),
    ("Labels", "models"),
    ("Pictures", "copies"),
    ("Pictures", "odd"),
    ("Take away", "corrected"),
]


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_tab_copes_with_awkward_data(visit, workspace, kind):
    pictures = {0: picture(), len(AWKWARD[kind]) - 1: picture()}
    dataset = workspace.add_dataset(kind, AWKWARD[kind], "", pictures=pictures)
    other = workspace.add_dataset("other", AWKWARD[kind], "")
    app = visit(AUDIT, dataset=dataset, votes=other, against=other, ordered="yes", own=99)
    for group, tab in TABS:
        if control(app, "tab_group").value != group:
            control(app, "tab_group").set_value(group).run()
        else:
            control(app, "tab").set_value(tab).run()
        assert np.atleast_1d(app.query_params.get("tab", "ambiguity")).tolist() == [tab]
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
    return {made.row: made.action for made in workspace.review_of("example-4").decisions()}


def rows_shown(app):
    return [int(re.search(r"Row (\d+)", card)[1]) for card in cards(app)]


def test_presses_that_arrive_together_or_twice_each_count_once(visit, workspace):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    rows, keep, drop = rows_shown(app), tokens(app, "Keep"), tokens(app, "Drop")
    first = [[1, keep[5]], [2, drop[6]], [3, "unknown"]]
    report_presses(app, first)
    review = workspace.review_of("example-4")
    review.undo(review.decisions()[0])
    report_presses(app, [*first, [5, keep[8]]])
    assert decided(workspace) == {rows[6]: "drop", rows[8]: "keep"}


def test_a_press_whose_run_is_stopped_is_taken_with_the_next(visit, workspace, monkeypatch):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    rows, keep, drop = rows_shown(app), tokens(app, "Keep"), tokens(app, "Drop")
    with monkeypatch.context() as patch:
        patch.setattr(Review, "decide", lambda *_, **__: st.stop())
        report_presses(app, [[1, drop[5]]])
    assert decided(workspace) == {}
    report_presses(app.run(), [[1, drop[5]], [2, keep[6]]])
    assert decided(workspace) == {rows[5]: "drop", rows[6]: "keep"}


def test_a_late_press_acts_on_the_dataset_that_it_was_shown_for(visit, workspace):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    row, drop = rows_shown(app)[0], tokens(app, "Drop")[0]
    report_presses(control(app, "dataset").set_value("example-3").run(), [[1, drop]])
    assert decided(workspace) == {row: "drop"}
    assert workspace.review_of("example-3").decisions() == []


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

    def save(**entered):
        give_name(app, "Relabel", **entered)
        return [made.label for made in workspace.review_of("digits").decisions()]

    assert save(typed="eleven") == []
    assert "was not saved" in app.toast[0].value
    assert save(typed="eleven", chosen="eleven") == ["eleven"]
    assert save(typed="ele") == ["eleven", "eleven"]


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
    for row, wrong in reviews.items():
        made = Decision(row, "drop" if wrong else "keep", place="spot check")
        workspace.review_of("example-4").decide(made)
    found = check.learn(reviews)

    def dealt(**settings):
        app = visit(AUDIT, dataset="example-4", tab="check", **settings)
        assert headline(app).startswith(f"About {found.wrong_rate:.1%} of the labels")
        return int(
            re.search(r">Row (\d+)<", "".join(part.proto.body for part in app.get("html")))[1]
        )

    assert dealt() == found.queue[~found.reviewed][0]
    assert dealt(at_random="yes") == check.order[100]


def status(app):
    bodies = "".join(part.proto.body for part in app.get("html"))
    return re.search(r'class="sl-status"[^>]*>([^<]*)', bodies)[1]


def test_the_counter_moves_on_after_earlier_decisions_and_skips(visit, workspace):
    order = SpotCheck(open_dataset(workspace, "example-4").scores).order.tolist()
    for row in order[0], order[500]:
        workspace.review_of("example-4").decide(Decision(row, "keep", place="labels"))
    app = visit(AUDIT, dataset="example-4", tab="check")
    seen = [status(app)] + [status(press(app, key)) for key in ("Keep", "Skip", "Drop", "Undo")]
    assert seen == [
        "Spot check 2 of 100",
        "Spot check 3 of 100",
        "Spot check 3 of 100, with 1 skipped",
        "Spot check 4 of 100, with 1 skipped",
        "Spot check 3 of 100, with 1 skipped",
    ]


def test_a_link_to_a_sample_does_not_count_as_drawn(visit, workspace):
    row = SpotCheck(open_dataset(workspace, "example-4").scores).order[60]
    app = visit(AUDIT, dataset="example-4", tab="check", photo=row)
    assert status(app) == "Not part of the spot check"
    press(app, "Drop")
    assert [made.place for made in workspace.review_of("example-4").decisions()] == ["labels"]


def test_a_stale_tab_says_so_and_overwrites_nothing(visit, workspace):
    first, stale = (visit(AUDIT, dataset="example-4", tab="labels") for _ in range(2))
    row = rows_shown(first)[0]
    press(first, "Drop")
    press(stale, "Keep")
    assert decided(workspace) == {row: "drop"}
    assert "another tab" in stale.toast[0].value


def test_copies_that_were_settled_are_no_longer_open(visit, workspace):
    scores = Scores(np.eye(3)[[0, 1, 2, 0]], labels=[0, 1, 2, 0])
    pictures = dict(enumerate(map(picture, (0, 0, 1, 2))))
    dataset = workspace.add_dataset("twins", scores, "", pictures=pictures)
    app = visit(AUDIT, dataset=dataset, tab="copies")
    assert "settled" not in headline(app)
    assert "settled" in headline(press(app, "Drop"))


def test_votes_and_the_second_model_wait_for_their_dataset(visit):
    app = visit(AUDIT, dataset="example-2", tab="people", votes="example-2", against="example-2")
    control(app, "tab").set_value("models").run()
    for dataset in "digits", "example-2":
        control(app, "dataset").set_value(dataset).run()
    assert "same best name" in headline(app)
    assert "People" in table(control(app, "tab").set_value("people").run()).columns
