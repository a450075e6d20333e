"""Train on twelve photos a species with some species left out.

    python benchmarks/few_photos.py LEAVES [--backbone ID] [--heat-maps]

LEAVES has a folder of 24 or more photos for each species. The first twelve of each train, and the
next twelve test.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.metrics import roc_auc_score

from shortlist.core import LAC, AverageK, evaluate
from shortlist.data.photos.finding import find_photos
from shortlist.data.photos.images import load_image
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE
from shortlist.workflows.identify import heat_map
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.training.train import Material, train_model

EACH, PATCHES = 12, 16


def scored(taught, tested, backbone, folder):
    """The model's known photos, and its scores for those tested."""
    cache = Workspace.default().feature_cache
    train_model(Material(taught), folder, backbone=backbone, cache_folder=cache)
    batch = score_photos(tested, load_classifier(str(folder)), cache_folder=cache)
    return known_photos_of(Workspace(folder.parent), str(folder)), batch


def left_out_in_turn(species, one_in, counts, backbone, folder):
    """`species` has each one's photos, and `counts` how many of them to train on."""
    tested = [photo for photos in species for photo in photos[EACH : 2 * EACH]]
    figures = defaultdict(list)
    for turn in range(one_in):
        kept = np.flatnonzero(np.arange(len(species)) % one_in != turn)
        taught = [photo for at in kept for photo in species[at][: counts[at]]]
        known, batch = scored(taught, tested, backbone, folder)
        test, familiarity = batch.scores.labelled_part, Identification(batch, known).familiarity
        for name, value in {
            "top-1 error": (test.label_rank > 1).mean(),
            "average-2 error": evaluate(AverageK(2).fit(test).predict(test)).error,
            "lac error at 10%": evaluate(LAC(0.1).fit(known.calibration).predict(test)).error,
            "area under the ROC curve": roc_auc_score(batch.scores.labelled, familiarity),
        }.items():
            figures[name].append(value)
    return {name: float(np.mean(values)) for name, values in figures.items()}


def hot_patches_matter(photos, classifier):
    """How often blanking the hottest fifth lowers a name more than a random fifth does.

    One share for the best name, and one for the second.
    """
    rng, wins = np.random.default_rng(0), []
    for photo in photos:
        image = load_image(photo.read())
        maps, encoder = heat_map.HeatMaps(image, classifier), classifier.encoder
        probs = [maps.probabilities(column)[0] for column in range(len(classifier.classes))]
        for column in np.argsort(probs)[::-1][:2]:
            heat = Image.fromarray(maps.heat(column).astype(np.float32))
            hot = np.array(heat.resize((PATCHES, PATCHES), Image.Resampling.BICUBIC))
            versions = [blanked(image, order) for order in (hot, rng.random(hot.shape))]
            features = encoder.features(list(map(encoder.prepare, versions)))
            odds = heat_map.log_odds(heat_map.log_probabilities(classifier, features), column)
            wins.append(odds[0] < odds[1])
    return np.reshape(wins, (-1, 2)).mean(axis=0)


def blanked(image, order):
    mask = Image.fromarray(order > np.quantile(order, 0.8)).resize(image.size)
    return Image.composite(Image.new("RGB", image.size, heat_map.mean_colour(image)), image, mask)


def by_species(photos):
    species = defaultdict(list)
    for photo in sorted(photos, key=lambda photo: photo.name):
        species[photo.name.split("/")[0]].append(photo)
    return [species[name] for name in sorted(species)]


def show(title, figures):
    print(f"\n{title}", *(f"{name}: {x:.4g}" for name, x in figures.items()), sep="\n", flush=True)


def main(arguments, folder):
    species, backbone = by_species(find_photos(arguments.leaves)), arguments.backbone
    full, uneven = np.full(len(species), EACH), np.arange(len(species)) % EACH + 1
    uneven = np.random.default_rng(0).permutation(uneven)
    show("Twelve photos", left_out_in_turn(species, 5, full, backbone, folder))
    show("1 to 12 photos", left_out_in_turn(species, 4, uneven, backbone, folder))
    if arguments.heat_maps:
        tested = [photos[EACH] for photos in species]
        scored([photo for photos in species for photo in photos[:EACH]], tested, backbone, folder)
        shares = hot_patches_matter(tested, load_classifier(str(folder)))
        show("Heat maps", dict(zip(("best name", "second name"), shares, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("leaves", type=Path)
    parser.add_argument("--backbone", default=BACKBONE.id)
    parser.add_argument("--heat-maps", action="store_true")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch) / "model")
