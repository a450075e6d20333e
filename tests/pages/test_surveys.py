"""The Surveys page, and how Identify leads to it."""

import re
import shutil
import time

import numpy as np
from field_day import give
from media import plant
from reading import press, report_presses, tokens

from shortlist.data.photos.finding import Photo
from shortlist.ui import navigation
from shortlist.workflows.identify.kept_photos import KeptPhotos
from shortlist.workflows.surveys.sheets import sheets_of

SURVEYS = navigation.SURVEYS


def press_with(app, label, *ticked):
    form = [list(map(str, ticked)), [0, 0, 1, 1]]
    return report_presses(app, [[time.time_ns() // 1000, tokens(app, label)[0], *form]])


def html(app):
    return "".join(element.proto.body for element in app.get("html"))


def submit(app, label):
    return next(button for button in app.button if button.label == label).click().run()


def test_a_slip_in_the_form_is_explained_and_leaves_no_survey(visit, workspace, survey):
    workspace.add_model(survey.model)
    assert "First say what is in the photos" in submit(visit(SURVEYS), "Start").error[0].value
    app = visit(SURVEYS, subject="own")
    assert "Add some photos" in submit(app, "Start").error[0].value
    app.text_input(key="new survey path").set_value("/no/such/folder")
    assert "There is no folder" in submit(app, "Start").error[0].value
    assert list(workspace.items("survey")) == [survey.id]


def test_a_link_to_a_missing_survey_says_so_and_lists_the_others(visit, survey):
    app = visit(SURVEYS, survey="gone-123")
    assert "There is no survey" in app.warning[0].value
    assert "0 of 18 done" in app.button(key=f"open {survey.id}").label


def test_a_sheet_names_only_the_ticked_and_offers_more_after_a_correction(visit, survey):
    *ticked, odd = sheets_of(survey)[0].photos
    app = press_with(
        visit(SURVEYS, survey=survey.id), "Confirm the ticked", *(e.id for e in ticked)
    )
    assert set(survey.reopened().determined) == {entry.id for entry in ticked}
    assert tokens(app, "More like this") == []
    press(app, "Undo")
    assert survey.reopened().determined == {}

    app = visit(SURVEYS, survey=survey.id, tab="photo", photo=odd.id)
    other = next(name for name in survey.classes if name != odd.best)
    app = press(press_with(app, "Confirm", other), "More like this")
    assert f"More like {other}" in re.sub("<.*?>", "", html(app))


def test_the_survey_goes_on_without_its_model_or_its_files(visit, settle, survey, day):
    survey.workspace.change_survey(survey.id, model=str(day / "no model"))
    shutil.rmtree(day)
    app = settle(visit(SURVEYS, survey=survey.id))
    assert app.error
    assert survey.photos[0].name.split("/")[1][:4] in app.warning[0].value
    press_with(app, "Confirm the ticked", sheets_of(survey)[0].photos[0].id)
    assert survey.reopened().progress == "1 of 18 done"


def test_every_tab_opens_before_and_after_all_is_done(visit, survey):
    for _ in range(2):
        for tab in ("sheets", "photo", "learn", "results", "setup"):
            assert not visit(SURVEYS, survey=survey.id, tab=tab).error
        give(survey, survey.photos, "Zea mays")


def test_one_button_learns(visit, settle, survey):
    give(survey, survey.photos[:2], "Zea mays")
    app = settle(submit(visit(SURVEYS, survey=survey.id, tab="learn"), "Learn from my corrections"))
    assert "It learnt from 2 photos" in app.success[0].value
    assert "Zea mays" in survey.reopened().classes


def test_a_visitors_survey_is_theirs_alone(visit, settle, survey, monkeypatch):
    host = survey.workspace
    host.share("model", host.add_model(survey.model), True)
    monkeypatch.setenv("SHORTLIST_MODE", "classroom")
    app = visit(SURVEYS, subject="own")
    assert [box for box in app.text_input if "path" in box.label] == []
    app.file_uploader[0].upload("leaf.jpg", plant(survey.classes[0], 500), "image/jpeg")
    app = settle(submit(app, "Start"))
    assert "0 of 1 done" in "".join(text.value for text in app.markdown)
    assert list(host.items("survey")) == [survey.id]
    for survey_id in (survey.id, *np.atleast_1d(app.query_params["survey"])):
        other = visit(SURVEYS, survey=survey_id)
        assert "There is no survey" in other.warning[0].value
        assert [button.label for button in other.button] == ["Start"]


def test_a_new_visit_brings_back_identifys_photos_with_their_common_names(visit, settle, survey):
    workspace, name = survey.workspace, survey.classes[0]
    KeptPhotos(workspace, "earlier").add([Photo.of("leaf.jpg", plant(name, 500))])
    checklist = workspace.add_checklist("Local", survey.classes, {name: "Our <own> tree"})
    workspace.add_model(survey.model)
    app = visit(navigation.IDENTIFY, subject="own", checklist=checklist)
    app = settle(submit(app, "Bring back the 1 photo from last time"))
    assert "(Our &lt;own&gt; tree)" in html(app)
    submit(app, "Clear photos")
    assert KeptPhotos.latest(workspace) is None


def test_a_damaged_survey_is_explained_and_can_be_deleted_without_its_names(visit, survey):
    give(survey, survey.photos[:2], "Zea mays")
    (survey.files.folder / "photos.sqlite").write_bytes(b"")
    assert "is damaged" in visit(SURVEYS, survey=survey.id).warning[0].value
    stored = visit(navigation.DATA, tab="stored")
    assert any("is damaged" in each.value for each in (*stored.warning, *stored.error))
    survey.workspace.delete("survey", survey.id)
    assert len(survey.workspace.determinations.all()) == 2
