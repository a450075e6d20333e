import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from shortlist import SetClassifier
from shortlist.core import LAC, AverageK, InputError, TopK, evaluate

X, Y = load_digits(return_X_y=True)
ORDER = np.random.default_rng(0).permutation(len(Y))
X, Y = X[ORDER], Y[ORDER]


# Repeating a sample changes which ones are kept for the rule, so those checks get a rule that
# learns nothing, and no split.
REPEATING = "check_sample_weight_equivalence"


@parametrize_with_checks([SetClassifier(LogisticRegression())])
def test_scikit_learns_own_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")
    if check.func.__name__.startswith(REPEATING):
        estimator = SetClassifier(LogisticRegression(tol=1e-12, solver="newton-cholesky"), TopK(1))
    check(estimator)


@pytest.mark.parametrize("inner", [GaussianNB(), RidgeClassifier()], ids=repr)
@pytest.mark.parametrize(
    "names", [np.arange(1, 11), np.arange(-1, 9), np.array(list("jihgfedcba"))]
)
def test_it_covers_as_promised_whatever_the_labels_are_called(inner, names):
    model = SetClassifier(inner, LAC(0.2), calibration_size=0.5).fit(X[:1000], names[Y[:1000]])
    mask = model.predict_set(X[1000:]).to_mask()
    covered = mask[model.classes_ == names[Y[1000:], None]].mean()
    # 500 samples set the cut and 797 measure it, so one standard deviation is 2.3 points.
    assert covered == pytest.approx(0.8, abs=0.07)
    assert evaluate(model.predict_set(X[1000:]), names[Y[1000:]]).coverage == pytest.approx(covered)
    assert (model.predict(X) == model.estimator_.predict(X)).all()


def test_a_frozen_classifier_leaves_every_sample_to_the_rule():
    trained = GaussianNB().fit(X[:600], Y[:600])
    model = clone(SetClassifier(FrozenEstimator(trained), LAC(0.3))).fit(X[600:], Y[600:])
    label_probs = trained.predict_proba(X[600:])[np.arange(1197), Y[600:]]
    assert model.rule_.threshold == np.sort(label_probs)[::-1][int(np.ceil(1198 * 0.7)) - 1]


def test_in_a_pipeline_around_one_and_in_a_search():
    table = pd.DataFrame(X).add_prefix("pixel ")
    inside = make_pipeline(StandardScaler(), SetClassifier(RidgeClassifier(), TopK(2)))
    around = SetClassifier(make_pipeline(StandardScaler(), RidgeClassifier()), TopK(2))
    sets = clone(inside).fit(table, Y).predict(table, return_sets=True)
    assert (sets.to_mask() == around.fit(table, Y).predict_set(table).to_mask()).all()

    def coverage(model, X, y):
        return evaluate(model.predict_set(X), y).coverage

    grid = {"rule": [TopK(1), AverageK(3)], "estimator__ridgeclassifier__alpha": [1, 10]}
    assert GridSearchCV(around, grid, scoring=coverage, cv=2).fit(table, Y).best_params_[
        "rule"
    ] == AverageK(3)


def test_a_class_that_only_the_rule_saw_is_a_miss_and_no_fault():
    trained = FrozenEstimator(GaussianNB().fit(X[Y > 0], Y[Y > 0]))
    model = SetClassifier(trained, LAC(0.5)).fit(X, Y)
    assert model.classes_.tolist() == list(range(10))
    assert not model.predict_set(X).contains(0).any()


def test_a_classifier_that_cannot_rank_is_refused():
    with pytest.raises(InputError, match="neither predict_proba nor decision_function"):
        SetClassifier(OutputCodeClassifier(GaussianNB())).fit(X, Y)


def test_a_group_is_never_split_and_weights_reach_the_classifier():
    seen = {}

    class Noting(LogisticRegression):
        def fit(self, X, y, sample_weight=None):
            seen.update(groups=X[:, 0], weights=sample_weight)
            return super().fit(X, y)

    groups = np.arange(200) // 5
    X, y = np.c_[groups, np.arange(200) % 2], np.arange(200) % 2
    SetClassifier(make_pipeline(Noting())).fit(X, y, groups=groups, sample_weight=groups + 1)
    assert np.unique(seen["groups"], return_counts=True)[1].tolist() == [5] * 30
    assert (seen["weights"] == seen["groups"] + 1).all()


def test_groups_and_weights_reach_a_search_and_a_nested_pipeline():
    rng = np.random.default_rng(0)
    X, y, groups = rng.random((400, 2)), np.arange(400) % 2, np.arange(400) // 4
    search = GridSearchCV(GaussianNB(), {"var_smoothing": [1e-9]}, cv=GroupKFold(2))
    model = SetClassifier(search, calibration_size=120).fit(X, y, groups=groups)
    assert model.estimator_.best_estimator_.class_count_.sum() == 280
    nested = make_pipeline(make_pipeline(GaussianNB()))
    model = SetClassifier(nested, calibration_size=100).fit(X, y, sample_weight=np.full(400, 2))
    assert model.estimator_[-1][-1].class_count_.sum() == 600
