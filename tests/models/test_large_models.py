"""The real iNat21 and BioCLIP weights, wherever they can be downloaded."""

import numpy as np
import torch
from PIL import Image
from sklearn.datasets import load_sample_image

import shortlist
from shortlist.models.catalogue import BIOCLIP, PLANTS
from shortlist.models.hub import fetch
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.training.zero_shot import zero_shot_model


def flower(folder):
    Image.fromarray(load_sample_image("flower.jpg")).save(folder / "dahlia.png")
    return folder / "dahlia.png"


def test_inat21_scores_as_timm_does_and_knows_a_flower_for_a_plant(large_model, tmp_path):
    import timm

    scores = shortlist.score_photos(flower(tmp_path), large_model(PLANTS.id), device="cpu")
    model = timm.create_model(f"local-dir:{fetch(PLANTS.id)}", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    with torch.inference_mode():
        theirs = model(prepare(Image.open(flower(tmp_path)))[None]).softmax(dim=1)
    np.testing.assert_allclose(scores.to_dense(), theirs, atol=1e-4)
    assert plants_among(scores.classes).left_out(scores)[0][0] < 0.5


def test_bioclip_tells_a_dahlia_from_an_oak_and_a_fox(large_model, tmp_path):
    names = ["Quercus robur", "Dahlia pinnata", "Vulpes vulpes"]
    zero_shot_model(names, tmp_path / "model", backbone=large_model(BIOCLIP.id))
    assert shortlist.identify(flower(tmp_path), tmp_path / "model").best_names == ["Dahlia pinnata"]
