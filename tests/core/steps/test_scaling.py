import numpy as np
import pytest
from problems import drawn_labels, problem, smooth, votes
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss

from shortlist.core import InputError, Scaling, Scores, fit_scaling, reliability


@pytest.fixture(scope="module")
def distorted():
    rng = np.random.default_rng(0)
    truth = smooth(rng, 3000, 4)
    logits = np.log(truth) * [2, 3, 1.5, 2] + [1, 0, -1, 0]
    return Scores(logits=logits, labels=drawn_labels(rng, truth))


@pytest.mark.parametrize("factor", [0.4, 1, 3, 40])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_known_temperature_is_recovered(factor, dtype):
    probs, scores = problem(smooth, 0, 4000, 5)
    warped = Scores(logits=(factor * np.log(probs) + 7).astype(dtype), labels=scores.labels)
    assert fit_scaling(warped).temperature == pytest.approx(factor, rel=0.06)


@pytest.mark.parametrize("method", ["temperature", "vector"])
def test_the_loss_is_the_least_that_a_general_optimiser_finds(distorted, method):
    z, rows = np.log(distorted.to_dense()), np.arange(len(distorted))

    def loss(x):
        logits = z * x[0] if method == "temperature" else z * x[:4] + x[4:]
        return -log_softmax(logits, axis=1)[rows, distorted.labels].mean()

    least = minimize(loss, np.ones(8)).fun
    ours = reliability(fit_scaling(distorted, method).apply(distorted)).log_loss
    assert ours == pytest.approx(least, abs=1e-6)


def test_matrix_scaling_is_logistic_regression_on_log_probabilities(distorted):
    z = np.log(distorted.to_dense())
    peer = LogisticRegression(C=np.inf, tol=1e-9, max_iter=5000).fit(z, distorted.labels)
    scaled = fit_scaling(distorted, "matrix").apply(distorted)
    assert scaled.to_dense() == pytest.approx(peer.predict_proba(z), abs=2e-3)


def test_matrix_scaling_is_refused_with_fewer_rows_than_parameters(distorted):
    assert fit_scaling(distorted.take(slice(20)), "matrix").method == "matrix"
    with pytest.raises(InputError, match="20 parameters for 4 classes, and only 19 labelled rows"):
        fit_scaling(distorted.take(slice(19)), "matrix")


@pytest.mark.parametrize("method", ["temperature", "vector", "matrix"])
def test_zeros_and_missing_labels_do_no_harm(method):
    probs, _ = problem(votes, 0, 200, 3)
    scores = Scores(probs, labels=np.random.default_rng(0).integers(-1, 3, size=200))
    scaled = fit_scaling(scores, method).apply(scores)
    assert scaled.total_mass == pytest.approx(1)
    assert reliability(scaled).log_loss < reliability(scores).log_loss


def test_a_fit_that_cannot_be_trusted_says_so():
    always_right = Scores([[0.6, 0.3, 0.1], [0.3, 0.6, 0.1]], labels=[0, 1])
    assert "its limit" in fit_scaling(always_right).notes[0]
    assert "no sample of 1 of the classes" in fit_scaling(always_right, "vector").notes[-1]


def test_an_ensemble_is_scaled_after_averaging():
    ensemble = Scores(logits=np.log([[[0.9, 0.1]], [[0.6, 0.4]]]))
    assert Scaling(0.5).apply(ensemble).to_dense()[0] == pytest.approx([0.9, 0.1])


def test_scaled_scores_keep_their_samples_and_record_the_step():
    _, scores = problem(smooth, 0, 10, 3)
    part = scores.take([7, 2, 5])
    scaled = Scaling(2).apply(part)
    assert (scaled.ids, scaled.take([1]).ids) == (("7", "2", "5"), ("2",))
    assert (scaled.draws() == part.draws()).all()
    assert (scaled.labels == part.labels).all()
    assert (scaled.original.to_dense() == part.to_dense()).all()
    assert len({part.digest, scaled.digest, Scaling(1).apply(part).digest}) == 3


def test_bad_arguments_are_refused(distorted):
    with pytest.raises(InputError, match="needs labels"):
        fit_scaling(Scores(np.eye(2)))
    with pytest.raises(InputError, match="Choose from"):
        fit_scaling(distorted, "platt")
    with pytest.raises(InputError, match="above 0"):
        Scaling(0)


def test_the_measures_agree_with_scikit_learn_and_a_plain_loop(distorted):
    probs, labels, result = distorted.to_dense(), distorted.labels, reliability(distorted)
    assert result.log_loss == pytest.approx(log_loss(labels, probs))
    assert result.brier == pytest.approx(brier_score_loss(labels, probs))
    confidence, right = probs.max(axis=1), probs.argmax(axis=1) == labels
    gaps = [
        (right - confidence)[(b / 15 < confidence) & (confidence <= (b + 1) / 15)]
        for b in range(15)
    ]
    assert result.ece == pytest.approx(sum(abs(gap.sum()) for gap in gaps) / len(labels))
    assert sum(bin.n for bin in result.bins) == len(labels)
