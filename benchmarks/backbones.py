"""Top-1 error from 1, 3 and 10 photos of each species, by backbone and precision.

    python benchmarks/backbones.py PHOTOS [--each 30] [--every 1] [--precision int8]

PHOTOS has a folder for each species. Every other photo was used to choose the settings. The
models learn from those, and are tested on the rest.
"""

import argparse
import os
from pathlib import Path

import numpy as np
from few_photos import by_species

from shortlist.core import LAC, Scores
from shortlist.core.heads.training import train
from shortlist.core.scores.validation import softmax
from shortlist.data.photos.finding import find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE, QUICKER_BACKBONE
from shortlist.models.classifier import load_backbone
from shortlist.models.hub import fetch
from shortlist.workflows.photos.features import encode_photos

DRAWS = 5


def features_of(photos, card, precision):
    os.environ["SHORTLIST_PRECISION"] = precision
    encoder = load_backbone(card.id, fetch(card.id), "cpu", layered=True, quick=True)
    cache = Workspace.default().feature_cache
    encoded, _ = encode_photos(photos, encoder, cache_folder=cache, keep_pictures=False)
    return np.stack([photo.features for photo in encoded])


def figures(taught_on, used_on, labels, count):
    """For each way of using it: the top-1 error, and the misses of LAC at 10%."""
    found = []
    for seed in range(DRAWS):
        rng, pool = np.random.default_rng(seed), np.arange(0, len(labels), 2)
        rows = np.concatenate(
            [rng.permutation(pool[labels[pool] == it])[:count] for it in set(labels)]
        )
        model = train(taught_on[rows], labels[rows], np.arange(len(rows)), n_layers=4)
        rule = LAC(0.1).fit(Scores(model.out_of_fold, labels=labels[rows]))
        for features in used_on:
            tested = np.arange(1, len(labels), 2)
            scores = Scores(softmax(model.heads.logits(features[tested])), labels=labels[tested])
            found.append([(scores.label_rank > 1).mean(), rule.predict(scores).missed.mean()])
    return np.reshape(found, (DRAWS, -1, 2)).mean(axis=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--each", type=int, default=30, help="photos of each species")
    parser.add_argument("--every", type=int, default=1, help="take every nth species")
    parser.add_argument("--precision", default="int8", help="to set beside float32")
    given = parser.parse_args()
    species = [it[: given.each] for it in by_species(find_photos(given.photos))[:: given.every]]
    photos = [photo for own in species for photo in own]
    labels = np.repeat(np.arange(len(species)), [*map(len, species)])
    small = features_of(photos, QUICKER_BACKBONE, "float32")
    fewer = given.precision
    exact, quick = (features_of(photos, BACKBONE, it) for it in ("float32", fewer))
    for count in (1, 3, 10):
        for title, taught_on, used_on in (
            ("Quicker, in float32", small, [small]),
            (f"Trained in float32; used in float32, {fewer}", exact, [exact, quick]),
            (f"Trained in {fewer}; used in {fewer}, float32", quick, [quick, exact]),
        ):
            found = figures(taught_on, used_on, labels, count)
            cells = (f"{error:.1%} (lac {missed:.1%})" for error, missed in found)
            print(f"| {count} | {title} | {', '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
