import errno
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_digits

from shortlist.core import AverageK, InputError, Scores, adaptive_gain
from shortlist.data.examples import digits
from shortlist.data.photos.images import load_image
from shortlist.data.records.migration import open_records
from shortlist.data.store.model_folders import read_model, read_training_photos
from shortlist.data.store.reviews import Decision
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.records.named_photos import named_photos

SCORES = Scores([[0.75, 0.25], [0.5, 0.5]], classes=["ash", "elm"], labels=["elm", None])


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_dataset_is_there_after_a_restart(workspace):
    dataset_id = workspace.add_dataset("Érables / 2026", SCORES, "Made here.", pictures={1: b"j"})
    workspace.add_pictures(dataset_id, {0: b"k"})
    reopened = Workspace.default().open_dataset(dataset_id)
    assert dataset_id.startswith("erables-2026-")
    assert workspace.dataset_names() == {dataset_id: "Érables / 2026"}
    assert (reopened.digest, reopened.provenance) == (SCORES.digest, "Made here.")
    assert [reopened.pictures.get(row) for row in range(3)] == [b"k", b"j", None]


def test_the_same_file_has_the_same_id_on_any_computer(workspace, tmp_path):
    first = workspace.add_dataset("x", SCORES, "", pictures={0: b"j"})
    assert workspace.add_dataset("x", SCORES, "") == first
    assert len(workspace.open_dataset(first).pictures) == 1
    assert Workspace(tmp_path / "other").add_dataset("x", SCORES, "") == first
    assert workspace.add_dataset("x", Scores(np.eye(2)), "") != first


def test_a_full_disk_leaves_the_old_state_whole(workspace, monkeypatch):
    dataset_id = workspace.add_dataset("old", SCORES, "", model="m")
    workspace.set_calibration("m", dataset_id)
    before = files_in(workspace.root)

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        workspace.add_dataset("new", SCORES, "")
    with pytest.raises(InputError, match="No space left"):
        workspace.set_calibration("m", None)
    assert files_in(workspace.root) == before


@pytest.mark.parametrize("dataset_id", ["absent", "..", "../datasets", ""])
def test_an_id_names_a_dataset_or_nothing(workspace, dataset_id):
    workspace.add_dataset("x", SCORES, "")
    with pytest.raises(InputError, match="no dataset"):
        workspace.open_dataset(dataset_id)


@pytest.mark.parametrize(
    ("text", "message"), [("{", "damaged"), (json.dumps({"format": 99}), "Upgrade")]
)
def test_an_unreadable_record_is_listed_explained_and_left_alone(workspace, text, message):
    dataset_id = workspace.add_dataset("x", SCORES, "")
    record = workspace.root / "datasets" / dataset_id / "dataset.json"
    record.write_text(text)
    assert list(workspace.dataset_names()) == [dataset_id]
    with pytest.raises(InputError, match=message):
        workspace.open_dataset(dataset_id)
    assert record.read_text() == text


def test_damaged_pictures_do_not_take_the_scores_with_them(workspace):
    dataset_id = workspace.add_dataset("x", SCORES, "", pictures={0: b"j"})
    (workspace.folder("dataset", dataset_id) / "pictures.sqlite").write_bytes(b"junk" * 100)
    dataset = workspace.open_dataset(dataset_id)
    assert (len(dataset.pictures), dataset.pictures.get(0), dataset.digest) == (
        0,
        None,
        SCORES.digest,
    )


def test_only_its_own_scores_calibrate_a_model(workspace):
    dataset_id = workspace.add_dataset("x", SCORES, "", model="lab/one")
    workspace.set_calibration("lab/one", dataset_id)
    assert workspace.calibration_of("lab/one") == dataset_id
    assert workspace.calibration_of("other/one") is None
    with pytest.raises(InputError, match="not scored by other/one"):
        workspace.set_calibration("other/one", dataset_id)


def test_a_workspace_in_format_1_keeps_opening(workspace):
    shutil.copytree(Path(__file__).with_name("workspace_format_1"), workspace.root)
    dataset = workspace.open_dataset(workspace.calibration_of("lab/trees"))
    assert (dataset.name, dataset.model, dataset.scores.ids) == ("Trees", "lab/trees", ("a", "b"))
    assert dataset.scores.to_dense().tolist() == [[0.75, 0.25], [0.5, 0.5]]
    assert dataset.scores.labels.tolist() == [1, -1]
    assert load_image(dataset.pictures.get(0)).size == (8, 8)
    lists = next(item for item in workspace.items("dataset").values() if item.shared)
    assert workspace.open_dataset(lists.id).scores.unlisted.tolist() == [0.25, 0.5]
    (rule_id,) = workspace.items("rule")
    assert workspace.open_rule(rule_id).predict(dataset.scores).sizes.tolist() == [1, 2]
    (checklist_id,) = workspace.items("checklist")
    assert workspace.record("checklist", checklist_id)["names"] == ["Acer rubrum", "Ulmus minor"]
    (taxonomy_id,) = workspace.items("taxonomy")
    assert workspace.open_taxonomy(taxonomy_id).describe([0, 1]) == "x (2 classes)"
    assert workspace.review_of("digits").decisions() == [Decision(3, "relabel", "one")]
    (saved,) = named_photos(open_records(workspace))
    assert (saved.determination.name.text, saved.determination.suggested) == (
        "Acer rubrum",
        "Ulmus minor",
    )
    assert saved.photo.read() == b"jpeg"


def test_a_model_folder_in_format_1_keeps_opening():
    folder = Path(__file__).with_name("model_format_1")
    model, photos = read_model(folder), read_training_photos(folder)
    assert (model.classes, model.backbone) == (("ash", "elm"), "lab/backbone")
    assert model.heads.logits(photos.features).tolist() == [[[1, 1], [0, 3]]]
    assert (photos.labels.tolist(), photos.scores.labels.tolist()) == ([0, 1], [0, -1])
    assert photos.pictures.get(0) == b"jpeg"


