"""The benchmarks' own code, on a little data."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from drawn_leaves import SHAPES, drawn_leaf
from media import picture, zipped

from shortlist.core import Scores, adaptive_gain, reliability
from shortlist.data import read_scores
from shortlist.data.photos.finding import find_photos, uploaded_photos
from shortlist.models.catalogue import BACKBONE

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_training_on_six_species_of_leaves(real_data, quicker_backbone, monkeypatch, tmp_path):
    monkeypatch.setenv("SHORTLIST_PRECISION", "float32")  # One photo decides these figures.
    measure = runpy.run_path(BENCHMARKS / "training_on_photos.py")["measure"]
    leaves = find_photos(real_data / "leaves")
    oaks = [photo for photo in leaves if photo.name.startswith("Quercus")]
    photos = [photo for row, photo in enumerate(oaks[: 6 * 40]) if row % 40 < 30]
    others = find_photos(real_data / "cifar10/test_images_jpeg.zip")[::500]
    figures = measure(photos, others, tmp_path, tmp_path / "cache")
    assert figures["top-1 error"] <= 0.095
    assert figures["average-2 error"] <= 0.012
    assert figures["others unfamiliar"] >= 0.95
    # Of 60 photos, a rate of 5% stays under these 99 times in 100.
    assert figures["lac error"] <= 8 / 60
    assert figures["kept out unfamiliar"] <= 8 / 60


def test_training_on_drawn_leaves_tells_them_from_other_pictures(tiny_model, monkeypatch, tmp_path):
    monkeypatch.setattr(
        "shortlist.workflows.training.train.BACKBONE", replace(BACKBONE, id=tiny_model)
    )
    measure = runpy.run_path(BENCHMARKS / "training_on_photos.py")["measure"]
    files = {f"{name}/{seed}.jpg": drawn_leaf(name, seed) for name in SHAPES for seed in range(30)}
    others = {f"{seed}.jpg": picture(seed) for seed in range(20)}
    photos, strange = (uploaded_photos("a.zip", zipped(part)) for part in (files, others))
    figures = measure(photos, strange, tmp_path, tmp_path / "cache")
    assert figures["others unfamiliar"] >= 0.95
    # Of 70 photos, a rate of 5% stays under these 99 times in 100.
    assert figures["lac error"] <= 8 / 70
    assert figures["kept out unfamiliar"] <= 8 / 70


def test_the_workload_is_calibrated_and_unevenly_ambiguous(workload):
    probs, labels = workload(20_000)
    scores = Scores(probs, labels=labels)
    gain = adaptive_gain(scores, 2)
    assert reliability(scores).ece < 0.01
    assert gain.top_k_error == pytest.approx(gain.expected_top_k_error, abs=0.01)
    assert gain.gain_interval[0] > 0.01


def test_the_guarantees_on_field_data(trees):
    measure = runpy.run_path(BENCHMARKS / "field_data.py")["measure"]
    figures = measure(read_scores(trees[0]), draws=5)
    assert figures["long-tailed model, prevalence: mean over classes"] < 0.115
    assert figures["shift: 200 from a tenth"] == 1
    assert figures["hardest, adapted: error"] < 0.12 < figures["hardest, lac: error"]
    assert figures["promise, tested: answered"] > 0.7 * figures["promise, untested: answered"]
    assert figures["counts, hardest: covered"] > 0.9
    assert figures["counts, hardest: error of count"] < figures["counts, hardest: error of named"]


def test_wild_percentages_and_lists_allow_for_missing_species(
    real_data, quicker_backbone, monkeypatch, tmp_path
):
    monkeypatch.syspath_prepend(BENCHMARKS)
    benchmark = runpy.run_path(BENCHMARKS / "missing_species.py")
    species = [photos[:20] for photos in benchmark["by_species"](find_photos(real_data / "wild"))]
    found = benchmark["measure"](species[:16], 1, tmp_path, tmp_path / "cache")
    assert found["best name said wrong"] == pytest.approx(found["really wrong"], abs=0.05)
    assert max(found["wrong among names over 95%"]) <= 0.03
    assert min(found["known with such a name"]) >= 0.4
    assert max(found["pointwise-error misses"]) <= 0.05
