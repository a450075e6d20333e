"""Fitting heads on frozen features, and scoring every photo with heads that never saw it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shortlist.core.heads.folds import assign_folds
from shortlist.core.heads.linear import Heads, LinearHeads
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.scores import validation
from shortlist.core.taxonomy.taxonomy import Taxonomy
from shortlist.core.taxonomy.top_down import TopDownHeads

MEMBERS = 5
FOLDS = 5
_INVERSE_PENALTY = 4.0


@dataclass(frozen=True, eq=False)
class Trained:
    heads: Heads
    """Fitted on every photo."""
    out_of_fold: Floats
    """Probabilities, members × n × C."""
    testable: Bools
    """False where a photo's fold holds all there is of its class, so that it had to be missed."""


def train(
    features: Floats,
    labels: Ints,
    units: Ints,
    *,
    taxonomy: Taxonomy | None = None,
    seed: int = 0,
    on_fit: Callable[[int, int], None] = lambda done, total: None,
) -> Trained:
    """An ensemble of linear heads, each on half the features and its own weighting of the units.

    The weights are the Bayesian bootstrap's, which never drop a class's only photo. They alone
    leave the members agreeing even on species that none has seen; the halves make them differ.
    With a taxonomy of the classes, each member is a top-down classifier.
    """
    n_classes, rng = int(labels.max()) + 1, np.random.default_rng(seed)
    folds = assign_folds(labels, units, FOLDS, seed)
    weights = rng.exponential(size=(MEMBERS, units.max() + 1))[:, units]
    halves = [rng.permutation(features.shape[1]) % 2 == 0 for _ in range(MEMBERS)]
    softmaxes = _softmaxes(labels, n_classes, taxonomy)

    def fit(rows: Bools, round_number: int) -> Heads:
        matrices = np.zeros((MEMBERS, sum(n for _, n in softmaxes), features.shape[1]), np.float32)
        biases = np.zeros(matrices.shape[:2], np.float32)
        for member, half in enumerate(halves):
            parts, seen = [], features[:, half]
            for targets, width in softmaxes:
                on_fit(round_number * MEMBERS + member, (FOLDS + 1) * MEMBERS)
                taught = rows & (targets >= 0)
                parts.append(
                    fit_softmax(seen[taught], targets[taught], weights[member, taught], width)
                )
            matrices[member][:, half], biases[member] = map(
                np.concatenate, zip(*parts, strict=True)
            )
        return (
            TopDownHeads(taxonomy, matrices, biases) if taxonomy else LinearHeads(matrices, biases)
        )

    out_of_fold = np.full((MEMBERS, len(labels), n_classes), 1 / n_classes, np.float32)
    testable = np.zeros(len(labels), bool)
    for fold in range(FOLDS):
        held = folds == fold
        if held.any() and not held.all():
            out_of_fold[:, held] = validation.softmax(fit(~held, fold).logits(features[held]))
            testable[held] = np.isin(labels[held], labels[~held])
    return Trained(fit(np.ones(len(labels), bool), FOLDS), out_of_fold, testable)


def _softmaxes(labels: Ints, n_classes: int, taxonomy: Taxonomy | None) -> list[tuple[Ints, int]]:
    """For each softmax: every photo's right answer, or −1 if it is not asked; and its width."""
    if taxonomy is None:
        return [(labels, n_classes)]
    tree, softmaxes = taxonomy.tree, list[tuple[Ints, int]]()
    for group in tree.groups:
        child_of = np.full(n_classes, -1)
        for place, child in enumerate(tree.children[group]):
            child_of[tree.columns([child])] = place
        softmaxes.append((child_of[labels], len(tree.children[group])))
    return softmaxes


def fit_softmax(
    features: Floats, labels: Ints, weights: Floats, n_classes: int
) -> tuple[Floats, Floats]:
    """Logistic regression on standardised features, as weights and biases for the raw ones.

    A class with no photo gets a bias of −∞, unless none has any.
    """
    from sklearn.linear_model import LogisticRegression

    matrix = np.zeros((n_classes, features.shape[1]), np.float32)
    bias = np.full(n_classes, -np.inf if len(labels) else 0, np.float32)
    present = np.unique(labels)
    bias[present] = 0
    if len(present) > 1:
        mean, spread = features.mean(axis=0), features.std(axis=0)
        # A feature that barely varied must not blow up when a new photo moves it.
        spread = np.maximum(spread, max(0.01 * float(spread.mean()), 1e-6))
        regression = LogisticRegression(C=_INVERSE_PENALTY, solver="newton-cg")
        with warnings.catch_warnings(action="ignore"):  # Of line searches at float32's limit.
            regression.fit((features - mean) / spread, labels, weights)
        fitted = present[-len(regression.coef_) :]  # Two classes need one row.
        matrix[fitted] = regression.coef_ / spread
        bias[fitted] = regression.intercept_ - matrix[fitted] @ mean
    return matrix, bias
