"""Logistic regression, as weights and biases."""

import warnings

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints

_INVERSE_PENALTY = 4.0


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
