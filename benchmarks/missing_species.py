"""Whether percentages and lists stay true when a batch holds species that the model lacks.

    python benchmarks/missing_species.py PHOTOS [--part 1] [--draws 5]

PHOTOS has a folder for each species. Every second photo is in part 0, on which the method's
constants were chosen, and the others in part 1.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from few_photos import by_species

from shortlist.core import LAC, PointwiseError
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.finding import find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.training.train import Material, train_model

EACH, BATCH, BATCHES, SHARES, COST = 10, 200, 3, (0, 0.1, 0.25, 0.5), 0.2


def figures_of(found, truth):
    """Each is a numerator and a denominator. `truth` is the last outcome for a lacking species."""
    known, best = truth < found.specimens.n_classes, found.specimens.ordered(1)
    wrong, sure, n = found.specimens.best != truth, best > 0.95, len(truth)
    green = Answers(found, LAC(0.05), COST).verdicts == Verdict.ONE
    yield "best name said wrong", (1 - best).sum(), n
    yield "really wrong", wrong.sum(), n
    yield "gap in one batch", abs((1 - best).sum() - wrong.sum()), n
    yield "wrong among names over 95%", (wrong & sure).sum(), sure.sum()
    yield "known with such a name", (known & sure).sum(), known.sum()
    for rule in PointwiseError(0.05), LAC(0.05):
        answers = Answers(found, rule, COST)
        yield f"{rule.name} misses", n - answers.lists.contains(truth).sum(), n
        yield (
            f"{rule.name} holds it for known",
            answers.has_something_else[known].sum(),
            known.sum(),
        )
    yield "error of the share", abs(found.missing_share - 1 + known.mean()), 1
    yield "known with a green card", (green & known).sum(), known.sum()
    yield "wrong among green cards", (green & wrong).sum(), green.sum()


def batches(species, turn, rng, folder, cache):
    """Of a model that lacks every fourth species, each with its share and its truth."""
    shuffled = [rng.permutation(photos) for photos in species]
    cuts = [EACH * (at % 4 != turn) for at in range(len(species))]
    taught = [photo for photos, cut in zip(shuffled, cuts, strict=True) for photo in photos[:cut]]
    tested = [photo for photos, cut in zip(shuffled, cuts, strict=True) for photo in photos[cut:]]
    train_model(Material(taught), folder / "model", cache_folder=cache)
    scored = score_photos(tested, load_classifier(str(folder / "model")), cache_folder=cache)
    known_photos = known_photos_of(Workspace(folder), str(folder / "model"))
    labels = scored.scores.labels
    truth, pools = np.where(labels < 0, scored.scores.n_classes, labels), (labels >= 0, labels < 0)
    for share in np.repeat(SHARES, BATCHES):
        sizes = BATCH - round(share * BATCH), round(share * BATCH)
        drawn = (rng.permutation(np.flatnonzero(p))[:n] for p, n in zip(pools, sizes, strict=True))
        rows = np.concatenate([*drawn])
        yield share, Identification(scored.take(rows.tolist()), known_photos), truth[rows]


def measure(species, draws, folder, cache):
    rng, sums = np.random.default_rng(0), defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    for turn in [*range(4)] * draws:
        for share, found, truth in batches(species, turn, rng, folder, cache):
            for name, *pair in figures_of(found, truth):
                sums[name][share] += pair
    return {name: [a / max(b, 1) for a, b in by_share.values()] for name, by_share in sums.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--part", type=int, choices=(0, 1), default=1)
    parser.add_argument("--draws", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        part = [each[arguments.part :: 2] for each in by_species(find_photos(arguments.photos))]
        found = measure(part, arguments.draws, Path(scratch), Workspace.default().feature_cache)
    for name, values in ({"share lacking": SHARES} | found).items():
        print(f"{name:36}", *(f"{value:6.1%}" for value in values))
