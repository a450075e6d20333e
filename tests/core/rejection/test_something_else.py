"""On simulated familiarity, where the truth is known."""

import numpy as np
import pytest
from scipy import stats

from shortlist.core import LAC, Scores
from shortlist.core.rejection.something_else import (
    Allowance,
    LackingSpecies,
    chance_of,
    mixed_calibration,
    share_lacking,
)

TRUTH = stats.beta(0.5, 6)
LACKING = LackingSpecies(TRUTH.rvs(2000, random_state=0), 2000)


def photos(rng, n, share):
    """Their scores, with 3 as a lacking species' label, and their evidence."""
    probs, is_lacking = rng.dirichlet([0.2] * 3, n), rng.random(n) < share
    labels = np.where(is_lacking, 3, (rng.random((n, 1)) > probs.cumsum(axis=1)).sum(axis=1))
    familiarity = np.where(is_lacking, TRUTH.rvs(n, random_state=rng), rng.random(n))
    return probs, labels, LACKING.evidence(familiarity)


def test_the_evidence_is_a_falling_density_near_the_true_one():
    ranks = np.arange(1, 2002) / 2001
    evidence = LACKING.evidence(ranks)
    assert evidence.mean() == pytest.approx(1)
    assert (np.diff(evidence) <= 1e-9).all()
    assert evidence[40:600] == pytest.approx(TRUTH.pdf(ranks[40:600]), rel=0.2)


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9])
def test_the_share_and_the_chances_are_true_and_the_guarantee_holds(share):
    rng = np.random.default_rng(1)
    probs, labels, evidence = photos(rng, 4000, share)
    found = share_lacking(evidence)
    grid = np.linspace(0.001, 0.999, 999)[:, None]
    likelihood = np.log(1 - grid + grid * evidence).sum(axis=1)
    assert found == pytest.approx(grid[likelihood.argmax(), 0], abs=0.005)
    assert found == pytest.approx(share, abs=0.03)
    chances = chance_of(found, evidence)
    for rows in chances < 0.2, chances > 0.6:
        if rows.sum() > 200:
            assert (labels[rows] == 3).mean() == pytest.approx(chances[rows].mean(), abs=0.08)

    known, names, of_known = photos(rng, 2000, 0)
    calibration = mixed_calibration(Scores(known, labels=names), of_known, LACKING, found)
    sets = (
        Allowance(chances).apply(Scores(probs)).count_at_least(LAC(0.1).fit(calibration).threshold)
    )
    missed = Allowance(chances).apply(Scores(probs)).rank_of(labels) > sets
    assert 0.03 < missed.mean() < 0.11


def test_one_photo_starts_from_a_quarter_even_without_trials():
    assert share_lacking(np.ones(1)) == pytest.approx(0.25)
    low, high = LackingSpecies(np.empty(0), 20).evidence(np.array([0.05, 0.9]))
    assert low > 1 > high


def test_a_model_whose_lacking_species_look_known_cannot_tell():
    assert LACKING.can_be_told
    assert not LackingSpecies(np.linspace(0.01, 1, 100), 100).can_be_told
