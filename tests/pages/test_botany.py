import os
import shutil

import numpy as np
import pytest
from field_day import determinations
from media import plant, save_clip_model, write_files
from reading import button, cards, control, headline, press, remarks, tokens

import shortlist
from shortlist.data.records.migration import open_records
from shortlist.data.store.ids import id_of_model
from shortlist.ui.navigation import DATA, IDENTIFY
from shortlist.workflows.records.named_photos import confirmed_records, determinations_in
from shortlist.workflows.records.stored_survey import every_survey

PHOTOS = {
    "K1_leaf.jpg": plant("Acer rubrum", 50),
    "K1_bark.jpg": plant("Fagus sylvatica", 50),
    "K2_leaf.jpg": plant("Quercus alba", 50),
}


@pytest.fixture
def identify(visit, settle, workspace, flora_model):
    def open_page(person="A botanist", **query):
        workspace.add_model(flora_model)
        files = [(name, data, "image/jpeg") for name, data in PHOTOS.items()]
        app = visit(IDENTIFY, subject="own", **query)
        settle(app.file_uploader[0].set_value(files).run())
        return control(app, "person").set_value(person).run()

    return open_page


def test_photos_of_one_specimen_pool_and_their_disagreement_is_flagged(identify):
    app = identify(rule="lac")
    assert headline(app) == "3 photos: 3 with one likely species."
    control(app, "specimens").set_value("name").run()
    assert headline(app) == "2 specimens in 3 photos: 1 with one likely species, 1 ambiguous."
    assert all(
        text in cards(app)[0] for text in ("photos disagree", "K1_bark.jpg", "Something else")
    )
    assert sum("Approximate guarantee" in text for text in (*cards(app), *remarks(app))) == 1
    assert any("36 pooled specimens" in text for text in app.markdown.values)


def test_a_pasted_checklist_restricts_the_names_and_is_kept(identify, workspace):
    app = identify()
    app.text_area(key="identify_names").set_value("Acer rubrum L.\nFagus sylvatica\nRosa canina")
    button(app.run(), "Use this checklist").click().run()
    assert "Rosa canina" in app.warning[0].value
    assert "not on the checklist" in cards(app)[2]
    assert "most of all  Quercus alba" in cards(app)[2]
    assert len(workspace.items("checklist")) == 1


def test_a_checklist_for_another_flora_is_set_aside(identify, workspace):
    app = identify(
        checklist=workspace.add_checklist("ferns", ["Pteris cretica", "Osmunda regalis"])
    )
    assert "knows none of the checklist" in app.warning[0].value
    assert len(cards(app)) == 3


def test_searching_confirming_and_undoing(identify, workspace):
    app = identify(rule="top-k", k=1, species="Quercus alba")
    assert ["K2_leaf" in card for card in cards(app)] == [True]
    press(app, "Confirm")
    (saved,) = determinations(workspace)
    assert (saved.name.text, saved.person) == ("Quercus alba", "A botanist")
    assert not cards(control(app, "verdict").set_value("open").run())
    press(control(app, "verdict").set_value("").run(), "Undo")
    assert determinations(workspace) == []


def test_determinations_join_a_retraining(identify, visit, settle, flora_model):
    press(identify(), "Confirm")
    app = visit(DATA, dataset="example-1", tab="plants")
    app.selectbox(key="train_earlier").set_value(flora_model)
    app.checkbox(key="train_determinations").check().run()
    settle(button(app, "Train").click().run())
    assert "Trained on 73 photos" in app.success[0].value
    assert headline(app).startswith("flora, retrained has 73 samples")


