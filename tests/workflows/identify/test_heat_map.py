from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from shortlist.core import LinearHeads
from shortlist.models.classifier import Classifier
from shortlist.workflows.identify.heat_map import HeatMaps


@pytest.mark.parametrize("n_members", [1, 3])
@pytest.mark.parametrize("size", [(70, 70), (143, 78)])
def test_each_name_is_hottest_where_its_own_evidence_lies(n_members, size):
    """One class counts red pixels, and the other blue ones, so surely that neither is in doubt."""
    photo, (width, height) = Image.new("RGB", size), np.array(size) // 7
    photo.paste("red", (width, 2 * height, 2 * width, 3 * height))
    photo.paste("blue", (6 * width + 2, 5 * height + 2, 7 * width, 6 * height))
    encoder = SimpleNamespace(
        prepare=lambda image: (np.array(image) == 255).sum(axis=(0, 1)), features=np.array
    )
    heads = LinearHeads(np.tile(np.eye(3)[[0, 2]], (n_members, 1, 1)), np.zeros((n_members, 2)))
    maps = HeatMaps(photo, Classifier("colours", encoder, heads, ("red", "blue"), ()))
    assert [divmod(maps.heat(column).argmax(), 7) for column in (0, 1)] == [(2, 1), (5, 6)]
    assert maps.probabilities(0) == pytest.approx((1, 0), abs=1e-6)
    green = np.array(maps.picture(1))[..., 1]
    assert green[5 * height + height // 2, 6 * width + width // 2] > 100 > green[0, 0]
