"""Every solver and taxonomic rule against a search of all subsets of the classes."""

import itertools

import numpy as np
import pytest

from shortlist.core import (
    APS,
    KCG,
    MVM,
    RTS,
    FittedRule,
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
    InputError,
    Scores,
    Taxonomy,
    Utility,
    evaluate,
    learn_taxonomy,
)


def random_taxonomy(rng, n_classes):
    """With gaps, chains, and the same names under different parents."""
    depth = rng.integers(0, 5)
    lineages = rng.choice(["", "a", "b", "c"], (n_classes, depth), p=[0.2, 0.4, 0.3, 0.1])
    return Taxonomy(range(n_classes), range(depth), lineages)


def complexities(taxonomy):
    """The fewest nodes for each subset, as a bit mask, by growing unions of the raw groups."""
    everything = (1 << len(taxonomy.classes)) - 1
    groups = {}
    for column, lineage in enumerate(taxonomy.lineages):
        paths = [lineage[: at + 1] for at, name in enumerate(lineage) if name]
        for path in [*paths, column]:
            groups[path] = groups.get(path, 0) | 1 << column
    fewest, nodes = {0: 0}, {everything, *groups.values()}
    for count in range(1, len(taxonomy.classes) + 1):
        fewest = {union | node: count for union in fewest for node in nodes} | fewest
    return np.array([fewest[subset] for subset in range(everything + 1)])


def trial(seed):
    rng = np.random.default_rng(seed)
    width = int(rng.integers(2, 10))
    taxonomy = random_taxonomy(rng, width)
    tied = rng.multinomial(rng.integers(1, 9), np.full(width, 1 / width), 3)
    probs = np.vstack([rng.dirichlet([0.5] * width, 3), tied / tied.sum(1, keepdims=True)])
    masks = (np.arange(1 << width)[:, None] >> np.arange(width)) & 1
    return rng, taxonomy, probs, masks, complexities(taxonomy)


def subset(columns):
    return sum(1 << int(column) for column in columns)


@pytest.mark.parametrize("seed", range(60))
def test_every_solver_finds_the_heaviest_set(seed):
    rng, taxonomy, probs, masks, nodes = trial(seed)
    for r, k in zip((1, 2, 3), rng.integers(1, probs.shape[1] + 2, 3).tolist(), strict=True):
        feasible = (nodes <= r) & (masks.sum(axis=1) <= k)
        best = (probs @ masks[feasible].T).max(axis=1)
        sets = Hierarchical(r, k, taxonomy=taxonomy).fit().predict(Scores(probs))
        np.testing.assert_allclose(sets.mass, best)
        solvers = [solver(taxonomy, r, k) for solver in (RTS, KCG, MVM)]
        assert len(solvers[-1]) == feasible.sum() - 1
        for row, mass in enumerate(best):
            for columns in [sets[row], *(solver.solve(probs[row]) for solver in solvers)]:
                assert feasible[subset(columns)]
                assert probs[row, columns].sum() == pytest.approx(mass)
            as_heavy = feasible & (masks @ probs[row] >= mass - 1e-12)
            assert sets.sizes[row] == masks[as_heavy].sum(axis=1).min()


@pytest.mark.parametrize("seed", range(60))
def test_the_narrowest_set_and_the_best_trade_off(seed):
    rng, taxonomy, probs, masks, nodes = trial(seed)
    r, error = int(rng.integers(1, 4)), float(rng.choice([0, 0.05, 0.25, 0.5]))
    sizes, masses = masks[nodes <= r].sum(axis=1), probs @ masks[nodes <= r].T
    narrow = HierarchicalError(r, error, taxonomy=taxonomy).fit().predict(Scores(probs))
    assert narrow.sizes.tolist() == [sizes[of_row >= 1 - error - 1e-6].min() for of_row in masses]
    assert (narrow.mass >= 1 - error - 1e-6).all()

    beta = rng.uniform(0.5, 5)
    rewards = Utility(beta=beta).rewards(probs.shape[1])
    sets = HierarchicalUtility(r, beta=beta, taxonomy=taxonomy).fit().predict(Scores(probs))
    np.testing.assert_allclose(
        rewards[sets.sizes] * sets.mass, (rewards[sizes] * masses).max(1), atol=1e-6
    )
    assert max(nodes[subset(columns)] for columns in [*narrow, *sets]) <= r


@pytest.mark.parametrize("seed", range(20))
def test_any_set_is_written_in_its_fewest_nodes(seed):
    _, taxonomy, _, masks, nodes = trial(seed)
    for mask, fewest in zip(masks, nodes, strict=True):
        found = taxonomy.tree.fewest_nodes(np.flatnonzero(mask))
        assert len(found) == fewest
        assert sorted(taxonomy.tree.columns(found)) == np.flatnonzero(mask).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_default_search_agrees_with_rts_on_large_trees(seed):
    rng = np.random.default_rng(seed)
    taxonomy, probs = random_taxonomy(rng, 300), rng.dirichlet([0.05] * 300, 20)
    scores = Scores(probs)
    for r, k in itertools.product((2, 4), (7, 300, 40)):
        wanted = [row[RTS(taxonomy, r, k).solve(row)].sum() for row in probs]
        np.testing.assert_allclose(
            Hierarchical(r, k, taxonomy=taxonomy).fit().predict(scores).mass, wanted
        )


