import numpy as np
import pytest
from problems import look_alikes

from shortlist.core import Scores, count_classes

USUAL, SITE = [2, 2, 2, 2, 2], [1, 0, 1, 1, 7]
MODELS = {
    "calibrated": {"usual": USUAL},
    "too sure": {"usual": USUAL, "sharpness": 3},
    "drawn to one name": {"usual": [2, 2, 2, 8, 1]},
}


@pytest.mark.parametrize("model", MODELS.values(), ids=list(MODELS))
@pytest.mark.parametrize("n_calibration", [150, 2000])
def test_counts_beat_best_names_and_their_intervals_cover(model, n_calibration):
    covered, errors, widths = [], [], []
    for seed in range(25):
        batch = look_alikes(100 + seed, 400, SITE, **model)
        table = count_classes(look_alikes(seed, n_calibration, USUAL, **model), batch).to_frame()
        truth = batch.label_counts
        covered.append((table["count_low"] <= truth) & (truth <= table["count_high"]))
        errors.append([abs(table[column] - truth).sum() for column in ("count", "named")])
        widths.append(table["count_high"] - table["count_low"])
        assert table["count"].sum() == pytest.approx(400, abs=0.3)
        assert table["count"].between(table["count_low"], table["count_high"]).all()
    corrected, plain = np.mean(errors, axis=0)
    assert corrected < 0.6 * plain
    assert np.mean(covered) >= 0.9
    assert np.mean(widths, axis=0)[0] < 20  # The class that nothing is taken for.


def test_fewer_calibration_samples_widen_the_interval():
    batch = look_alikes(1, 2000, SITE, USUAL)
    few, many = (
        np.ptp(count_classes(look_alikes(0, n, USUAL), batch)[-1].count_interval)
        for n in (100, 10_000)
    )
    assert few > 2 * many


def test_a_calibration_without_a_mistake_does_not_make_the_counts_certain():
    calibration = Scores([[0.7, 0.3], [0.3, 0.7]] * 20, labels=[0, 1] * 20)
    low, high = count_classes(calibration, [[0.55, 0.45]] * 50)[0].count_interval
    assert high - low >= 10
