"""DINOv2 in fewer bits, against transformers' own float32."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from drawn_leaves import SHAPES, drawn_leaf
from media import flora, save_dinov2_model, write_files

import shortlist
from shortlist.core.heads.training import train
from shortlist.data.photos.finding import find_photos
from shortlist.data.photos.images import load_image
from shortlist.models import int8
from shortlist.models.catalogue import QUICKER_BACKBONE
from shortlist.models.classifier import load_backbone
from shortlist.models.devices import PRECISION_VARIABLE
from shortlist.models.hub import fetch
from shortlist.workflows.photos import classifiers
from shortlist.workflows.runtime.progress import SILENT
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import add_trained_model


@pytest.fixture
def tiny(tmp_path):
    return save_dinov2_model(tmp_path / "dino")


@pytest.mark.parametrize("precision", ["int8", "float16"])
def test_it_gives_nearly_the_class_token_whatever_the_batch(
    downloadable, monkeypatch, tiny, precision
):
    monkeypatch.setenv(PRECISION_VARIABLE, precision)
    folder = fetch(downloadable(QUICKER_BACKBONE.id)) if precision == "int8" else tiny
    encoder = load_backbone("", folder, "cpu", layered=True, quick=True)
    photos = [encoder.prepare(load_image(drawn_leaf(name, 0))) for name in [*SHAPES][:4]]
    with torch.no_grad():
        right = transformers.AutoModel.from_pretrained(folder)(torch.stack(photos)).pooler_output
    features = encoder.features(photos)
    tokens = features.reshape(4, 12, -1)[:, 9]
    assert encoder.cache_key == f"{encoder.key} {precision}"
    assert torch.cosine_similarity(torch.tensor(tokens), right).min() > 0.99
    assert encoder.features(photos[:1]) == pytest.approx(features[:1], abs=0.3)


def test_a_path_that_gives_other_features_is_not_used(monkeypatch, tiny):
    monkeypatch.setenv(PRECISION_VARIABLE, "int8")
    assert load_backbone("", tiny, "cpu", layered=True, quick=True).precision == "int8"
    monkeypatch.setattr(int8.Int8Blocks, "__call__", lambda _, tokens: [tokens.flip(2)] * 4)
    assert load_backbone("", tiny, "cpu", layered=True, quick=True).precision == "float32"


def test_int8_comes_before_bfloat16_which_stands_in_if_it_fails(monkeypatch, tiny):
    monkeypatch.delenv(PRECISION_VARIABLE)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: True)
    assert load_backbone("", tiny, "cpu", layered=True, quick=True).precision == "int8"
    monkeypatch.setattr(int8.Int8Blocks, "__call__", lambda _, tokens: [tokens.flip(2)] * 4)
    assert load_backbone("", tiny, "cpu", layered=True, quick=True).precision == "bfloat16"


def test_a_backbone_in_memory_follows_a_change_of_precision(monkeypatch, tiny):
    for precision in "int8", "float32", "int8":
        monkeypatch.setenv(PRECISION_VARIABLE, precision)
        assert classifiers.load_encoder(str(tiny)).precision == precision


def test_an_earlier_model_keeps_its_precision_also_when_retrained(monkeypatch, tiny, tmp_path):
    monkeypatch.setenv(PRECISION_VARIABLE, "int8")
    model = Path(
        shortlist.train(write_files(tmp_path / "p", flora(3)), tmp_path / "m", backbone=tiny).folder
    )
    assert classifiers.load_encoder(str(model)).precision == "int8"
    record = json.loads((model / "shortlist_model.json").read_text())
    del record["quick"]
    (model / "shortlist_model.json").write_text(json.dumps(record))
    again = shortlist.train(model, tmp_path / "again").folder
    assert {classifiers.load_encoder(str(it)).precision for it in (model, again)} == {"float32"}


def test_a_workspace_stores_a_backbone_once_and_each_model_stays_whole(workspace, tiny, tmp_path):
    material = Material(find_photos(write_files(tmp_path / "p", flora(3))))
    models = [add_trained_model(workspace, it, material, str(tiny), SILENT).model for it in "abc"]
    weights = [Path(model, "backbone/model.safetensors") for model in models]
    assert len({path.stat().st_ino for path in weights}) == 1
    assert not weights[0].samefile(tiny / "model.safetensors")
    shutil.rmtree(models[0])
    assert len(shortlist.score_photos(tmp_path / "p", models[1])) == 9


def test_one_photo_of_each_species_goes_by_the_last_class_token():
    features = np.random.default_rng(0).normal(size=(5, 24)).astype(np.float32)
    heads = train(features, np.arange(5), np.arange(5), n_layers=4).heads
    assert np.flatnonzero(np.abs(heads.weights).sum(axis=(0, 1))).tolist() == [18, 19]
