import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from shortlist.core import Scores, Taxonomy, reliability
from shortlist.core.heads.discriminant import Discriminant, Settings
from shortlist.core.heads.training import train
from shortlist.core.heads.whitening import Whitening
from shortlist.core.rejection.familiarity import closeness_of, familiarity, look_alike_groups


class Flora:
    """Species that differ a little in every feature, under a few large nuisances such as light."""

    def __init__(self, n_features=300, apart=0.3):
        self.rng = np.random.default_rng(0)
        self.means = apart * self.rng.normal(size=(40, n_features))
        self.nuisances = self.rng.normal(size=(3, n_features))

    def photos(self, species, counts):
        labels = np.repeat(species, counts)
        noise = self.rng.normal(size=(len(labels), self.means.shape[1]))
        noise += self.rng.normal(size=(len(labels), 3)) @ self.nuisances
        return (self.means[labels] + noise).astype(np.float32), labels


def trained_on(features, labels, **options):
    return train(features, labels, np.arange(len(labels)), **options)


def probabilities(heads, features):
    return softmax(heads.logits(features), axis=2).mean(axis=0)


@pytest.mark.parametrize("shape", [(12, 40), (40, 12), (1, 5)])
def test_whitening_agrees_with_the_plain_inverse_and_with_leaving_one_out(shape):
    rng = np.random.default_rng(0)
    deviations, vectors = np.float32(rng.normal(size=shape)), np.float32(np.eye(shape[1])[:3])

    def inverse(rows):
        return np.linalg.inv(0.7 * rows.T @ rows / shape[0] + 0.3 * np.eye(shape[1]))

    whitening = Whitening(deviations, 0.3)
    np.testing.assert_allclose(whitening.solve(vectors), vectors @ inverse(deviations), atol=1e-4)
    lengths = [d @ inverse(np.delete(deviations, at, 0)) @ d for at, d in enumerate(deviations)]
    assert whitening.noise() == pytest.approx(np.median(lengths), rel=1e-3)


def test_a_class_points_along_its_mean_in_the_pooled_covariance():
    features, labels = Flora(8).photos(range(4), [30, 9, 2, 1])
    means = np.array([features[labels == label].mean(axis=0) for label in range(4)])
    residuals, n = features - means[labels], len(labels) - 4
    spread = np.sqrt(((residuals**2).sum(axis=0) + means.var(axis=0)) / (n + 1))
    covariance = 0.8 * residuals.T @ residuals / n + 0.2 * np.diag(spread**2)
    wanted = np.linalg.solve(covariance, (means - means.mean(axis=0)).T).T
    fitted = Discriminant(features, labels, Settings(np.ones(8, bool), 0.2))
    weights, bias = fitted.head([[0], [1], [2], [3], [4]])
    np.testing.assert_allclose(cdist(weights[:4], wanted, "cosine").diagonal(), 0, atol=1e-5)
    assert softmax(features @ weights.T + bias, axis=1)[:, 4].max() == 0


def test_probabilities_are_calibrated_on_new_photos():
    flora = Flora(40, apart=0.5)
    # A network's features repeat each other, so that either half holds nearly all there is.
    mixing = flora.rng.normal(size=(40, 400))
    features, labels = flora.photos(range(20), 20)
    heads = trained_on(features @ mixing, labels).heads
    features, labels = flora.photos(range(20), 100)
    scores = Scores(probabilities(heads, features @ mixing), labels=labels)
    assert 0.1 < (scores.label_rank > 1).mean() < 0.5
    assert reliability(scores).ece < 0.06


def test_a_few_flawless_photos_do_not_prove_certainty():
    flora = Flora(apart=5)
    features, labels = flora.photos(range(3), 4)
    best = trained_on(features, labels).out_of_fold.mean(axis=0).max(axis=1)
    assert best.mean() == pytest.approx(13 / 14, abs=0.02)


def test_a_species_of_two_photos_is_not_drowned_by_those_of_thirty():
    flora = Flora(apart=0.6)
    heads = trained_on(*flora.photos(range(10), [2, 30] * 5)).heads
    features, labels = flora.photos(range(0, 10, 2), 50)
    assert (probabilities(heads, features).argmax(axis=1) == labels).mean() > 0.9


@pytest.mark.parametrize("early_layers_help", [True, False])
def test_early_layers_are_used_only_if_they_help(early_layers_help):
    flora = Flora(400, apart=0.25)
    flora.means[:, :300] *= early_layers_help
    used = trained_on(*flora.photos(range(10), 15), n_layers=4).trials.settings.used
    assert (used[:300].all(), used[300:].all()) == (early_layers_help, True)


def test_top_down_heads_are_nearly_as_good_as_flat_ones():
    flora = Flora()
    flora.means[:8] += flora.means[8:10].repeat(4, axis=0)
    taxonomy = Taxonomy.from_names(
        [f"{genus} {a}ina" for genus in ("Acer", "Ulmus") for a in "bcdf"]
    )
    taught, (features, labels) = flora.photos(range(8), 20), flora.photos(range(8), 50)
    flat, top_down = (
        (
            probabilities(trained_on(*taught, taxonomy=tree).heads, features).argmax(1) != labels
        ).mean()
        for tree in (None, taxonomy)
    )
    assert top_down <= flat + 0.05


def test_familiarity_is_calibrated_and_the_reported_catch_is_what_new_species_get():
    flora = Flora()
    features, labels = flora.photos(range(25), 20)
    trials = trained_on(features, labels).trials
    fitted = Discriminant(features, labels, trials.settings)
    known, lacking = (
        familiarity(closeness_of(fitted.cosine_and_lead(new), trials.lead_weight), trials.closeness)
        for new, _ in (flora.photos(range(25), 40), flora.photos(range(25, 40), 40))
    )
    for level in (0.1, 0.25, 0.5):
        assert (known <= level).mean() == pytest.approx(level, abs=0.07)
    assert roc_auc_score([1] * len(known) + [0] * len(lacking), [*known, *lacking]) > 0.85
    caught = (trials.strangers.familiarity <= 0.125).mean()
    assert caught == pytest.approx((lacking <= 0.125).mean(), abs=0.12)


@pytest.mark.parametrize("counts", [[1, 1], [1, 1, 1], [2, 1], [6, 6], [2, 2, 2], [9, 1, 1]])
@pytest.mark.parametrize("alike", [False, True])
def test_the_smallest_collections_and_identical_photos_give_finite_numbers(counts, alike):
    features, labels = Flora(20).photos(range(len(counts)), counts)
    features = features[:1].repeat(len(labels), axis=0) if alike else features
    with np.errstate(all="raise", under="ignore"):
        trained = trained_on(features, labels)
    assert np.isfinite(trained.out_of_fold).all()
    assert np.isfinite(trained.heads.logits(features)).all()
    assert np.isfinite(trained.trials.closeness).tolist() == trained.testable.tolist()


def test_new_species_come_out_as_groups_and_a_lone_photo_in_none():
    flora = Flora(apart=1.2)
    fitted = Discriminant(*flora.photos(range(20), 20), Settings(np.ones(300, bool), 0.5))
    features, labels = flora.photos([30, 31, 32, 33], [4, 12, 1, 7])
    groups = look_alike_groups(fitted, features)
    assert adjusted_rand_score(labels, groups) == 1
    assert groups[[4, 17, 0, 16]].tolist() == [1, 2, 3, 0]
    assert look_alike_groups(fitted, features[:1]).tolist() == [0]