def test_a_model_from_a_checklist_says_which_checks_it_lacks(visit, settle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A folder of that name comes before the hub.
    save_clip_model(tmp_path / "imageomics" / "bioclip")
    app = visit(DATA, dataset="example-1", tab="plants")
    app.text_area(key="zero_shot_names").set_value("Acer rubrum\nUlmus minor").run()
    settle(button(app, "Make the model").click().run())
    assert "chooses among 2 species" in app.success[0].value
    app = settle(button(visit(IDENTIFY, subject="own"), "Try a sample").click().run())
    assert "Ulmus minor" in cards(app)[0]
    assert sum("percentages assume" in caption.value for caption in app.caption) == 1


def test_a_pooled_card_shows_what_its_photos_were_determined_as(identify):
    app = identify()
    press(app, "Confirm", 1)
    control(app, "specimens").set_value("name").run()
    assert "Only 1 of its 2 photos was determined, as Fagus sylvatica" in cards(app)[0]
    control(app, "specimens").set_value("photo").run()
    press(app, "Confirm")
    control(app, "specimens").set_value("name").run()
    assert "determined differently: Acer rubrum; Fagus sylvatica" in cards(app)[0]
    assert (len(tokens(app, "Confirm")), tokens(app, "All are [^<]*")) == (1, [])


def signatures(workspace):
    """The latest first."""
    store = open_records(workspace)
    files = store.photos.first_names()
    return [(files[at], each.person) for at, each in determinations_in(store).items()][::-1]


def test_the_person_is_asked_once_and_never_assumed(identify, workspace):
    press(identify(person="The last one"), "Confirm", 2)
    app = press(press(identify(person=""), "Confirm"), "Confirm", 1)
    assert signatures(workspace) == [("K2_leaf.jpg", "The last one")]
    assert app.text_input[-1].value == "The last one"
    app.text_input[-1].set_value("Me")
    button(app, "Save the determination").click().run()
    assert signatures(workspace)[:2] == [("K1_bark.jpg", "Me"), ("K1_leaf.jpg", "Me")]
    assert control(app, "person").value == "Me"
    assert "by Me" in cards(app)[0]


def test_undo_on_pooled_photos_takes_back_one_step(identify, workspace):
    app = press(press(press(identify(), "Confirm"), "Confirm"), "Confirm")
    press(control(app, "specimens").set_value("all").run(), "Undo")
    assert [specimen for specimen, _ in signatures(workspace)] == ["K1_bark.jpg", "K1_leaf.jpg"]


def test_one_photo_is_removed_and_its_determination_stays(identify, workspace, monkeypatch):
    app = press(identify(specimens="name"), "Confirm")
    monkeypatch.setattr("shortlist.ui.state.job_status.start", pytest.fail)
    press(app, "Remove photo", 1)
    assert headline(app).startswith("2 photos")
    assert "K2" in cards(press(app, "Remove"))[0]
    assert not cards(press(app, "Remove"))
    assert len(determinations(workspace)) == 2


def test_a_renamed_specimen_takes_its_determination_along(identify, workspace):
    app = press(identify(specimens="typed"), "Confirm")
    editor = app.get("dataframe")[0].key
    app.session_state[editor] = {
        "edited_rows": {0: {"Specimen": "MB 7"}},
        "added_rows": [],
        "deleted_rows": [],
    }
    assert "MB 7" in cards(app.run())[0]
    (record,) = confirmed_records(open_records(workspace))
    assert (record.specimen, record.determination.person) == ("MB 7", "A botanist")


def test_a_new_visit_opens_the_newest_model(visit, workspace, flora_model, tmp_path):
    for name, made in (("a", 1), ("b", 3), ("c", 2)):
        folder = shutil.copytree(flora_model, tmp_path / name)
        os.utime(folder / "shortlist_model.json", (made, made))
        workspace.add_model(str(folder))
    assert control(visit(IDENTIFY, subject="own"), "model").options == ["b", "c", "a"]


def type_specimens(app, *names):
    edits = {row: {"Specimen": name} for row, name in enumerate(names)}
    editor = app.get("dataframe")[0].key
    app.session_state[editor] = {"edited_rows": edits, "added_rows": [], "deleted_rows": []}
    return app.run()


@pytest.fixture
def second_tab(visit, settle):
    def open_tab(app):
        (photos,) = np.atleast_1d(app.query_params["photos"])
        return settle(visit(IDENTIFY, subject="own", photos=photos))

    return open_tab


def test_typed_specimens_outlast_a_reload_and_another_way_of_pooling(identify, second_tab):
    app = type_specimens(identify(specimens="typed"), "MB 7", "MB 7")
    control(app, "specimens").set_value("photo").run()
    assert len(cards(app)) == 3
    control(app, "specimens").set_value("typed").run()
    reloaded = second_tab(app)
    assert headline(reloaded).startswith("2 specimens in 3 photos")
    assert "MB 7" in cards(reloaded)[0]


@pytest.mark.parametrize(("grouping", "specimens"), [("name", ["K1", "K2"]), ("all", ["K1_bark"])])
def test_pools_and_names_go_into_the_survey(identify, store, grouping, specimens):
    app = press(identify(specimens=grouping), "Confirm")
    assert not button(app, "Make these photos a survey").click().run().exception
    (survey,) = every_survey(store)
    assert [record.specimen for record in survey.records] == specimens
    assert (survey.settings.recorder, bool(survey.records[0].name)) == ("A botanist", True)


def test_clearing_a_second_tab_leaves_the_photos_of_the_first(identify, second_tab):
    first = identify()
    assert not cards(button(second_tab(first), "Clear photos").click().run())
    assert len(cards(second_tab(first))) == len(cards(first.run())) == 3
    assert "Determined as" in cards(press(first, "Confirm"))[0]


def test_a_photo_taken_from_a_named_pool_is_no_second_record(identify, store):
    app = press(press(identify(specimens="all"), "Confirm"), "Remove photo")
    (record,) = confirmed_records(store)
    assert len(record.photos) == 2
    press(app, "Undo")
    assert determinations_in(store) == {}


def test_a_file_that_is_added_twice_has_one_card(identify, settle):
    app = identify()
    app = settle(
        app.file_uploader[0].upload("again.jpg", PHOTOS["K2_leaf.jpg"], "image/jpeg").run()
    )
    assert len(cards(app)) == 3


def test_an_open_tab_keeps_its_model_and_a_thin_one_is_no_default(
    visit, workspace, flora_model, tiny_model, tmp_path
):
    workspace.add_model(flora_model)
    app = visit(IDENTIFY, subject="own")
    files = {
        f"{name}/{at}.jpg": plant(name, at)
        for name in ("Acer rubrum", "Quercus alba")
        for at in range(4)
    }
    shortlist.train(write_files(tmp_path / "few", files), tmp_path / "thin", backbone=tiny_model)
    assert control(visit(IDENTIFY, subject="own"), "model").options == ["flora", "thin"]
    workspace.add_model(
        str(shutil.copytree(flora_model, tmp_path / "newer", copy_function=shutil.copy))
    )
    assert control(app.run(), "model").options[0] == "newer"
    assert control(app, "model").value == id_of_model(flora_model)
