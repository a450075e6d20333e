"""Train on twelve photos a species with some species left out, beside format 1's recipe.

    python benchmarks/few_photos.py LEAVES [--backbone ID] [--coarse IMAGES LABELS.npz]

LEAVES has a folder of 24 or more photos for each species. The first twelve of each train, and the
next twelve test.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.special import softmax
from sklearn.metrics import roc_auc_score

from shortlist.core import LAC, AverageK, Scores, evaluate
from shortlist.core.heads import training
from shortlist.core.heads.folds import assign_folds
from shortlist.core.heads.logistic import fit_softmax
from shortlist.core.rejection.references import References
from shortlist.core.rejection.verdicts import Verdict, members_disagree, verdicts
from shortlist.data.photos.finding import find_photos
from shortlist.data.photos.images import load_image
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE
from shortlist.workflows.identify import heat_map
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos.classifiers import load_classifier, load_encoder
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.training.train import Material, train_model

EACH, COST, PATCHES = 12, 0.2, 16


class Models:
    """Each way gives held-out and test probabilities, and the test's familiarity and verdicts."""

    def __init__(self, backbone, folder, cache):
        self.backbone, self.folder, self.cache = backbone, folder, cache

    def features(self, photos, *, layered):
        encoder = load_encoder(self.backbone, layered=layered)
        encoded, _ = encode_photos(photos, encoder, cache_folder=self.cache)
        return np.stack([photo.features for photo in encoded])

    def format_2(self, taught, labels, tested):
        folder = self.folder / "model"
        train_model(Material(taught), folder, backbone=self.backbone, cache_folder=self.cache)
        batch = score_photos(tested, load_classifier(str(folder)), cache_folder=self.cache)
        known = known_photos_of(Workspace(self.folder), str(folder))
        answers = Identification(batch, known).answer(AverageK(2), COST)
        probs = known.calibration.to_dense(), batch.scores.to_dense()
        return *probs, answers.identification.familiarity, answers.verdicts

    def format_1(self, taught, labels, tested):
        """It has no familiarity, so the best name's probability stands in."""
        known, new = (self.features(photos, layered=False) for photos in (taught, tested))
        out_of_fold, probs = five_regressions(known, labels, new)
        scores = Scores(probs)
        unfamiliar = References(known, labels, np.arange(len(labels))).unfamiliar(new)
        found = verdicts(scores, COST, disagree=members_disagree(scores), unfamiliar=unfamiliar)
        return out_of_fold.mean(axis=0), probs.mean(axis=0), scores.ordered(1), found


def five_regressions(features, labels, new):
    rng, n_classes = np.random.default_rng(0), labels.max() + 1
    folds = assign_folds(labels, np.arange(len(labels)), 5)
    weights = rng.exponential(size=(5, len(labels)))
    halves = [rng.permutation(features.shape[1]) % 2 == 0 for _ in range(5)]

    def probs(rows, scored):
        for half, weight in zip(halves, weights, strict=True):
            matrix, bias = fit_softmax(
                features[rows][:, half], labels[rows], weight[rows], n_classes
            )
            yield softmax(scored[:, half] @ matrix.T + bias, axis=1)

    out_of_fold = np.empty((5, len(labels), n_classes))
    for fold in range(5):
        out_of_fold[:, folds == fold] = list(probs(folds != fold, features[folds == fold]))
    return out_of_fold, np.array(list(probs(folds >= 0, new)))


