import numpy as np
import pytest
from problems import drawn_labels, smooth, votes
from scipy.stats import entropy

from shortlist.core import (
    CRITERIA,
    InputError,
    Reject,
    Scores,
    combine,
    doubts,
    evaluate_rejection,
    reject_curve,
    split_entropy,
)


def ensemble(kind, seed=0, n=60):
    rng = np.random.default_rng(seed)
    members = np.array([kind(rng, n, 4) for _ in range(3)])
    logits = np.log(np.maximum(members, 1e-9)) + rng.normal(size=(3, n, 1))
    return (
        members,
        logits,
        Scores(members, logits=logits, labels=drawn_labels(rng, members.mean(0))),
    )


@pytest.mark.parametrize("kind", [smooth, votes])
def test_every_criterion_follows_its_definition(kind):
    members, logits, scores = ensemble(kind)
    for row in range(len(scores)):
        opinions, mean = members[:, row], members[:, row].mean(axis=0)
        answer, (second, first) = mean.argmax(), np.sort(mean)[-2:]
        wanted = {
            "confidence": 1 - first,
            "margin": second - first,
            "entropy": entropy(mean),
            "max-logit": -logits[:, row].mean(axis=0).max(),
            "disagreement": np.mean([p.argmax() != answer for p in opinions]),
            "variance": np.var([p[answer] for p in opinions]),
            "kl": np.mean([entropy(p, mean) for p in opinions]),
            "fusion": 1 - np.mean([mean[p.argmax()] for p in opinions]),
        }
        assert {name: doubts(scores, name)[row] for name in CRITERIA} == pytest.approx(wanted)


def test_the_entropy_is_ambiguity_plus_model_uncertainty():
    members, _, scores = ensemble(votes)
    parts = split_entropy(scores)
    assert parts.total == pytest.approx(entropy(members.mean(axis=0), axis=1))
    assert parts.ambiguity == pytest.approx(entropy(members, axis=2).mean(axis=0))
    assert split_entropy(Scores([members[0]] * 2)).model_uncertainty == pytest.approx(0)


@pytest.mark.parametrize("kind", [smooth, votes])
@pytest.mark.parametrize("name", [c.name for c in CRITERIA.values() if not c.is_chance_of_error])
def test_a_cost_takes_the_cut_of_least_risk(kind, name):
    _, _, scores = ensemble(kind)
    doubt, wrong = doubts(scores, name), scores.label_rank > 1
    for cost in (0, 0.3, 0.5, 0.6, 1):
        fitted = Reject(cost=cost, criterion=name).fit(scores)
        result = evaluate_rejection(fitted, scores)
        least = min(np.where(doubt > cut, cost, wrong).mean() for cut in [-np.inf, *doubt])
        assert (result.risk, result.basis) == (pytest.approx(least), "in_sample")
        on_curve = reject_curve(scores, name).risk(np.array([cost]), np.array([fitted.cut]))
        assert on_curve[0] == pytest.approx(least)


def test_fusion_cuts_at_the_cost_itself():
    _, _, scores = ensemble(smooth)
    rejected = Reject(cost=0.65, criterion="fusion").fit().predict(scores)
    assert 0 < rejected.sum() < len(scores)
    assert (rejected == (doubts(scores, "fusion") > 0.65)).all()


def test_scaling_moves_a_cost_but_not_the_members():
    overconfident = Scores([[[0.9, 0.1]] * 4] * 2, labels=[0, 0, 0, 1])
    assert not Reject(cost=0.2).fit(overconfident).predict(overconfident).any()
    scaled = Reject(cost=0.2).fit(overconfident, scaling="temperature")
    assert scaled.predict(overconfident).all()
    assert evaluate_rejection(scaled, overconfident).basis == "in_sample"
    assert doubts(scaled.steps[0].apply(overconfident), "fusion") == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("name", "message"), [("kl", "an ensemble"), ("max-logit", "logits"), ("margin", "from labels")]
)
def test_a_criterion_names_what_it_lacks(name, message):
    with pytest.raises(InputError, match=message):
        Reject(cost=0.1, criterion=name).fit(Scores(np.eye(2)))


def test_models_combine_by_class_name_and_sample_id():
    members, logits, _ = ensemble(smooth, n=3)
    names, ids, rows, columns = (
        np.array(list("abcd")),
        np.array(list("xyz")),
        [2, 0, 1],
        [1, 3, 0, 2],
    )
    pair = Scores(members[:2], logits=logits[:2], classes=names, ids=ids, labels=["d", None, None])
    third = Scores(
        members[2][rows][:, columns],
        logits=logits[2][rows][:, columns],
        classes=names[columns],
        ids=ids[rows],
        labels=["a", "d", None],
    )
    together = combine([pair, third])
    assert (together.members == members).all()
    assert (together.logits == logits).all()
    assert (together.ids, together.labels.tolist()) == (("x", "y", "z"), [3, -1, 0])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"classes": ["a", "z"]}, "Member 2 .* class “b”"),
        ({"classes": None}, "Member 2"),
        ({"ids": ["x", "w"]}, "ids differ"),
        ({"labels": [1, 0]}, "different labels"),
        ({"probs": [[1, 0]], "ids": None, "labels": None}, "1 samples, not 2"),
    ],
)
def test_models_that_do_not_match_are_refused(change, message):
    usual = {"probs": np.eye(2), "classes": ["a", "b"], "ids": ["x", "y"], "labels": [0, 1]}
    with pytest.raises(InputError, match=message):
        combine([Scores(**usual), Scores(**usual | change)])