def test_the_example_on_mortiers_slides():
    names = ["Vinca major", "Vinca minor", "Catharanthus trichophyllus", "Catharanthus roseus"]
    names += ["Rosa canina", "Rosa rugosa", "Prunus avium", "Prunus serrulata"]
    families = np.repeat(["Apocynaceae", "Rosaceae"], 4)
    lineages = [(family, name.split()[0]) for family, name in zip(families, names, strict=True)]
    taxonomy = Taxonomy(names, ["family", "genus"], lineages)
    probs = np.repeat([0.95 * 0.9, 0.95 * 0.1, 0.05 * 0.95, 0.05 * 0.05], 2)
    probs *= [0.5, 0.5, 0.51, 0.49, 0.5, 0.5, 0.5, 0.5]
    sets = Hierarchical(2, 3, taxonomy=taxonomy).fit().predict(Scores([probs], classes=names))
    assert sets.mass[0] == pytest.approx(0.90345)
    assert taxonomy.describe(sets[0]) == "Vinca (2 species) or Catharanthus trichophyllus"


def miscalibrated(rng, n):
    truth = rng.dirichlet([0.3] * 12, n)
    labels = (truth.cumsum(axis=1) > rng.random((n, 1))).argmax(axis=1)
    return Scores(logits=2 * np.log(truth + 1e-9) + rng.normal(size=truth.shape), labels=labels)


@pytest.mark.parametrize(("r", "mean_error"), [(1, 0.2), (2, 0.1), (3, 0.3)])
def test_the_conformal_version_covers(r, mean_error):
    rng = np.random.default_rng(r)
    taxonomy = Taxonomy(range(12), "fg", [(c // 6, c // 2) for c in range(12)])
    rule, errors = HierarchicalConformal(r, mean_error, taxonomy=taxonomy), []
    for _ in range(200):
        test = miscalibrated(rng, 100)
        sets = rule.fit(miscalibrated(rng, 49)).predict(test)
        errors.append(evaluate(sets, test).error)
    assert mean_error - 0.04 < np.mean(errors) < mean_error + 3 * np.std(errors) / 200**0.5
    assert max(len(taxonomy.fewest_nodes(columns)) for columns in sets.keep_top()) <= r


def test_with_nodes_to_spare_the_conformal_version_is_aps():
    calibration, test = miscalibrated(np.random.default_rng(0), 600).split()
    ours, aps = (
        rule.fit(calibration).predict(test) for rule in (HierarchicalConformal(12, 0.2), APS(0.2))
    )
    assert (ours.to_mask() == aps.to_mask()).all()


def test_keeping_the_top_class_never_breaks_the_limits():
    scores = Scores([[0.3, 0.3, 0.4]], classes=["Acer rubrum", "Acer negundo", "Ulmus minor"])
    assert Hierarchical(1, 2).fit().predict(scores).keep_top()[0].tolist() == [0, 1]


def test_a_genus_brings_in_species_that_a_list_leaves_out():
    names = ["Acer rubrum", "Acer negundo", "Acer campestre", "Ulmus minor"]
    scores = Scores.from_lists([3], [0, 1, 3], [0.3, 0.3, 0.35], classes=names, labels=[2])
    sets = Hierarchical(1, 3).fit().predict(scores)
    assert (sets.mass[0], evaluate(sets, scores).error) == (0.6, 0)


def test_rolling_up_with_gaps_and_homonyms():
    lineages = [
        ("Moraceae", "Morus"),
        ("Sulidae", "Morus"),
        ("", "Zelkova"),
        ("", "Zelkova"),
        ("", ""),
        ("Moraceae", ""),
    ]
    taxonomy = Taxonomy("abcdef", ["family", "genus"], lineages)
    assert taxonomy.roll_up("genus").names == (
        "Morus (Moraceae)",
        "Morus (Sulidae)",
        "Zelkova",
        "e",
        "f",
    )
    assert taxonomy.roll_up("Family").targets == (0, 1, 2, 2, 3, 0)
    assert taxonomy.above("genus").describe([0, 4]) == "Moraceae (2 classes)"
    with pytest.raises(InputError, match=r"no rank “order”\. Choose from: family, genus"):
        taxonomy.roll_up("order")


def test_a_saved_rule_brings_its_taxonomy_and_its_roll_up():
    taxonomy = Taxonomy(range(12), "fg", [(c // 6, c // 2) for c in range(12)])
    scores = miscalibrated(np.random.default_rng(0), 50)
    rolled = taxonomy.roll_up("g").apply(scores)
    fitted = Hierarchical(1, 3, taxonomy=taxonomy.above("g")).fit(rolled)
    again = FittedRule.from_json(fitted.to_json()).predict(scores)
    assert (again.to_mask() == fitted.predict(rolled).to_mask()).all()


def test_a_learnt_taxonomy_finds_planted_groups():
    rng = np.random.default_rng(0)
    group = rng.permutation(27) // 3
    logits = rng.normal(size=(500, 27)) + 6 * (group == rng.integers(9, size=(500, 1)))
    taxonomy = learn_taxonomy(Scores(logits=logits))
    targets = np.array(taxonomy.roll_up(taxonomy.ranks[-1]).targets)
    assert taxonomy.learnt
    assert ((targets == targets[:, None]) == (group == group[:, None])).all()
