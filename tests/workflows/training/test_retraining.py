"""Format 1 models, the layered features, and the reports on species."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers
from media import FLORA, flora, plant, save_dinov2_model, write_files
from PIL import Image
from scipy.special import softmax

import shortlist
from shortlist.cli.main import main
from shortlist.core import InputError, Scores
from shortlist.data import write_scores
from shortlist.data.photos.finding import find_photos
from shortlist.data.store.model_folders import FeatureRecipe, ReferencePhotos, format_of, read_model
from shortlist.workflows.photos.classifiers import load_encoder
from shortlist.workflows.training import train
from shortlist.workflows.training.species_report import advice, each_species


@pytest.fixture(scope="module")
def dinov2(tmp_path_factory):
    return save_dinov2_model(tmp_path_factory.mktemp("dinov2"))


def states_of(folder, image):
    module = transformers.AutoModel.from_pretrained(folder)
    inputs = transformers.AutoImageProcessor.from_pretrained(folder)(image, return_tensors="pt")
    with torch.no_grad():
        hidden = module(**inputs, output_hidden_states=True).hidden_states
        return [module.layernorm(state)[0].numpy() for state in hidden]


def test_features_are_pooled_from_each_quarter_of_dinov2(dinov2):
    image = Image.effect_mandelbrot((40, 40), (-2, -1, 1, 1), 50).convert("RGB")
    states, wanted = states_of(dinov2, image), []
    unit = states[8] / np.linalg.norm(states[8], axis=1, keepdims=True)
    likeness = unit[1:] @ unit[0]
    weights = softmax(likeness / likeness.std(ddof=1))
    for state in states[2::2]:
        variance = np.cov(state[1:].T, aweights=weights, bias=True).diagonal()
        wanted += [state[0], np.average(state[1:], axis=0, weights=weights), np.sqrt(variance)]
    encoder = load_encoder(str(dinov2))
    np.testing.assert_allclose(
        encoder.features([encoder.prepare(image)])[0], np.concatenate(wanted), atol=1e-4
    )


@pytest.fixture
def format_1(dinov2, tmp_path, monkeypatch):
    """With the features and files that such a model has."""
    with monkeypatch.context() as patch:
        encoder = load_encoder(str(dinov2), recipe=FeatureRecipe(layered=False))
        patch.setattr(train.classifiers, "load_encoder", lambda *_: encoder)
        shortlist.train(
            write_files(tmp_path / "photos", flora()), tmp_path / "old", backbone=dinov2
        )
    path = tmp_path / "old" / "shortlist_model.json"
    record = json.loads(path.read_text())
    del record["layered"]
    path.write_text(json.dumps(record | {"format": 1}))
    (tmp_path / "old" / "trials.safetensors").unlink()
    return tmp_path / "old"


def test_format_1_keeps_its_features_even_after_the_new_ones_were_cached(
    format_1, dinov2, tmp_path
):
    photo = write_files(tmp_path / "new", {"a.jpg": plant("Acer rubrum", 99)}) / "a.jpg"
    shortlist.train(tmp_path / "photos", tmp_path / "layered", backbone=dinov2)
    assert shortlist.identify(photo, tmp_path / "layered").familiarity is not None
    last = states_of(dinov2, Image.open(photo))[-1]
    features = np.concatenate([last[0], last[1:].mean(axis=0)])[None]
    wanted = softmax(read_model(format_1).heads.logits(features), axis=2).mean(axis=0)
    np.testing.assert_allclose(
        shortlist.score_photos(photo, format_1).to_dense(), wanted, atol=1e-4
    )
    found = shortlist.identify(photo, format_1)
    assert found.familiarity is None
    assert "familiarity" not in found.to_frame()
    assert any("its percentages assume" in note for note in found.notes)


def test_format_1_is_retrained_without_its_photos(format_1, tmp_path):
    shutil.rmtree(tmp_path / "photos")
    model = shortlist.train(format_1, format_1)
    assert (format_of(format_1), model.top_1_error) == (2, 0)
    photo = write_files(tmp_path / "new", {"a.jpg": plant("Acer rubrum", 99)})
    found = shortlist.identify(photo, format_1)
    assert (found.best_names, len(found.familiarity)) == (["Acer rubrum"], 1)


def test_a_format_2_model_without_its_trials_is_called_damaged(flora_model, tmp_path):
    folder = shutil.copytree(flora_model, tmp_path / "model")
    (folder / "trials.safetensors").unlink()
    with pytest.raises(InputError, match="incomplete or damaged"):
        shortlist.train(folder, tmp_path / "new")


@pytest.fixture
def two_models(tiny_model, tmp_path):
    """The second has a species more."""
    files = {name: data for name, data in flora().items() if not name.startswith("Quercus")}
    shortlist.train(write_files(tmp_path / "few", files), tmp_path / "old", backbone=tiny_model)
    photos = find_photos(write_files(tmp_path / "all", flora()))
    more = [photo for photo in photos if photo.name.startswith("Quercus")]
    material = train.Material(more, earlier_model=str(tmp_path / "old"))
    return train.train_model(material, tmp_path / "new")


def test_retraining_compares_both_models_on_the_same_photos(two_models):
    assert [tuple(vars(change).values()) for change in two_models.changes] == [
        ("Quercus alba", 12, 0, 12, 0),
        ("Acer rubrum", 12, 12, 12, 12),
        ("Fagus sylvatica", 12, 12, 12, 12),
    ]
    assert "earlier model named 24 rightly and the new one 36" in " ".join(two_models.summary)


@pytest.mark.parametrize("turned", [False, True])
def test_audit_compares_models_whose_classes_differ(two_models, tmp_path, capsys, turned):
    files = {f"{name}/{seed}.jpg": plant(name, seed) for name in FLORA for seed in range(50, 70)}
    photos, paths = write_files(tmp_path / "test", files), []
    for name in ("new", "old") if turned else ("old", "new"):
        paths.append(str(tmp_path / f"{name}.npz"))
        write_scores(shortlist.score_photos(photos, tmp_path / name), paths[-1])
    options = ["--against", paths[1], "--out", str(tmp_path / "report.html"), "--json"]
    assert main(["audit", paths[0], *options]) == 0
    other = json.loads(capsys.readouterr().out)["other"]
    assert other["error_difference"] == pytest.approx(-1 / 3 if turned else 1 / 3)
    assert "old lacks Quercus alba" in (tmp_path / "report.html").read_text()


def test_advice_names_the_species_to_photograph_and_its_look_alike():
    labels = np.repeat([0, 1, 2, 3], [10, 10, 3, 6])
    best = labels.copy()
    best[:4], best[4], best[10] = 1, 2, 0
    names = ["wheat", "black-grass", "charlock", "maize"]
    scores = Scores(np.eye(4)[best], classes=names, labels=np.where(labels == 3, -1, labels))
    species = each_species(ReferencePhotos(scores, np.empty((29, 0)), labels, {}))
    assert [(it.name, it.photos, it.error, it.taken_for) for it in species] == [
        ("charlock", 3, 0, {}),
        ("wheat", 10, 0.5, {"black-grass": 4, "charlock": 1}),
        ("black-grass", 10, 0.1, {"wheat": 1}),
        ("maize", 6, None, {}),
    ]
    few, alone, confused = advice(species)
    assert few.startswith("Photograph more charlock (3).")
    assert alone.startswith("Photograph other plants of maize.")
    assert (
        confused == "Photograph more wheat, which is taken for black-grass in 4 of its 10 photos."
    )
