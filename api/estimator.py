"""Sets from any scikit-learn classifier."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import train_test_split
from sklearn.utils import get_tags
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, column_or_1d

from shortlist.core import LAC, InputError, Rule, Scores, Sets
from shortlist.core.numerics.arrays import Floats


class SetClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Wrap a scikit-learn classifier, and give it `predict_set`.

    `fit` keeps some samples away from the classifier, and fits the rule on those. A classifier
    that is already trained goes inside scikit-learn's `FrozenEstimator`, and then every sample
    fits the rule.

    Args:
        estimator: A classifier or a pipeline, with `predict_proba` or `decision_function`.
        rule: How to choose the sets. By default `LAC(0.1)`, which misses at most 10% on average.
        calibration_size: The share, or the number, of samples that are kept for the rule.
        scaling: "temperature", "vector" or "matrix", to correct the probabilities first.
        keep_top: Whether to add the best class to a set that would be empty.
        random_state: The seed that chooses the samples for the rule.

    Attributes:
        classes_: The labels, in the order of the columns of `predict_proba` and of the sets.
        estimator_: The trained classifier.
        rule_: The fitted rule.

    Examples:
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.naive_bayes import GaussianNB
        >>> X, y = load_iris(return_X_y=True)
        >>> model = shortlist.SetClassifier(GaussianNB(), LAC(0.05)).fit(X[::2], y[::2])
        >>> evaluate(model.predict_set(X[1::2]), y[1::2]).coverage > 0.9
        True
    """

    def __init__(
        self,
        estimator: Any,
        rule: Rule | None = None,
        *,
        calibration_size: float = 0.25,
        scaling: str | None = None,
        keep_top: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.estimator = estimator
        self.rule = rule
        self.calibration_size = calibration_size
        self.scaling = scaling
        self.keep_top = keep_top
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Train the classifier and fit the rule, each on samples of its own."""
        rule, y = self.rule or LAC(0.1), column_or_1d(y, warn=True)
        check_classification_targets(y)
        learns = rule.needs != "nothing" or self.scaling is not None
        X_train, X_rule, y_train, y_rule = X, X, y, y
        if learns and not isinstance(self.estimator, FrozenEstimator):
            X_train, X_rule, y_train, y_rule = train_test_split(
                X, y, test_size=self.calibration_size, random_state=self.random_state
            )
        self.estimator_ = clone(self.estimator).fit(X_train, y_train)
        self.classes_ = unique_labels(y, self.estimator_.classes_)
        self.rule_ = rule.fit(self._scores(X_rule), y_rule, scaling=self.scaling)
        return self

    def predict_set(self, X: Any) -> Sets:
        """A set of classes for each sample. `to_mask()` gives them as a samples × classes array."""
        check_is_fitted(self)
        sets = self.rule_.predict(self._scores(X))
        return sets.keep_top() if self.keep_top else sets

    def predict_proba(self, X: Any) -> Floats:
        """The probabilities that the sets are chosen from, after any scaling."""
        check_is_fitted(self)
        return self._scores(X).through(self.rule_.steps).to_dense()

    def predict(self, X: Any, *, return_sets: bool = False) -> NDArray[Any] | Sets:
        """The most probable class of each sample.

        A `Pipeline` has no `predict_set`, but passes `return_sets=True` on to its last step.
        """
        if return_sets:
            return self.predict_set(X)
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    @property
    def n_features_in_(self) -> int:
        return int(self.estimator_.n_features_in_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags

    def _scores(self, X: Any) -> Scores:
        """A class that the classifier never saw has probability zero."""
        if hasattr(self.estimator_, "predict_proba"):
            known = self.estimator_.predict_proba(X)
        elif hasattr(self.estimator_, "decision_function"):
            margins = self.estimator_.decision_function(X)
            known = softmax(np.c_[-margins, margins] / 2 if margins.ndim == 1 else margins, axis=1)
        else:
            raise InputError(
                f"{type(self.estimator).__name__} has neither predict_proba nor decision_function, "
                "so it cannot rank the classes. Use a classifier that has one."
            )
        probs = np.zeros((len(known), len(self.classes_)))
        probs[:, np.searchsorted(self.classes_, self.estimator_.classes_)] = known
        return Scores(probs, classes=self.classes_)
