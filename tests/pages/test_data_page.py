import numpy as np
import pytest
from media import npy, picture
from reading import button, cards, control, figures, headline

from shortlist.core import Scores
from shortlist.ui.navigation import DATA, EXPLORE, IDENTIFY


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def choose_file(app, name, data, label="A score file"):
    labelled(app.file_uploader, label).set_value((name, data, "application/octet-stream")).run()
    assert not app.exception
    return app


def test_a_file_is_previewed_and_corrected_before_it_is_stored(visit, settle, workspace):
    data = b"who,answer,a,b\nx,b,0.25,0.75\ny,a,0.5,0.5\n"
    app = choose_file(visit(DATA, dataset="example-1"), "ferns.csv", data)
    assert (
        list(app.dataframe[0].value["Read as"])[:2] == ["A column of your own, such as a site"] * 2
    )
    labelled(app.selectbox, "Correct a column").set_value(1).run()
    control(app, "role_1").set_value("label").run()
    assert app.dataframe[0].value["Read as"][1] == "The right name (label)"
    assert workspace.dataset_names() == {}
    settle(button(app, "Load the scores").click().run())
    assert headline(app).startswith("ferns has 2 samples of 2 classes; 2 have a label")


def test_a_file_that_cannot_be_read_still_shows_its_columns(visit):
    app = choose_file(visit(DATA, dataset="example-1"), "x.csv", b"a,b\n2.5,-1.5\n")
    assert "logits" in app.error[0].value
    assert button(app, "Load the scores").disabled
    assert list(app.dataframe[0].value["Column"]) == ["a", "b"]
    labelled(app.selectbox, "The numbers are").set_value("logits").run()
    assert not app.error
    assert not button(app, "Load the scores").disabled


def test_an_array_takes_its_labels_from_another_file(visit, settle):
    app = choose_file(visit(DATA, dataset="example-1"), "x.npy", npy(np.eye(3)))
    choose_file(app, "y.txt", b"0\n2\n-1\n", label="Labels")
    assert "2 have a label" in headline(settle(button(app, "Load the scores").click().run()))
    choose_file(app, "next.npy", npy(np.eye(3)[::-1]))
    assert "0 have a label" in headline(settle(button(app, "Load the scores").click().run()))


def test_a_dataset_is_renamed_shared_and_deleted(visit, workspace):
    dataset = workspace.add_dataset("old", Scores(np.eye(2)), "")
    app = visit(DATA, dataset=dataset)
    app.text_input(key=f"name dataset {dataset}").set_value("new")
    assert headline(app.button(key=f"rename dataset {dataset}").click().run()).startswith("new has")
    app.button(key=f"share dataset {dataset}").click().run()
    assert workspace.items("dataset")[dataset].shared
    app.button(key=f"delete dataset {dataset}").click().run()
    assert (workspace.dataset_names(), headline(app)[:11]) == ({}, "Handwritten")


def test_a_saved_rule_is_there_in_a_new_session(visit, workspace):
    first = visit(EXPLORE, dataset="example-4", rule="average-k", mean_size=1.3)
    first.session_state["rule_files"] = True
    first.run().session_state["rule_files"] = True
    button(first, "Save this rule").click().run()
    (rule_id,) = workspace.items("rule")
    assert cards(visit(EXPLORE, dataset="example-4", rule="top-k", saved_rule=rule_id)) == cards(
        first
    )
    again = visit(EXPLORE, dataset="example-4", saved_rule=rule_id)
    assert (headline(again), figures(again)) == (headline(first), figures(first))
    assert "saved rule does not fit" in visit(EXPLORE, saved_rule=rule_id).error[0].value
    assert "not here" in visit(EXPLORE, dataset="example-4", saved_rule="gone").toast[0].value


def test_a_model_and_kept_photos_are_there_in_a_new_session(visit, settle, workspace, tiny_model):
    app = visit(IDENTIFY, subject="other")
    app.text_input(key="other_model").set_value(tiny_model).run()
    settle(app.file_uploader[0].set_value([("a.jpg", picture(), "image/jpeg")]).run())
    button(app, "Keep as a dataset").click().run()
    (model_id,), (dataset_id,) = workspace.items("model"), workspace.items("dataset")
    assert "a.jpg" in cards(visit(EXPLORE, dataset=dataset_id))[0]
    again = visit(IDENTIFY, subject="other", model=model_id)
    assert cards(settle(button(again, "Try a sample flower").click().run()))


def test_one_damaged_model_record_does_not_block_the_other_models(visit, workspace):
    (workspace.folder("model", workspace.add_model("lab/m")) / "model.json").write_text("{")
    app = visit(IDENTIFY, subject="objects")
    assert not app.error
    assert "knows almost no plants" in app.warning[0].value


class TestClassroom:
    @pytest.fixture(autouse=True)
    def classroom(self, monkeypatch):
        monkeypatch.setenv("SHORTLIST_MODE", "classroom")

    def test_there_are_no_paths_no_other_models_and_no_downloads(
        self, visit, workspace, tiny_model
    ):
        model_id = workspace.add_model(tiny_model)
        for page in (DATA, IDENTIFY):
            app = visit(page, subject="other", model=model_id)
            assert not app.text_input
            assert "Another model" not in app.segmented_control[0].options
            assert not [b for b in visit(page, subject="plants").button if "Download" in b.label]
        assert str(workspace.root) not in "".join(
            c.value.replace("\\", "") for c in visit(DATA).caption
        )

    def test_a_shared_model_works_and_keeps_its_path_private(
        self, visit, settle, workspace, tiny_model
    ):
        workspace.share("model", workspace.add_model(tiny_model), True)
        app = settle(button(visit(IDENTIFY, subject="other"), "Try a sample flower").click().run())
        assert cards(app)
        assert [box.key for box in app.text_input] == ["set_person"]
        assert tiny_model not in "".join(caption.value.replace("\\", "") for caption in app.caption)

    def test_an_unshared_dataset_is_out_of_reach_even_once_cached(self, visit, workspace):
        dataset = workspace.add_dataset("secret", Scores(np.eye(2)), "")
        workspace.share("dataset", dataset, True)
        app = visit(DATA, dataset=dataset)
        assert headline(app).startswith("secret")
        assert not [
            b for b in app.button if b.key and b.key.startswith(("rename", "delete", "share"))
        ]
        workspace.share("dataset", dataset, False)
        assert "not on this computer" in visit(EXPLORE, dataset=dataset).error[0].value