def test_a_format_2_model_keeps_opening():
    folder = Path(__file__).with_name("model_format_2")
    model, photos = read_model(folder), read_training_photos(folder)
    assert (model.classes, model.recipe) == (("ash", "elm"), (True, False, False))
    assert model.heads.logits(photos.features).tolist() == [[[1, 1], [0, 3]]]
    trials = photos.trials
    assert (trials.settings.used.tolist(), trials.settings.shrinkage) == ([False, True], 0.5)
    assert trials.lead_weight == 1
    np.testing.assert_array_equal(trials.closeness, [1.5, np.nan])
    assert [values.tolist() for values in vars(trials.strangers).values()] == [[0.25], [1], [0.75]]


@pytest.fixture
def stocked(workspace):
    """One item of each kind, by kind."""
    dataset_id = workspace.add_dataset("x", SCORES, "", model="lab/m", pictures={0: b"j"})
    workspace.set_calibration("lab/m", dataset_id)
    rule_id = workspace.add_rule("x", AverageK(1.5).fit(SCORES), "")
    return {"dataset": dataset_id, "model": workspace.add_model("lab/m"), "rule": rule_id}


@pytest.mark.parametrize("kind", ["dataset", "model", "rule"])
def test_anything_stored_can_be_renamed_and_deleted(workspace, stocked, kind):
    workspace.rename(kind, stocked[kind], " Rosa × alba ")
    assert Workspace.default().items(kind)[stocked[kind]].name == "Rosa × alba"
    assert workspace.calibration_of("lab/m") == stocked["dataset"]
    assert workspace.open_rule(stocked["rule"]) == AverageK(1.5).fit(SCORES)
    with pytest.raises(InputError, match="Give a name"):
        workspace.rename(kind, stocked[kind], " ")
    workspace.delete(kind, stocked[kind])
    assert list((workspace.root / f"{kind}s").iterdir()) == []
    assert (workspace.calibration_of("lab/m") is None) == (kind != "rule")


@pytest.mark.parametrize(
    "change",
    [
        "add_dataset('new', Scores([[1, 0]]), '')",
        "add_rule('new', TopK(1).fit(), '')",
        "rename('dataset', dataset, 'new')",
        "set_calibration('lab/m', None)",
        "add_pictures(dataset, Killing())",
    ],
)
def test_a_kill_in_the_middle_of_a_write_leaves_the_old_state_whole(workspace, stocked, change):
    def state():
        picture = workspace.open_dataset(stocked["dataset"]).pictures.get(0)
        return [*map(workspace.items, stocked), workspace.calibration_of("lab/m"), picture]

    before = state()
    program = f"""
import os
from shortlist.core import Scores, TopK
from shortlist.data.store.model_folders import read_model, read_training_photos
from shortlist.data.store.workspace import Workspace
os.fsync = lambda descriptor: os._exit(9)
class Killing(dict):
    def items(self):
        yield from ((row, bytes(100_000)) for row in range(100))
        os._exit(9)
dataset = {stocked["dataset"]!r}
Workspace.default().{change}
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    assert state() == before


def test_a_visitor_sees_only_what_is_shared_and_changes_none_of_it(workspace, stocked, tmp_path):
    visitor = Workspace(tmp_path / "visitor", host=workspace)
    assert [visitor.items(kind) for kind in stocked] == [{}] * 3
    with pytest.raises(InputError, match="no dataset"):
        visitor.open_dataset(stocked["dataset"])
    workspace.share("model", stocked["model"], True)
    assert visitor.calibration_of("lab/m") is None
    for kind, item_id in stocked.items():
        workspace.share(kind, item_id, True)
    before = files_in(workspace.root)

    assert visitor.open_dataset(visitor.calibration_of("lab/m")).digest == SCORES.digest
    for kind, item_id in stocked.items():
        for change in (
            visitor.delete,
            partial(visitor.rename, name="y"),
            partial(visitor.share, shared=False),
        ):
            with pytest.raises(InputError, match="the host’s"):
                change(kind, item_id)
    with pytest.raises(InputError, match="the host’s"):
        visitor.add_pictures(stocked["dataset"], {})
    for calibration in (stocked["dataset"], None):
        with pytest.raises(InputError, match="the host’s"):
            visitor.set_calibration("lab/m", calibration)
    private = visitor.add_dataset("mine", SCORES, "")
    assert private not in Workspace(tmp_path / "another", host=workspace).items("dataset")
    assert files_in(workspace.root) == before


class TestDigits:
    def test_they_are_real_out_of_sample_and_ambiguous(self, workspace):
        dataset = digits.digits(workspace)
        rows = [int(name.split()[1]) for name in dataset.scores.ids]
        real = load_digits()
        assert len(rows) == len(real.target) - 80
        assert (dataset.scores.labels == real.target[rows]).all()
        shown = np.asarray(load_image(dataset.pictures.get(5)))[16::32, 16::32, 0]
        assert np.abs((255 - shown) / 255 * 16 - real.images[rows[5]]).max() < 0.5
        assert 0.05 < adaptive_gain(dataset.scores, 1).top_k_error < 0.2
        assert adaptive_gain(dataset.scores, 2).relative_gain > 0.3

    def test_they_are_cached_and_a_damaged_cache_is_made_again(self, workspace, monkeypatch):
        first = digits.digits(workspace).digest
        next(workspace.root.glob("cache/*")).write_bytes(b"PK broken")
        assert digits.digits(workspace).digest == first
        monkeypatch.setattr(digits, "_train_and_score", pytest.fail)
        assert digits.digits(workspace).digest == first
