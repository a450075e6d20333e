import pytest
from media import plant, save_clip_model
from reading import button, cards, headline, press

from shortlist.ui.navigation import DATA, IDENTIFY

PHOTOS = {
    "K1_leaf.jpg": plant("Acer rubrum", 50),
    "K1_bark.jpg": plant("Fagus sylvatica", 50),
    "K2_leaf.jpg": plant("Quercus alba", 50),
}


@pytest.fixture
def identify(visit, settle, workspace, flora_model):
    def open_page(**query):
        workspace.add_model(flora_model)
        files = [(name, data, "image/jpeg") for name, data in PHOTOS.items()]
        app = visit(IDENTIFY, subject="own", **query)
        return settle(app.file_uploader[0].set_value(files).run())

    return open_page


def test_photos_of_one_specimen_pool_and_their_disagreement_is_flagged(identify):
    app = identify(rule="lac")
    assert headline(app) == "3 photos: 3 with one likely species."
    app.selectbox(key="set_specimens").set_value("name").run()
    assert headline(app) == "2 specimens in 3 photos: 1 with one likely species, 1 ambiguous."
    assert all(text in cards(app)[0] for text in ("photos disagree", "K1_bark.jpg", "Approximate"))
    assert any("36 pooled specimens" in caption.value for caption in app.caption)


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
    app.text_input(key="person").set_value("A botanist")
    press(app, "Confirm")
    (saved,) = workspace.determinations.all()
    assert (saved.determination.name, saved.determination.person) == ("Quercus alba", "A botanist")
    assert not cards(app.selectbox(key="set_verdict").set_value("open").run())
    press(app.selectbox(key="set_verdict").set_value("").run(), "Undo")
    assert workspace.determinations.all() == []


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
    assert sum("No check for" in caption.value for caption in app.caption) == 2


def test_a_pooled_card_shows_what_its_photos_were_determined_as(identify):
    app = identify()
    press(app, "Confirm", 1)
    app.selectbox(key="set_specimens").set_value("name").run()
    assert "Determined as  Fagus sylvatica" in cards(app)[0]
    app.selectbox(key="set_specimens").set_value("photo").run()
    press(app, "Confirm")
    app.selectbox(key="set_specimens").set_value("name").run()
    assert "determined as  Acer rubrum  and  Fagus sylvatica" in cards(app)[0]
    assert 'data-action="confirm" data-row="0"' not in "".join(
        e.proto.body for e in app.get("html")
    )
