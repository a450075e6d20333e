"""Each rule against a search through every assignment of sets, on three rows of four classes."""

import math

import numpy as np
import pytest
from problems import EveryAssignment, problem, smooth, votes

from shortlist.core import (
    AverageError,
    AverageK,
    HybridError,
    HybridSize,
    PlantNet,
    PointwiseError,
    Threshold,
    TopK,
)

EXACT = 1e-12


@pytest.fixture(scope="module", params=[smooth, votes])
def cases(request):
    problems = [problem(request.param, seed, 3, 4) for seed in range(60)]
    return [(probs, scores, EveryAssignment(probs)) for probs, scores in problems]


def sets_of(rule, scores):
    return rule.fit(scores).predict(scores)


@pytest.mark.parametrize("k", [1, 2, 3, 9])
def test_top_k_has_the_most_mass_with_k_per_row(cases, k):
    for _, scores, every in cases:
        best = every.total_mass[(every.sizes <= k).all(axis=1)].max()
        assert sets_of(TopK(k), scores).mass.sum() == pytest.approx(best)


@pytest.mark.parametrize("price", [0, 0.125, 0.3, 0.9])
def test_threshold_minimises_error_plus_price_times_size(cases, price):
    for _, scores, every in cases:
        sets = sets_of(Threshold(price), scores)
        best = (price * every.total_size - every.total_mass).min()
        assert price * sets.sizes.sum() - sets.mass.sum() == pytest.approx(best)


@pytest.mark.parametrize("mean_size", [0.2, 0.7, 1, 1.5, 2, 3.4, 5])
@pytest.mark.parametrize("k", [None, 1, 2, 3])
def test_budget_rules_have_the_most_mass_and_waste_nothing(cases, mean_size, k):
    rule = AverageK(mean_size) if k is None else HybridSize(mean_size, k)
    for _, scores, every in cases:
        allowed = (every.total_size <= 3 * mean_size) & (every.sizes <= (k or 4)).all(axis=1)
        best = every.total_mass[allowed].max()
        sets = sets_of(rule, scores)
        assert sets.mass.sum() == pytest.approx(best)
        assert sets.sizes.sum() == every.total_size[every.total_mass >= best - EXACT].min(
            where=allowed[every.total_mass >= best - EXACT], initial=99
        )


@pytest.mark.parametrize("error", [0, 0.05, 0.25, 0.6])
def test_pointwise_error_has_the_smallest_sets_that_reach_the_mass(cases, error):
    for _, scores, every in cases:
        allowed = (every.mass >= 1 - error - 1e-6).all(axis=1)
        sizes = sets_of(PointwiseError(error), scores).sizes
        assert (sizes == every.sizes[allowed].min(axis=0)).all()


def smallest_by_threshold(probs, labels, floor, mean_error):
    """The smallest of floor ∪ {p ≥ λ}, over every λ, that covers enough labels."""
    masks = [floor | (probs >= level) for level in [np.inf, *probs.ravel()]]
    needed = math.ceil(3 * (1 - mean_error))
    return min((m for m in masks if m[np.arange(3), labels].sum() >= needed), key=np.sum)


@pytest.mark.parametrize("mean_error", [0, 0.4, 0.7])
def test_average_error_is_the_smallest_at_the_coverage_it_reaches(cases, mean_error):
    for probs, scores, every in cases:
        sets = sets_of(AverageError(mean_error), scores)
        nothing = np.zeros_like(probs, dtype=bool)
        wanted = smallest_by_threshold(probs, scores.labels, nothing, mean_error)
        assert (sets.to_mask() == wanted).all()
        as_good = every.total_mass >= sets.mass.sum() - EXACT
        assert sets.sizes.sum() == every.total_size[as_good].min()


@pytest.mark.parametrize("mean_error", [0, 0.4])
@pytest.mark.parametrize("error", [0.1, 0.3, 0.6])
def test_hybrid_error_is_the_smallest_at_the_coverage_it_reaches(cases, mean_error, error):
    for probs, scores, every in cases:
        sets = sets_of(HybridError(mean_error, error), scores)
        floor = sets_of(PointwiseError(error), scores).to_mask()
        wanted = smallest_by_threshold(probs, scores.labels, floor, mean_error)
        assert (sets.to_mask() == wanted).all()
        allowed = (every.mass >= 1 - error - 1e-6).all(axis=1)
        as_good = allowed & (every.total_mass >= sets.mass.sum() - EXACT)
        assert sets.sizes.sum() == every.total_size[as_good].min()


@pytest.mark.parametrize(("threshold", "error"), [(0.005, 0.01), (0.2, 0.1), (0.6, 0.3)])
def test_plantnet_has_the_most_mass_within_both_limits(cases, threshold, error):
    for probs, scores, every in cases:
        longest = every.sizes[(every.mass >= 1 - error - 1e-6).all(axis=1)].min(axis=0)
        improbable = (every.masks & (probs < threshold)).any(axis=(1, 2))
        best = every.total_mass[(every.sizes <= longest).all(axis=1) & ~improbable].max()
        assert sets_of(PlantNet(threshold, error), scores).mass.sum() == pytest.approx(best)
