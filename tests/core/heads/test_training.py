import numpy as np
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from shortlist.core import Scores
from shortlist.core.heads.folds import assign_folds
from shortlist.core.heads.logistic import fit_softmax
from shortlist.core.heads.training import train
from shortlist.core.rejection.references import FALSE_ALARMS, References
from shortlist.core.rejection.verdicts import Verdict, members_disagree, verdicts


@pytest.mark.parametrize("present", [(0, 1, 2, 3), (1, 3), (0, 2, 3)])
def test_a_head_is_logistic_regression_on_standardised_features(present):
    rng = np.random.default_rng(0)
    labels = rng.choice(present, 120)
    features = (rng.normal(size=(120, 5)) + np.eye(5)[labels]) * [1, 2, 3, 4, 5] + 7
    weights, bias = fit_softmax(features, labels, np.ones(120), 4)
    peer = make_pipeline(StandardScaler(), LogisticRegression(C=4, tol=1e-8)).fit(features, labels)
    probs = softmax(features @ weights.T + bias, axis=1)
    np.testing.assert_allclose(probs[:, present], peer.predict_proba(features), atol=2e-3)


@pytest.mark.parametrize("seed", range(10))
def test_folds_keep_a_unit_whole_and_spread_a_class(seed):
    rng = np.random.default_rng(seed)
    units = rng.integers(40, size=150)
    labels = rng.integers(12, size=40)[units]
    folds = assign_folds(labels, units, 5, seed)
    assert all(len(set(folds[units == unit])) == 1 for unit in units)
    for label in set(labels):
        assert len(set(folds[labels == label])) == min(5, len(set(units[labels == label])))


def test_repeats_of_a_specimen_do_not_flatter_the_scores():
    rng = np.random.default_rng(0)
    units = np.arange(300) // 5
    labels, features = rng.integers(2, size=60)[units], rng.normal(size=(60, 200))[units]

    def error(units):
        return (train(features, labels, units).out_of_fold.mean(0).argmax(1) != labels).mean()

    assert error(np.arange(300)) < 0.05
    assert error(units) > 0.3


def test_nearest_references_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(200, 8)), rng.integers(3, size=200)
    new = rng.normal(size=(10, 8))
    references = References(features, labels, np.arange(200))
    distances, order = (
        NearestNeighbors(n_neighbors=200, metric="cosine").fit(features).kneighbors(new)
    )
    np.testing.assert_allclose(references.distances(new), distances[:, 0], atol=1e-5)
    assert references.most_similar(new[:1], 2, 3) == [r for r in order[0] if labels[r] == 2][:3]


def test_false_alarms_stay_at_their_rate_though_references_repeat():
    rng = np.random.default_rng(0)
    specimens = np.arange(3000) // 2
    references = References(rng.normal(size=(1500, 8))[specimens], specimens * 0, specimens)
    rate = references.unfamiliar(rng.normal(size=(5000, 8))).mean()
    assert rate == pytest.approx(FALSE_ALARMS, abs=0.01)


def test_the_four_verdicts():
    first = [[0.95, 0.05], [0.55, 0.45], [0.95, 0.05], [0.95, 0.05]]
    second = [[0.9, 0.1], [0.45, 0.55], [0.05, 0.95], [0.95, 0.05]]
    scores = Scores([first, second])
    found = verdicts(scores, 0.2, disagree=members_disagree(scores), unfamiliar=np.arange(4) == 3)
    assert found.tolist() == list(Verdict)
