import numpy as np
import pytest
from scipy.special import softmax

from shortlist.core import (
    RTS,
    SVPANNS,
    SVPHF,
    Hierarchical,
    InputError,
    LinearHeads,
    Scores,
    SVPFull,
    Taxonomy,
    TopDownHeads,
    Utility,
)
from shortlist.core.heads.training import train

TAXONOMY = Taxonomy(range(200), "fg", [(c // 40, c // 5 if c % 7 else "") for c in range(200)])
UTILITIES = [Utility(), Utility(beta=4), Utility("u80"), Utility("precision")]


def top_down(members, seed=0):
    rng = np.random.default_rng(seed)
    shape = (members, len(TAXONOMY.tree) - 1)
    heads = TopDownHeads(TAXONOMY, rng.normal(size=(*shape, 6)), rng.normal(size=shape))
    return heads, rng.normal(size=(30, 6))


def test_a_top_down_classifier_multiplies_along_each_path():
    taxonomy = Taxonomy("abc", ["genus"], [["x"], [""], ["x"]])
    # Rows: a and c within x, then b and x within the root.
    heads = TopDownHeads(taxonomy, np.zeros((1, 4, 1)), np.log([[0.25, 0.75, 0.2, 0.8]]))
    np.testing.assert_allclose(np.exp(heads.logits(np.ones((1, 1)))), [[[0.2, 0.2, 0.6]]])


@pytest.mark.parametrize("members", [1, 3])
@pytest.mark.parametrize("utility", UTILITIES)
def test_svp_hf_and_svp_full_give_the_utility_rules_sets(members, utility):
    heads, features = top_down(members)
    wanted = utility.fit().predict(Scores(logits=heads.logits(features)))
    for solver in (SVPHF(heads, utility), SVPFull(heads, utility)):
        assert [solver.solve(row).tolist() for row in features] == [
            columns.tolist() for columns in wanted
        ]


@pytest.mark.parametrize("members", [1, 3])
def test_rts_on_a_top_down_classifier_is_exact(members):
    heads, features = top_down(members)
    scores = Scores(logits=heads.logits(features))
    found = [RTS(TAXONOMY, 3, 12).solve_top_down(heads, row) for row in features]
    masses = [probs[columns].sum() for probs, columns in zip(scores.to_dense(), found, strict=True)]
    np.testing.assert_allclose(
        masses, Hierarchical(3, 12, taxonomy=TAXONOMY).fit().predict(scores).mass
    )


def test_groups_that_are_not_visited_are_not_evaluated():
    heads, features = top_down(1)
    heads.weights[:] *= 4
    asked = []

    class Watched(TopDownHeads):
        logits = None

        def branches(self, features):
            of = super().branches(features)
            return lambda group: asked.append(group) or of(group)

    watched = Watched(TAXONOMY, heads.weights, heads.bias)
    for solve in (
        SVPHF(watched).solve,
        lambda row: RTS(TAXONOMY, 2, 5).solve_top_down(watched, row),
    ):
        asked.clear()
        for row in features:
            solve(row)
        assert len(asked) / len(features) < len(TAXONOMY.tree.groups) / 5


@pytest.mark.parametrize("utility", UTILITIES)
def test_svp_anns_nearly_always_finds_the_same_set(utility):
    rng = np.random.default_rng(0)
    heads = LinearHeads(rng.normal(size=(1, 500, 8)) / 2, rng.normal(size=(1, 500)))
    features = rng.normal(size=(100, 8))
    wanted = utility.fit().predict(Scores(logits=heads.logits(features)))
    solver = SVPANNS(heads, utility)
    same = [
        set(solver.solve(row)) == set(columns)
        for row, columns in zip(features, wanted, strict=True)
    ]
    assert np.mean(same) >= 0.9


def test_the_shortcuts_refuse_a_utility_that_can_rise_again():
    steps = Utility(lambda size: 1 if size == 1 else 0.5)
    linear = LinearHeads(np.zeros((1, 5, 2)), np.zeros((1, 5)))
    for solver, heads in ((SVPHF, top_down(1)[0]), (SVPANNS, linear)):
        with pytest.raises(InputError, match="convex"):
            solver(heads, steps)
    assert len(SVPFull(linear, steps).solve(np.zeros(2))) == 5


def test_a_top_down_classifier_learns_though_a_fold_lacks_a_whole_genus():
    rng = np.random.default_rng(0)
    labels = np.r_[np.arange(160) % 4, 4, 5]
    features = (np.eye(6)[labels] * 4).repeat(4, axis=1) + rng.normal(size=(162, 24))
    taxonomy = Taxonomy(range(6), ["genus"], [[c // 2] for c in range(6)])
    trained = train(features, labels, np.minimum(np.arange(162), 160), taxonomy=taxonomy)
    assert (trained.out_of_fold.mean(axis=0).argmax(axis=1) == labels).tolist() == [True] * 160 + [
        False
    ] * 2
    assert (
        softmax(trained.heads.logits(features), axis=2).mean(axis=0).argmax(axis=1) == labels
    ).all()
