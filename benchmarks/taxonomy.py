"""Time the taxonomic solvers, and the searches over many classes.

    python benchmarks/taxonomy.py SCORES.npz

In SCORES, class c is taken to be of genus c // 10 and family c // 100.
"""

import argparse
import time

import numpy as np

from shortlist.core import (
    KCG,
    MVM,
    RTS,
    SVPANNS,
    SVPHF,
    Hierarchical,
    LinearHeads,
    Scores,
    SVPFull,
    Taxonomy,
    TopDownHeads,
    Utility,
    evaluate,
)
from shortlist.data import read_scores


def decimal_taxonomy(n_classes):
    widths = [10**power for power in range(len(str(n_classes - 1)) - 1, 0, -1)]
    return Taxonomy(
        range(n_classes), widths, [[c // width for width in widths] for c in range(n_classes)]
    )


def best_of_three(work):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def whole_matrix(probs, labels):
    taxonomy = decimal_taxonomy(probs.shape[1])
    sorting, _ = best_of_three(lambda: np.sort(probs, axis=1))
    print(f"np.sort: {sorting:.2f} s")
    for k in (10, 25):

        def from_raw_arrays(k=k):
            scores = Scores(probs, labels=labels)
            return evaluate(Hierarchical(3, k, taxonomy=taxonomy).fit().predict(scores), scores)

        seconds, result = best_of_three(from_raw_arrays)
        print(
            f"r = 3, k = {k}: {seconds:.2f} s, {seconds / sorting:.1f} × np.sort, "
            f"recall {1 - result.error:.2%}, size {result.mean_size:.1f}"
        )


def one_at_a_time(name, solve, rows, labels):
    solve(rows[0])
    start = time.perf_counter()
    sets = [solve(row) for row in rows]
    each = (time.perf_counter() - start) / len(rows)
    hits = np.array([label in members for label, members in zip(labels, sets, strict=True)])
    sizes = np.array([len(members) for members in sets])
    f1 = (hits * Utility().rewards(sizes.max())[sizes]).mean()
    figures = f"recall {hits.mean():.1%}, size {sizes.mean():.2f}, F1 {f1:.3f}"
    print(f"  {name}: {1000 * each:.3g} ms, {figures}", flush=True)


def solvers(probs, labels, r, k, kinds):
    taxonomy = decimal_taxonomy(probs.shape[1])
    print(f"{len(probs)} rows of {probs.shape[1]:,} classes, r = {r}, k = {k}")
    for kind in kinds:
        one_at_a_time(kind.__name__, kind(taxonomy, r, k).solve, probs, labels)
    rule = Hierarchical(r, k, taxonomy=taxonomy).fit()
    seconds, sets = best_of_three(lambda: rule.predict(Scores(probs)))
    each, recall = 1000 * seconds / len(probs), sets.contains(labels).mean()
    print(f"  default, batched: {each:.3g} ms, recall {recall:.1%}")


def gaussian_problem(n_classes=10_000, width=512, n=1000, seed=0):
    """Each class's mean is a sum of offsets along its path, under unit noise.

    The flat head is the true posterior. The top-down one treats each group as one Gaussian.
    """
    rng, taxonomy = np.random.default_rng(seed), decimal_taxonomy(n_classes)
    tree, means = taxonomy.tree, np.zeros((len(taxonomy.tree), width), np.float32)
    for group in reversed(tree.groups):
        children = tree.children[group]
        offsets = rng.normal(size=(len(children), width))
        length = 2 + 0.6 * np.log10(tree.sizes[children[0]])
        offsets *= length / np.linalg.norm(offsets, axis=1, keepdims=True)
        means[children] = means[group] + offsets - offsets.mean(axis=0)

    def linear(centres):
        return centres[None], -(centres**2).sum(axis=1)[None] / 2

    labels = rng.integers(n_classes, size=n)
    features = (means[labels] + rng.normal(size=(n, width))).astype(np.float32)
    rows = [child for group in tree.groups for child in tree.children[group]]
    flat = LinearHeads(*linear(means[:n_classes]))
    return flat, TopDownHeads(taxonomy, *linear(means[rows])), features, labels


def many_classes():
    flat, top_down, features, labels = gaussian_problem()
    print(f"{len(features)} queries of {flat.n_classes:,} classes and {features.shape[1]} features")
    one_at_a_time("SVP-Full", SVPFull(flat).solve, features, labels)
    one_at_a_time("SVP-ANNS", SVPANNS(flat).solve, features, labels)
    one_at_a_time("SVP-HF", SVPHF(top_down).solve, features, labels)
    search = RTS(top_down.taxonomy, 3, 10)
    one_at_a_time(
        "RTS, top-down, r = 3, k = 10",
        lambda row: search.solve_top_down(top_down, row),
        features,
        labels,
    )
    probs = Scores(logits=flat.logits(features[:40])).to_dense()
    solvers(probs, labels[:40], 1, 10, (RTS, KCG, MVM))
    solvers(probs, labels[:40], 3, 10, (RTS, KCG))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scores")
    scores = read_scores(parser.parse_args().scores)
    probs, labels = scores.to_dense(), scores.labels
    whole_matrix(probs, labels)
    solvers(probs[:200], labels[:200], 2, 10, (RTS, KCG, MVM))
    solvers(probs[:200], labels[:200], 3, 10, (RTS, KCG))
    many_classes()
