"""The Surveys page, and how Identify leads to it."""

import re
import shutil
import time

import numpy as np
from field_day import determinations, give, sheets_in, start_survey, uploads
from media import FLORA, plant
from reading import bodies, cards, control, give_name, press, report_presses, tokens

from shortlist.ui import navigation

SURVEYS = navigation.SURVEYS
FIRST, _, THIRD = FLORA


def press_with(app, label, *ticked):
    form = [list(map(str, ticked)), [0, 0, 1, 1]]
    return report_presses(app, [[time.time_ns() // 1000, tokens(app, label)[0], *form]])


def number(record):
    return record.photos[0].number


def html(app):
    return "".join(bodies(app))


def submit(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_a_slip_in_the_form_is_explained_and_leaves_no_survey(visit, workspace, survey):
    workspace.add_model(survey.model)
    assert "Add some photos" in submit(visit(SURVEYS), "Start").error[0].value
    app = visit(SURVEYS, subject="own")
    assert "Add some photos" in submit(app, "Start").error[0].value
    app.text_input(key="new survey path").set_value("/no/such/folder")
    assert "There is no folder" in submit(app, "Start").error[0].value
    assert list(survey.store.surveys.settings()) == [survey.id]


def test_a_link_to_a_missing_survey_says_so_and_lists_the_others(visit, survey):
    app = visit(SURVEYS, survey="gone-123")
    assert "There is no survey" in app.warning[0].value
    assert "0 of 18 done" in app.button(key=f"open {survey.id}").label


def test_a_sheet_names_only_the_ticked_and_is_undone(visit, survey):
    ticked = sheets_in(survey)[0].records[:-1]
    app = press_with(visit(SURVEYS, survey=survey.id), "Confirm the ticked", *map(number, ticked))
    assert set(survey.reopened().facts.names) == {record.digests[0] for record in ticked}
    press(app, "Undo")
    assert survey.reopened().facts.names == {}


def numbers_shown(app):
    return [*map(int, re.findall('type="checkbox" value="(\\d+)"', html(app)))]


def test_the_sheet_in_view_stays_while_another_tab_teaches_and_later_moves_on(visit, survey):
    app, seen = visit(SURVEYS, survey=survey.id), []
    first, *others = shown = numbers_shown(app)
    give(
        survey,
        [r for r in survey.records if number(r) == first or number(r) < min(shown)],
        "Zea mays",
    )
    assert numbers_shown(app.run()) == others
    while (now := numbers_shown(app)) not in seen:
        seen.append(now)
        press(app, "Later")
    assert sorted(at for sheet in seen for at in sheet) == [*map(number, survey.reopened().open)]


def test_the_rest_are_confirmed_under_their_own_names_in_one_step(visit, store, flora_model):
    files = {f"{at}.jpg": plant(name, 500) for at, name in enumerate(FLORA)}
    survey = start_survey(store, uploads(files), flora_model)
    app = press_with(visit(SURVEYS, survey=survey.id), "Confirm the ticked", 1, 3)
    assert [record.name for record in survey.reopened().records] == [FIRST, "", THIRD]
    assert "2 photos under 2 names" in html(app)
    give_name(app, "Name the ticked", ticked=[2], typed="Geum urbanum", common="Wood avens")
    assert survey.reopened().records[1].common_name == "Wood avens"
    app = visit(SURVEYS, survey=survey.id, tab="all", named=FIRST)
    give_name(app, "Give a name", ticked=numbers_shown(app), typed="wood av")
    assert survey.reopened().records[0].name == "Geum urbanum"


def test_identify_does_not_offer_a_name_that_was_refused(visit, settle, survey, day):
    *ticked, odd = (sheet := sheets_in(survey)[0]).records
    give(survey, ticked, sheet.name, refused=[odd])
    survey.workspace.add_model(survey.model)
    photo = "a.jpg", (day / odd.specimen).read_bytes(), "image/jpeg"
    app = settle(
        visit(navigation.IDENTIFY, subject="own").file_uploader[0].set_value([photo]).run()
    )
    assert "You ruled out" in cards(app)[0]
    assert (sheet.name in cards(app)[0], tokens(app, "Confirm")) == (False, [])


def test_the_survey_goes_on_without_its_model_or_its_files(visit, settle, survey, day):
    survey.store.surveys.change(survey.id, model=str(day / "no model"))
    shutil.rmtree(day)
    app = settle(visit(SURVEYS, survey=survey.id))
    assert app.error
    assert survey.photos[0].file.split("/")[1][:4] in app.warning[0].value
    press_with(app, "Confirm the ticked", number(sheets_in(survey)[0].records[0]))
    assert survey.reopened().progress == "1 of 18 done"


def test_every_tab_opens_before_and_after_all_is_done(visit, survey):
    for _ in range(2):
        for tab in ("sheets", "photo", "all", "learn", "results", "setup"):
            assert not visit(SURVEYS, survey=survey.id, tab=tab).error
        give(survey, survey.records, "Zea mays")


def test_one_button_makes_a_model(visit, settle, survey):
    give(survey, survey.records[:2], "Zea mays")
    app = settle(
        submit(visit(SURVEYS, survey=survey.id, tab="learn"), "Make a model from these names")
    )
    assert "74 photos of 4 species" in app.success[0].value


def test_a_visitors_survey_is_theirs_alone(visit, settle, survey, monkeypatch):
    host = survey.workspace
    host.share("model", host.add_model(survey.model), True)
    monkeypatch.setenv("SHORTLIST_MODE", "classroom")
    app = visit(SURVEYS, subject="own")
    assert [box for box in app.text_input if "path" in box.label] == []
    app.file_uploader[0].upload("leaf.jpg", plant(survey.scoring.classes[0], 500), "image/jpeg")
    app = settle(submit(app, "Start"))
    assert "0 of 1 done" in "".join(text.value for text in app.markdown)
    assert list(survey.store.surveys.settings()) == [survey.id]
    for survey_id in (survey.id, *np.atleast_1d(app.query_params["survey"])):
        other = visit(SURVEYS, survey=survey_id)
        assert "There is no survey" in other.warning[0].value
        assert [button.label for button in other.button] == ["Start"]


def test_a_new_visit_brings_back_identifys_photos_with_their_common_names(visit, settle, survey):
    workspace, name = survey.workspace, survey.scoring.classes[0]
    start_survey(survey.store, uploads({"leaf.jpg": plant(name, 500)}), name="")
    checklist = workspace.add_checklist("Local", survey.scoring.classes, {name: "Our <own> tree"})
    workspace.add_model(survey.model)
    app = visit(navigation.IDENTIFY, subject="own", checklist=checklist)
    app = settle(submit(app, "Bring back the 1 photo from last time"))
    assert "(Our &lt;own&gt; tree)" in html(app)


def test_a_survey_is_deleted_without_its_names(visit, survey):
    give(survey, survey.records[:2], "Zea mays")
    visit(SURVEYS).button(key=f"delete {survey.id}").click().run()
    assert survey.store.surveys.settings() == {}
    assert len(determinations(survey.workspace)) == len(survey.store.photos.first_names()) == 2


def test_damaged_records_are_explained(visit, survey):
    survey.store.database.path.write_bytes(b"")
    assert "is damaged" in visit(SURVEYS).error[0].value


def test_each_survey_credits_its_own_recorder_and_shows_who_is_naming(visit, store, flora_model):
    surveys = [
        start_survey(store, uploads({"a.jpg": plant("Acer rubrum", seed)}), flora_model, who, who)
        for seed, who in enumerate(("Åsa", "Bo"), 600)
    ]
    app = visit(SURVEYS, tab="photo")
    for survey in surveys:
        app.button(key=f"open {survey.id}").click().run()
        control(app, "tab").set_value("photo").run()
        assert control(app, "person").value == survey.title
        submit(press_with(app, "Confirm", "Acer rubrum"), "All surveys")
    assert [each.person for each in determinations(store.workspace)] == ["Bo", "Åsa"]


def test_a_stale_tab_neither_overwrites_nor_undoes_a_later_name(visit, survey):
    first, second = (visit(SURVEYS, survey=survey.id, tab="photo", photo=1) for _ in range(2))
    one, two, _ = survey.scoring.classes
    press_with(first, "Confirm", one)
    assert "another tab" in press_with(second, "Confirm", two).toast[0].value
    assert survey.reopened().records[0].name == one
    press_with(second, "Confirm", two)
    assert "has since changed" in press(first, "Undo").toast[0].value
    assert survey.reopened().records[0].name == two


def test_undo_outlasts_a_reload(visit, survey):
    give(survey, survey.records[:2], "Zea mays")
    press(visit(SURVEYS, survey=survey.id), "Undo")
    assert survey.reopened().progress == "0 of 18 done"


def test_photos_are_pooled_moved_and_removed(visit, settle, survey):
    app = settle(press_with(visit(SURVEYS, survey=survey.id, tab="all"), "One plant", 1, 2))
    assert [len(record.photos) for record in survey.reopened().records[:2]] == [2, 1]
    press_with(app, "Move to a site", 1).selectbox[-1].set_value("Río").run()
    submit(app, "Move")
    assert [photo.site for photo in survey.reopened().photos[:3]] == ["Río", "Río", "Fen"]
    submit(press_with(app, "Remove", 1, 3), "Yes, remove them")
    assert survey.reopened().progress == "0 of 15 done"
    settle(submit(app, "Pool by file name"))
    assert len(survey.reopened().records) == 15


def test_every_tab_opens_without_a_model(visit, store):
    survey = start_survey(store, uploads({"a.jpg": plant("Acer rubrum", 1)}))
    for tab in ("sheets", "photo", "all", "learn", "results", "setup"):
        assert not visit(SURVEYS, survey=survey.id, tab=tab).error


def test_deleting_a_model_says_which_survey_uses_it(visit, survey):
    survey.workspace.add_model(survey.model)
    assert "“May” uses it" in visit(navigation.DATA, tab="stored").warning[0].value


def test_a_press_does_not_look_for_every_photos_neighbours_again(visit, survey, monkeypatch):
    app = visit(navigation.SURVEYS, survey=survey.id, tab="photo")
    monkeypatch.setattr("shortlist.workflows.records.likeness.Neighbourhood", None)
    press(app, "Ask an expert")
    assert (survey.reopened().n_done, len(app.exception), len(app.error)) == (1, 0, 0)
