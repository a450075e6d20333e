import io
import json

import numpy as np
import pytest
from huggingface_hub import constants
from media import FLORA, LIKE_INAT21, plant, save_clip_model, save_timm_model
from mock_hub import mock_hub
from PIL import Image

from shortlist.core import InputError
from shortlist.data.photos.finding import uploaded_photos
from shortlist.models.catalogue import BIOCLIP, EUROPEAN_PLANTS, PLANTS
from shortlist.models.hub import is_downloaded
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.records.higher_taxa import higher_taxa_in
from shortlist.workflows.runtime.progress import Cancelled, Progress
from shortlist.workflows.training.zero_shot import zero_shot_model


@pytest.fixture
def requests(tmp_path, monkeypatch, plant_model_stand_in):
    pickled = tmp_path / "pickled"
    pickled.mkdir()
    (pickled / "config.json").write_text('{"architecture": "resnet18"}')
    models = {PLANTS.id: plant_model_stand_in, "lab/pickled": pickled}
    models[EUROPEAN_PLANTS.id] = tmp_path / "plantnet"
    models |= dict.fromkeys([BIOCLIP.id, "lab/clip"], tmp_path / "clip")
    with mock_hub(models) as (endpoint, asked):
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
        yield asked


def test_a_model_is_downloaded_once_with_progress(requests):
    steps = []
    assert not is_downloaded(PLANTS.id)
    classifier = load_classifier(PLANTS.id, progress=Progress(lambda *step: steps.append(step)))
    assert classifier.classes == LIKE_INAT21
    assert any(text.startswith("Downloading") and done == 1 for text, done in steps)
    assert is_downloaded(PLANTS.id)
    assert "/xet" not in requests
    requests.clear()
    assert load_classifier(f"hf-hub:{PLANTS.id}") is classifier
    assert requests == []


def test_a_stopped_download_can_be_started_again(requests):
    def weights_asked_for():
        return any("safetensors" in path for path in requests)

    with pytest.raises(Cancelled):
        load_classifier(PLANTS.id, progress=Progress(cancelled=weights_asked_for))
    assert not is_downloaded(PLANTS.id)
    assert len(load_classifier(PLANTS.id).classes) == 10_000


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("lab/absent", "no public model of that name"),
        ("blocked/model", "refused .HTTP 403"),
        ("lab/pickled", "no model.safetensors"),
        ("/no/such/folder", "neither a folder nor"),
        ("", "neither a folder nor"),
    ],
)
def test_a_model_that_cannot_be_had_gives_a_plain_message(requests, model, message):
    with pytest.raises(InputError, match=message):
        load_classifier(model)


def test_no_connection_gives_a_plain_message(requests, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"could not be reached.*another model"):
        load_classifier(PLANTS.id)


@pytest.mark.parametrize("weights", ["open_clip_model.safetensors", "open_clip_pytorch_model.bin"])
def test_a_checklist_model_agrees_with_open_clip_used_directly(requests, tmp_path, weights):
    import open_clip
    import torch
    from torchvision.transforms.functional import resize, to_tensor

    folder = save_clip_model(tmp_path / "clip", weights)
    names = [f"{name} L." for name in FLORA]
    assert zero_shot_model(names, tmp_path / "mine") == tuple(names)
    requests.clear()
    jpeg = plant("Acer rubrum", 0)
    classifier = load_classifier(str(tmp_path / "mine"))
    scores = score_photos(uploaded_photos("a.jpg", jpeg), classifier).scores
    assert requests == []

    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
    prompts = [it(name) for name in FLORA for it in open_clip.OPENAI_IMAGENET_TEMPLATES]
    whole = resize(to_tensor(Image.open(io.BytesIO(jpeg))), model.visual.image_size)
    with torch.inference_mode():
        texts = model.eval().encode_text(open_clip.tokenize(prompts), normalize=True)
        means = torch.nn.functional.normalize(texts.unflatten(0, (3, 80)).mean(dim=1))
        photo = model.encode_image(prepare.transforms[-1](whole)[None], normalize=True)
        logits = model.logit_scale.exp() * photo @ means.T
    np.testing.assert_allclose(scores.to_dense(), logits.softmax(dim=1), atol=1e-5)


def test_only_bioclip_may_come_as_a_pytorch_file(requests, tmp_path):
    folder = save_clip_model(tmp_path / "clip", "open_clip_pytorch_model.bin")
    for model in ("lab/clip", str(folder)):
        with pytest.raises(InputError, match=r"no open_clip_model\.safetensors"):
            zero_shot_model(list(FLORA), tmp_path / "mine", backbone=model)


def test_models_of_the_wrong_kind_are_named_as_such(tiny_model, tmp_path):
    with pytest.raises(InputError, match="cannot read names"):
        zero_shot_model(list(FLORA), tmp_path / "mine", backbone=tiny_model)
    with pytest.raises(InputError, match="no trained classifier"):
        load_classifier(str(save_clip_model(tmp_path / "clip")))


@pytest.mark.parametrize("with_numbers", [True, False])
def test_plantnets_numbers_become_names_with_their_families(
    requests, tmp_path, workspace, with_numbers
):
    folder = save_timm_model(tmp_path / "plantnet", ["1355", "17"])
    rows = [
        {"species": "Poa annua L.", "genus": "Poa", "family": "Poaceae", "species_id": 1355},
        {"species": "Taxus baccata L.", "genus": "Taxus", "family": "Taxaceae", "species_id": 17},
    ]
    rows = rows[::-1] if with_numbers else [dict([*row.items()][:3]) for row in rows]
    (folder / "labels.json").write_text(json.dumps(rows))
    assert load_classifier(EUROPEAN_PLANTS.id).classes == ("Poa annua L.", "Taxus baccata L.")
    assert higher_taxa_in(workspace, {})["taxus"] == {"kingdom": "Plantae", "family": "Taxaceae"}
