import numpy as np
import pytest
from problems import look_alikes
from scipy import stats

from shortlist.core import FittedReject, InputError, Reject, Scores, fit_scaling


def drawn(rng, n, chance_wrong):
    """Doubt is uniform up to a half, and the best name is wrong as often as the function says."""
    doubt = rng.uniform(0, 0.5, n)
    return Scores(np.c_[1 - doubt, doubt], labels=(rng.random(n) < chance_wrong(doubt)).astype(int))


@pytest.mark.parametrize("n", [300, 3000])
def test_the_promise_fails_no_more_often_than_the_confidence_allows(n):
    # A cut at t leaves t / 10 of the answers wrong, so the loosest right one is 0.2.
    rng, rule = np.random.default_rng(0), Reject(selective_error=0.02, confidence=0.9)
    cuts = np.array([rule.fit(drawn(rng, n, lambda doubt: doubt / 5)).cut for _ in range(400)])
    assert (cuts > 0.2).mean() <= 0.1
    assert np.isfinite(cuts).any()


def test_it_answers_more_than_a_search_from_one_start():
    rng, ours, theirs = np.random.default_rng(0), [], []
    for _ in range(30):
        scores = drawn(rng, 3000, lambda doubt: 0.005 + doubt**2)
        ours.append((~Reject(selective_error=0.02).fit(scores).predict(scores)).sum())
        wrong = scores.labels[np.argsort(-scores.ordered(1))].cumsum()
        failed = 114 + np.argmax(stats.binom.cdf(wrong, np.arange(1, 3001), 0.02)[113:] > 0.1)
        theirs.append(failed - 1 if failed > 114 else 0)
    assert np.mean(ours) > np.mean(theirs)


def test_a_model_that_is_just_too_often_wrong_seldom_passes():
    rng, rule = np.random.default_rng(0), Reject(selective_error=0.02)
    cuts = [rule.fit(drawn(rng, 1000, lambda doubt: 0.0205)).cut for _ in range(400)]
    assert np.isfinite(cuts).mean() <= 0.1


def test_one_wrong_label_among_the_surest_does_not_silence_the_model():
    doubt = np.linspace(0.001, 0.4, 2000)
    fitted = Reject(selective_error=0.02).fit(np.c_[1 - doubt, doubt], [1] + [0] * 1999)
    assert fitted.cut == pytest.approx(0.4)


def test_with_too_few_labels_it_answers_nothing_and_says_how_many_would_do():
    rule, probs = Reject(selective_error=0.02), [[0.9, 0.1]] * 114
    too_few = rule.fit(probs, [0] * 113 + [None])
    assert too_few.predict([[1, 0]]).all()
    assert "at least 114 labelled samples, and there are 113" in too_few.notes[0]
    assert FittedReject.from_json(too_few.to_json()) == too_few
    enough = rule.fit(probs, [0] * 114)
    assert (enough.notes, enough.predict(probs).any()) == ((), False)


def test_it_tells_too_few_labels_from_too_poor_a_model():
    rule, probs = Reject(selective_error=0.02), [[0.9, 0.1]] * 200
    labels = [1] * 2 + [0] * 198
    assert "About 2,000 would do" in rule.fit(probs, labels).notes[0]
    assert not rule.fit(probs * 10, labels * 10).notes
    assert "unlikely to help" in rule.fit(probs, [1] * 20 + [0] * 180).notes[0]


def test_photos_of_one_specimen_are_one_sample():
    scores = Scores([[0.9, 0.1]] * 300, labels=[0] * 300, groups=np.arange(300) // 10)
    assert "there are 30" in Reject(selective_error=0.02).fit(scores).notes[0]


def test_the_rows_that_fit_a_scaling_do_not_set_the_promise():
    scores, rule = look_alikes(0, 200, [1] * 5), Reject(selective_error=0.02)
    assert "there are 100" in rule.fit(scores, scaling="temperature").notes[0]
    with pytest.raises(InputError, match="voids"):
        rule.fit(fit_scaling(scores).apply(scores))


@pytest.mark.parametrize(
    "settings",
    [
        {"selective_error": 0},
        {"selective_error": 2},
        {"selective_error": 0.02, "confidence": 1},
        {"selective_error": 0.02, "cost": 0.2},
        {"cost": 0.2, "confidence": 0.9},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match=r"selective.error|confidence"):
        Reject(**settings)


def test_it_needs_labels():
    with pytest.raises(InputError, match="Add labels"):
        Reject(selective_error=0.02).fit([[0.9, 0.1]] * 200)
