import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from field_day import give, start_survey, uploads
from media import FLORA, flora, plant, write_files, zipped

from shortlist.cli.main import main
from shortlist.core import InputError
from shortlist.data import read_scores
from shortlist.data.photos.finding import uploaded_photos
from shortlist.data.store.model_folders import read_model, read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue import new_datasets, new_models
from shortlist.workflows.catalogue.exports import exports_of
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos import features
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.records.named_photos import withdraw_names
from shortlist.workflows.runtime.progress import SILENT, Cancelled, Progress
from shortlist.workflows.training import training_jobs
from shortlist.workflows.training.train import Material, train_model


def photos_of(files):
    return uploaded_photos("photos.zip", zipped(files))


@pytest.fixture
def train(tiny_model, tmp_path):
    def run(files, progress=SILENT, **more):
        material, cache = Material(photos_of(files), **more), tmp_path / "cache"
        return train_model(
            material, tmp_path / "model", progress, backbone=tiny_model, cache_folder=cache
        )

    return run


@pytest.fixture
def decoded(monkeypatch):
    seen, load = [], features.load_image
    monkeypatch.setattr(features, "load_image", lambda data: seen.append(data) or load(data))
    return seen


@pytest.fixture
def command(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def test_a_model_works_elsewhere_without_its_backbone_or_workspace(
    command, tiny_model, tmp_path, home
):
    backbone = shutil.copytree(tiny_model, tmp_path / "backbone")
    photos = write_files(tmp_path / "photos", flora())
    result = command("train", photos, "--out", tmp_path / "model", "--backbone", backbone)
    assert (result["n"], result["top_1_error"]) == (36, 0)
    assert len(Workspace(home).open_dataset(result["dataset"]).pictures) == 36
    moved = (tmp_path / "model").rename(tmp_path / "moved")
    assert str(tmp_path) not in (moved / "shortlist_model.json").read_text()
    for folder in (backbone, home, photos):
        shutil.rmtree(folder)

    new = write_files(tmp_path / "new", {f"{name} L./a.jpg": plant(name, 99) for name in FLORA})
    command("score", new, "--model", moved, "--out", tmp_path / "new.npz")
    scores = read_scores(tmp_path / "new.npz")
    assert (scores.n_members, scores.label_rank.tolist()) == (5, [1, 1, 1])
    options = ["--rule", "lac", "--mean-error", 0.05, "--calibration", moved]
    assert command("sets", tmp_path / "new.npz", *options)["basis"] == "held_out"


def test_rare_species_and_bad_files_are_reported(train):
    extra = {
        "Ulmus minor/a.jpg": plant("Acer rubrum", 50),
        "Taxus baccata/a.jpg": plant("Quercus alba", 51),
        "Taxus baccata/b.jpg": plant("Quercus alba", 52),
        "Acer rubrum/broken.jpg": b"no photo",
        "Acer rubrum/copy.jpg": plant("Fagus sylvatica", 0),
        "stray.jpg": plant("Acer rubrum", 53),
    }
    training = train(flora(6) | extra)
    assert training.few_photos == {"Taxus baccata": 2, "Ulmus minor": 1}
    assert training.untested == ["Ulmus minor"]
    assert training.conflicts == [["Acer rubrum/copy.jpg", "Fagus sylvatica/0.jpg"]]
    assert [file.name for file in training.omissions.unreadable] == ["Acer rubrum/broken.jpg"]
    assert training.omissions.unlabelled == ["stray.jpg"]
    rows = [training.scores.ids.index(name) for name in training.conflicts[0]]
    np.testing.assert_allclose(*training.scores.take(rows).to_dense(), atol=1e-5)


def test_one_photo_of_each_species_gives_a_model_without_calibration(train, workspace, tmp_path):
    assert train(flora(1)).top_1_error is None
    assert known_photos_of(workspace, str(tmp_path / "model")).calibration is None


def test_one_species_is_refused_before_any_work(train, decoded):
    with pytest.raises(InputError, match="found only Acer rubrum"):
        train({f"Acer rubrum/{seed}.jpg": plant("Acer rubrum", seed) for seed in range(3)})
    assert decoded == []


def test_a_stopped_run_resumes_and_retraining_opens_no_picture(train, decoded, tmp_path):
    steps = []
    stop = Progress(
        lambda text, _: steps.append(text), lambda: "Looking at photo 20 of 36" in steps
    )
    with pytest.raises(Cancelled):
        train(flora(), stop)
    assert not (tmp_path / "model").exists()
    decoded.clear()
    first = train(flora())
    assert len(decoded) == 36 - 16
    decoded.clear()
    renamed = train({f"moved/{name}": data for name, data in flora().items()})
    assert decoded == []
    np.testing.assert_array_equal(first.scores.to_dense(), renamed.scores.to_dense())


def test_the_cache_tells_models_apart_and_may_be_damaged(
    tiny_model, flora_model, tmp_path, decoded
):
    photos = photos_of(flora(1))
    for model in (tiny_model, flora_model, tiny_model):
        score_photos(photos, load_classifier(model), cache_folder=tmp_path)
    assert len(decoded) == 6
    (tmp_path / "cache.sqlite").write_bytes(b"damaged" * 999)
    assert len(score_photos(photos, load_classifier(tiny_model), cache_folder=tmp_path).scores) == 3


def test_a_folder_with_other_files_is_never_replaced(train, tmp_path):
    train(flora(2))
    (tmp_path / "model" / "thesis.docx").write_text("years of work")
    with pytest.raises(InputError, match="already holds other files"):
        train(flora(2))


def test_determinations_join_an_earlier_models_photos(command, flora_model, store, tmp_path):
    def determine(name, jpeg):
        survey = start_survey(store, uploads({"new.jpg": jpeg}))
        give(survey, survey.records, name)

    determine("Ulmus minor", plant("Acer rubrum", 77))
    determine("Quercus alba", plant("Acer rubrum", 0))
    result = command("train", flora_model, "--determinations", "--out", tmp_path / "again")
    assert (result["n"], result["few_photos"]) == (73, {"Ulmus minor": 1})
    photos = read_training_photos(tmp_path / "again")
    assert np.bincount(photos.labels).tolist() == [23, 24, 25, 1]
    assert photos.scores.groups.count("Acer rubrum/plant 0") == 2


def test_retraining_follows_determinations_that_were_changed_or_removed(
    command, flora_model, store, tmp_path
):
    survey = start_survey(
        store, uploads({f"{n}.jpg": plant("Acer rubrum", 70 + n) for n in range(2)})
    )
    give(survey, survey.records, "Ulmus minor")
    command("train", flora_model, "--determinations", "--out", tmp_path / "second")
    withdraw_names(store, survey.records[1].digests)
    give(survey, survey.records[:1], "Acer rubrum")
    command("train", tmp_path / "second", "--out", tmp_path / "third")
    assert read_model(tmp_path / "third").classes == tuple(FLORA)
    assert np.bincount(read_training_photos(tmp_path / "third").labels).tolist() == [25, 24, 24]


def test_old_scores_cannot_calibrate_a_model_trained_over_the_old_one(train, workspace, tmp_path):
    model = str(tmp_path / "model")
    train(flora(3))
    seen = new_datasets.add_photos(
        workspace, "seen", photos_of(flora()), model, SILENT, calibrate=True
    )
    assert "trained on 9 of these" in str(seen.problems["They do not calibrate the model"][0])
    new = photos_of({f"{name}/{n}.jpg": plant(name, n) for name in FLORA for n in range(50, 60)})
    bare = photos_of({f"{n}.jpg": plant("Acer rubrum", n) for n in range(100, 130)})
    report = new_datasets.add_photos(workspace, "bare", bare, model, SILENT, calibrate=True)
    assert "have a label" in str(report.problems["They do not calibrate the model"][0])
    new_datasets.add_photos(workspace, "new", new, model, SILENT, calibrate=True)
    known_photos = known_photos_of(workspace, model)
    assert (
        len(known_photos.calibration),
        len(known_photos.references),
        known_photos.approximate,
    ) == (
        30,
        39,
        False,
    )
    new_models.register_model(workspace, "again", Path(model), train(flora(4)).photos)
    assert len(known_photos_of(workspace, model).calibration) == 12


def test_a_model_made_in_the_workspace_moves_exports_and_is_deleted(
    workspace, tiny_model, tmp_path
):
    training_jobs.add_trained_model(
        workspace, "Mine", Material(photos_of(flora(3))), tiny_model, SILENT
    )
    moved = Workspace(workspace.root.rename(tmp_path / "elsewhere"))
    (model_id,) = moved.items("model")
    folder = Path(moved.record("model", model_id)["model"])
    assert load_classifier(str(folder)).classes == tuple(FLORA)
    (tmp_path / "m.zip").write_bytes(exports_of(moved, "model", model_id)["model"][1]())
    shutil.unpack_archive(tmp_path / "m.zip", tmp_path / "unpacked")
    moved.delete("model", model_id)
    assert not folder.exists()
    assert load_classifier(str(tmp_path / "unpacked")).classes == tuple(FLORA)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("shortlist_model.json", '{"format": 3}', "Upgrade Shortlist"),
        ("shortlist_model.json", '{"format": 1, "classes": ["a"], "backbone": ""}', "damaged"),
        ("heads.safetensors", "cut", "damaged"),
    ],
)
def test_a_damaged_model_says_so(flora_model, tmp_path, file, content, message):
    (shutil.copytree(flora_model, tmp_path / "m") / file).write_text(content)
    with pytest.raises(InputError, match=message):
        read_model(tmp_path / "m")


def test_sets_takes_a_checklist_and_pools(command, flora_model, tmp_path):
    (tmp_path / "list.txt").write_text("Acer rubrum L.\nQuercus alba\nRosa canina")
    options = ["--rule", "lac", "--mean-error", 0.1, "--checklist", tmp_path / "list.txt", "--pool"]
    result = command("sets", flora_model, *options)
    assert (result["n"], result["n_labelled"], result["unmatched_names"]) == (
        36,
        24,
        ["Rosa canina"],
    )
