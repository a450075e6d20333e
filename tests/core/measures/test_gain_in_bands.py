import numpy as np
import pytest

from shortlist.core import Scores, gain_curve


@pytest.mark.parametrize("decimals", [2, 7])
def test_the_curve_is_the_same_when_its_entries_are_sorted_in_bands(monkeypatch, decimals):
    rng = np.random.default_rng(0)
    probs, labels = rng.dirichlet([0.3] * 9, 701).round(decimals), rng.integers(9, size=701)
    whole = gain_curve(Scores(probs, labels=labels)).to_frame()
    monkeypatch.setattr("shortlist.core.measures.gain._SORTED_AT_ONCE", 0)
    np.testing.assert_allclose(
        gain_curve(Scores(probs, labels=labels)).to_frame(), whole, atol=1e-12
    )
