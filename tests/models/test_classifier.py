import io
import json

import numpy as np
import pytest
from media import picture, save_timm_model
from PIL import Image

from shortlist.core import InputError
from shortlist.data.examples.thesis import sample_flower
from shortlist.data.photos.finding import find_photos, uploaded_photos
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.labelling import labels_among
from shortlist.workflows.photos.scoring import score_photos


def test_resnet_agrees_with_timm_used_directly(resnet):
    import timm
    import torch

    photo = sample_flower()
    model = timm.create_model(f"hf-hub:{resnet}", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    with torch.no_grad():
        wanted = model(transform(Image.open(io.BytesIO(photo.read())))[None]).softmax(1).numpy()
    scores = score_photos([photo], load_classifier(resnet, "cpu")).scores
    assert scores.to_dense() == pytest.approx(wanted, abs=1e-4)
    assert len(set(scores.classes)) == 1000


def test_resnet_calls_a_real_flower_broccoli(resnet, real_data):
    photos = find_photos(real_data / "images/plantnet300k_readme_2.jpg")
    scores = score_photos(photos, load_classifier(resnet)).scores
    columns, probs = scores.top(1)
    assert (scores.classes[columns[0, 0]], round(float(probs[0, 0]), 2)) == ("broccoli", 0.91)


def test_imagenet_folders_may_use_any_of_a_classs_names(resnet):
    classifier = load_classifier(resnet)
    paths = ["n01440764/1.jpg", "Tinca_tinca/2.jpg", "crane/3.jpg", "n02012849/4.jpg"]
    found = labels_among(paths, classifier.classes, classifier.synonyms)
    labels, unmatched = found.labels, found.unknown
    assert labels == ["tench", "tench", None, "crane (class 134)"]
    assert unmatched == ["", "", "crane", ""]


def test_a_real_transformers_model_agrees_with_its_pipeline(downloadable, resnet):
    from transformers import pipeline

    model, photo = downloadable("microsoft/resnet-50"), sample_flower()
    scores = score_photos([photo], load_classifier(model, "cpu")).scores
    peer = pipeline("image-classification", model, device="cpu")
    columns, probs = scores.top(5)
    wanted = peer(Image.open(io.BytesIO(photo.read())))
    assert [scores.classes[column] for column in columns[0]] == [
        w["label"].split(", ")[0] for w in wanted
    ]
    assert probs[0] == pytest.approx([w["score"] for w in wanted], abs=1e-4)
    assert scores.classes == load_classifier(resnet).classes


def test_batches_give_the_same_scores_as_single_photos(tiny_model):
    classifier = load_classifier(tiny_model)
    photos = [uploaded_photos(f"{seed}.jpg", picture(seed))[0] for seed in range(70)]
    together = score_photos(photos, classifier).scores
    alone = [score_photos([photo], classifier).scores for photo in photos]
    assert together.to_dense() == pytest.approx(np.vstack([s.to_dense() for s in alone]), abs=1e-4)
    assert together.draws().tolist() == [s.draws()[0] for s in alone]


def test_a_model_with_no_classifier_is_refused(tmp_path):
    import transformers

    config = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8], depths=[1])
    transformers.ResNetModel(config).save_pretrained(tmp_path / "backbone")
    transformers.ConvNextImageProcessor().save_pretrained(tmp_path / "backbone")
    for folder in (tmp_path / "backbone", save_timm_model(tmp_path / "timm", [])):
        with pytest.raises(InputError, match="no trained classifier"):
            load_classifier(str(folder))


def test_a_folder_that_is_no_safe_model_says_why(tmp_path):
    with pytest.raises(InputError, match=r"no readable config\.json"):
        load_classifier(str(tmp_path))
    weights = save_timm_model(tmp_path, ["a", "b"]) / "model.safetensors"
    weights.write_bytes(b"cut short")
    with pytest.raises(InputError, match="could not be loaded"):
        load_classifier(str(tmp_path))
    weights.rename(tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="pickled weights are not loaded"):
        load_classifier(str(tmp_path))


def test_a_models_own_code_is_never_run(tmp_path):
    (tmp_path / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "custom.Config", "AutoModelForImageClassification": "custom.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": classes}))
    for name in ("preprocessor_config.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="custom code"):
        load_classifier(str(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_every_real_image_is_scored_and_a_rotated_one_as_if_upright(resnet, real_data):
    scored = score_photos(find_photos(real_data / "images"), load_classifier(resnet))
    assert scored.unreadable == []
    probs = dict(zip(scored.scores.ids, scored.scores.to_dense(), strict=True))
    for turned in ("Landscape_3.jpg", "Landscape_6.jpg"):
        assert np.abs(probs[turned] - probs["Landscape_1.jpg"]).max() < 0.15
