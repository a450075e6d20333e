"""Near-copies among the training photos must not flatter a model."""

import io

import numpy as np
import pytest
from drawn_leaves import SHAPES, drawn_leaf
from media import encoded, write_files
from PIL import Image, ImageEnhance

import shortlist
from shortlist.core import LAC, InputError
from shortlist.core.heads.bursts import burst_pairs
from shortlist.core.heads.folds import linked
from shortlist.data.photos.finding import find_photos
from shortlist.workflows.catalogue.new_datasets import add_photos
from shortlist.workflows.runtime.progress import SILENT

LEAVES = {f"{name}/{seed}.jpg": drawn_leaf(name, seed) for name in SHAPES for seed in range(5)}
EDITS = {
    "contrast": lambda image: ImageEnhance.Contrast(image).enhance(1.08),
    "smaller": lambda image: image.reduce(2),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
}


def edited(edit):
    return {
        name.replace(".jpg", "-edited.jpg"): encoded(
            EDITS[edit](Image.open(io.BytesIO(data))), "JPEG"
        )
        for name, data in LEAVES.items()
    }


@pytest.mark.parametrize("edit", EDITS)
def test_a_copy_is_held_out_with_its_original_and_counted(tiny_model, tmp_path, edit):
    photos = write_files(tmp_path / "photos", LEAVES | edited(edit))
    model = shortlist.train(photos, tmp_path / "model", backbone=tiny_model)
    group = dict(zip(model.scores.ids, model.scores.groups, strict=True))
    assert all(group[name] == group[name.replace(".jpg", "-edited.jpg")] != "" for name in LEAVES)
    assert any("too like another to test it" in line for line in model.summary)
    assert model.species["photos"].max() <= 5


def test_copies_of_training_photos_cannot_calibrate_it(tiny_model, workspace, tmp_path):
    shortlist.train(write_files(tmp_path / "photos", LEAVES), tmp_path / "m", backbone=tiny_model)
    copies = find_photos(write_files(tmp_path / "copies", edited("contrast")))
    report = add_photos(workspace, "copies", copies, str(tmp_path / "m"), SILENT, calibrate=True)
    (error,) = report.problems["They do not calibrate the model"]
    assert isinstance(error, InputError)
    assert "or on copies of them" in str(error)


def test_bursts_are_found_and_a_tight_or_crowded_class_is_not_one():
    rng = np.random.default_rng(0)
    plants = rng.normal(size=(40, 200)) * np.repeat([1, 1, 1, 0.3], 10)[:, None]
    rows = np.append(np.arange(40), [0, 0, 11, 25])
    features = plants[rows] + 0.2 * rng.normal(size=(44, 200)) * (rows < 30)[:, None]
    assert linked([""] * 44, pairs=burst_pairs(features, rows // 10)).tolist() == rows.tolist()
    crowd = linked([""] * 500, pairs=burst_pairs(rng.normal(size=(500, 2)), np.zeros(500, int)))
    assert np.bincount(crowd).max() <= 20


@pytest.mark.parametrize("name", ["nas-train.zip", "edited-train.zip"])
def test_real_thumbnails_and_edits_leave_the_error_and_the_guarantee(
    real_data, quicker_backbone, tmp_path, name
):
    files = real_data.parent / "field-files"
    control, model = (shortlist.train(files / f, tmp_path / f) for f in ("nas-control.zip", name))
    assert model.top_1_error == pytest.approx(control.top_1_error, abs=0.09)
    fresh = shortlist.score_photos(files / "fresh.zip", model.folder)
    assert LAC(0.1).fit(model.scores).predict(fresh).missed.mean() <= 0.1
