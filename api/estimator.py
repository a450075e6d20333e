"""Sets from any scikit-learn classifier."""

from __future__ import annotations

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import (
    GridSearchCV,
    GroupShuffleSplit,
    RandomizedSearchCV,
    ShuffleSplit,
)
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, check_consistent_length, get_tags, indexable
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted, column_or_1d

from shortlist.core import LAC, InputError, Rule, Scores, Sets
from shortlist.core.numerics.arrays import Floats, Ints


class SetClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Wrap a scikit-learn classifier, and give it `predict_set`.

    `fit` keeps some samples away from the classifier, and fits the rule on those. A classifier
    that is already trained goes inside scikit-learn's `FrozenEstimator`, and then every sample
    fits the rule.

    Args:
        estimator: A classifier or a pipeline, with `predict_proba` or `decision_function`.
        rule: How to choose the sets. By default `LAC(0.1)`, which misses at most 10% on average.
        calibration_size: The share, or the number, of samples that are kept for the rule. Whole
            groups make that approximate.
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

    def fit(self, X: Any, y: Any, *, groups: Any = None, sample_weight: Any = None) -> Self:
        """Train the classifier and fit the rule, each on samples of its own.

        Args:
            X: The samples.
            y: Their labels.
            groups: Each sample's specimen or patient. A group is never split between the two.
            sample_weight: For the classifier. The rule counts each sample once, as its guarantee
                requires, but leaves out those of weight zero.
        """
        rule, y = self.rule or LAC(0.1), column_or_1d(y, warn=True)
        check_classification_targets(y)
        learns = rule.needs != "nothing" or self.scaling is not None
        check_consistent_length(X, y, groups, sample_weight)
        weights = None if sample_weight is None else column_or_1d(sample_weight)
        kept: Ints = np.arange(len(y)) if weights is None else np.flatnonzero(weights)
        training = kept
        if not len(kept) and weights is not None:
            raise InputError("Every sample's weight is zero. Give some a weight above that.")
        is_frozen = isinstance(self.estimator, FrozenEstimator)
        if learns and not is_frozen:
            training, kept = self._split(kept, groups)
        X_train, X_rule = (_safe_indexing(*indexable(X), rows) for rows in (training, kept))
        y_rule, more = y[kept], {}
        if weights is not None and not is_frozen:
            more[f"{_path_to_last_step(self.estimator)}sample_weight"] = weights[training]
        if groups is not None and isinstance(self.estimator, GridSearchCV | RandomizedSearchCV):
            more["groups"] = np.asarray(groups)[training]
        self.estimator_ = clone(self.estimator).fit(X_train, y[training], **more)
        self.classes_ = unique_labels(y, self.estimator_.classes_)
        self.rule_ = rule.fit(self._scores(X_rule), y_rule, scaling=self.scaling)
        return self

    def _split(self, rows: Ints, groups: Any) -> tuple[Ints, Ints]:
        splitter = ShuffleSplit if groups is None else GroupShuffleSplit
        size = self.calibration_size
        if groups is not None and isinstance(size, Integral):  # The splitter would count groups.
            size = size / len(rows)
        split = splitter(1, test_size=size, random_state=self.random_state).split
        training, kept = next(
            split(rows, groups=None if groups is None else np.asarray(groups)[rows])
        )
        return rows[training], rows[kept]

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


def _path_to_last_step(estimator: Any) -> str:
    """How a pipeline addresses an argument to its classifier, unless it routes them itself."""
    if not isinstance(estimator, Pipeline) or get_config()["enable_metadata_routing"]:
        return ""
    name, last = estimator.steps[-1]
    return f"{name}__{_path_to_last_step(last)}"
