import pytest
import streamlit as st
from media import picture
from reading import AWKWARD, button, cards, headline, press, report_presses

from shortlist.data.reviews import Review
from shortlist.ui.navigation import AUDIT, GAIN

TABS = ["ambiguity", "classes", "merges", "labels", "copies", "people", "models"]


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_tab_copes_with_awkward_data(visit, workspace, kind):
    pictures = {0: picture(), len(AWKWARD[kind]) - 1: picture()}
    dataset = workspace.add_dataset(kind, AWKWARD[kind], "", pictures=pictures)
    other = workspace.add_dataset("other", AWKWARD[kind], "")
    app = visit(AUDIT, dataset=dataset, votes=other, against=other, ordered="yes", own=99)
    for tab in TABS:
        app.button_group(key="set_tab").set_value(tab).run()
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


def test_presses_that_arrive_together_or_twice_each_count_once(visit, workspace):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    first = [[1, "keep", 5], [2, "drop", 6], [3, "keep", 10**9], [4, "confirm", 7]]
    report_presses(app, first)
    workspace.review_of("example-4").decide(5, None)
    report_presses(app, [*first, [5, "keep", 8]])
    decisions = workspace.review_of("example-4").decisions()
    assert {row: own.action for row, own in decisions.items()} == {6: "drop", 8: "keep"}


def test_a_press_whose_run_is_stopped_is_taken_with_the_next(visit, workspace, monkeypatch):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    with monkeypatch.context() as patch:
        patch.setattr(Review, "decide", lambda *_: st.stop())
        report_presses(app, [[1, "drop", 5]])
    assert workspace.review_of("example-4").decisions() == {}
    report_presses(app.run(), [[1, "drop", 5], [2, "keep", 6]])
    decisions = workspace.review_of("example-4").decisions()
    assert {row: own.action for row, own in decisions.items()} == {5: "drop", 6: "keep"}


def test_a_double_press_opens_one_dialog(visit):
    app = visit(AUDIT, dataset="example-4", tab="labels")
    report_presses(app, [[1, "relabel", 5], [2, "relabel", 6]])
    assert not app.exception
    assert [text.value[:2] for text in app.text] == ["6,"]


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
