"""The benchmarks' own code, on a little of the real data."""

import runpy
from pathlib import Path

from shortlist.data.photos.finding import find_photos
from shortlist.models.catalogue import BACKBONE

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"


def test_training_on_six_species_of_leaves(real_data, downloadable, tmp_path):
    downloadable(BACKBONE.id)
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