def left_out_in_turn(species, way, one_in, counts):
    """`species` has each one's photos, and `counts` how many of them to train on."""
    tested = [photo for photos in species for photo in photos[EACH : 2 * EACH]]
    figures = defaultdict(list)
    for turn in range(one_in):
        kept = np.flatnonzero(np.arange(len(species)) % one_in != turn)
        taught = [photo for at in kept for photo in species[at][: counts[at]]]
        labels = np.repeat(np.arange(len(kept)), counts[kept])
        out_of_fold, probs, familiarity, found = way(taught, labels, tested)
        known = np.isin(np.arange(len(tested)) // EACH, kept)
        test = Scores(probs[known], labels=np.repeat(np.arange(len(kept)), EACH))
        testable = counts[kept][labels] > 1
        lac = LAC(0.1).fit(Scores(out_of_fold[testable], labels=labels[testable]))
        one, unfamiliar = found == Verdict.ONE, found == Verdict.UNFAMILIAR
        for name, value in {
            "top-1 error": (test.label_rank > 1).mean(),
            "average-2 error": evaluate(AverageK(2).fit(test).predict(test), test).error,
            "lac error at 10%": evaluate(lac.predict(test), test).error,
            "area under the ROC curve": roc_auc_score(known, familiarity),
            "known called one": one[known].mean(),
            "of which wrong": (test.label_rank > 1)[one[known]].mean(),
            "lacking called one": one[~known].mean(),
            "known called unfamiliar": unfamiliar[known].mean(),
            "lacking called unfamiliar": unfamiliar[~known].mean(),
        }.items():
            figures[name].append(value)
    return {name: float(np.mean(values)) for name, values in figures.items()}


def on_features(models, taught, labels, tested, test_labels):
    """Each recipe's top-1 error, and how long the new one takes to learn beside the old."""
    old, new = (models.features(taught + tested, layered=layered) for layered in (False, True))
    n, n_layers, start = len(taught), load_encoder(models.backbone).n_layers, time.perf_counter()
    _, before = five_regressions(old[:n], labels, old[n:])
    middle = time.perf_counter()
    heads = training.train(new[:n], labels, np.arange(n), n_layers=n_layers).heads
    ratio = (time.perf_counter() - middle) / (middle - start)
    now = softmax(heads.logits(new[n:]), axis=2)
    errors = [(probs.mean(axis=0).argmax(axis=1) != test_labels).mean() for probs in (before, now)]
    return {"top-1 error, format 1": errors[0], "top-1 error": errors[1], "time to learn": ratio}


def time_to_look(backbone, photos):
    """The new features' time over the old ones', in alternating turns."""
    seconds = np.zeros(2)
    for layered in (False, True) * 3:
        encoder, start = load_encoder(backbone, layered=layered), time.perf_counter()
        encode_photos(photos, encoder)
        seconds[int(layered)] += time.perf_counter() - start
    return seconds[1] / seconds[0]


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


def main(arguments, models):
    species = by_species(find_photos(arguments.leaves))
    full, uneven = np.full(len(species), EACH), np.arange(len(species)) % EACH + 1
    uneven = np.random.default_rng(0).permutation(uneven)
    is_usual = arguments.backbone == BACKBONE.id
    for way in (models.format_2, models.format_1)[: 1 + is_usual]:
        show(f"{way.__name__}, a fifth left out", left_out_in_turn(species, way, 5, full))
        show(f"{way.__name__}, a quarter left out", left_out_in_turn(species, way, 4, full))
        show(f"{way.__name__}, 1 to 12 photos", left_out_in_turn(species, way, 4, uneven))
    if not is_usual:
        return
    taught, tested = ([p for ps in species for p in ps[at : at + EACH]] for at in (0, EACH))
    labels = np.repeat(np.arange(len(species)), EACH)
    figures = on_features(models, taught, labels, tested, labels)
    show("Every species", figures | {"time to look": time_to_look(models.backbone, tested[:48])})
    if arguments.coarse:
        pictures, labels = find_photos(arguments.coarse[0]), np.load(arguments.coarse[1])["labels"]
        rows = np.array([np.flatnonzero(labels == label)[:150] for label in np.unique(labels)])
        parts = [part.ravel() for part in np.split(rows, [50], axis=1)]
        given = [x for part in parts for x in ([pictures[row] for row in part], labels[part])]
        show("Coarse classes, 50 pictures each", on_features(models, *given))
    train_model(Material(taught), models.folder / "model", cache_folder=models.cache)
    shares = hot_patches_matter(tested[::EACH], load_classifier(str(models.folder / "model")))
    show("Heat maps", dict(zip(("best name", "second name"), shares, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("leaves", type=Path)
    parser.add_argument("--backbone", default=BACKBONE.id)
    parser.add_argument("--coarse", nargs=2, type=Path, metavar=("IMAGES", "LABELS"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(
            arguments, Models(arguments.backbone, Path(scratch), Workspace.default().feature_cache)
        )
