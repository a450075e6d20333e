"""Whether a trained model keeps its names and its promise when it moves between precisions.

    python benchmarks/precision.py PHOTOS [--simulate]

PHOTOS has a folder for each species. A processor without bfloat16 takes many times as long over
it. There, --simulate rounds what goes into and out of each product, and works in float32 between.
"""

import argparse
import os
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from shortlist.core import LAC
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.finding import find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos import classifiers
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.training.train import Material, train_model

TRAINING, TEST = 12, 8
PRECISIONS = ("float32", "bfloat16")


class Rounding(TorchFunctionMode):
    def __torch_function__(self, function, types, given=(), named=None):
        def rounded(value):
            is_real = torch.is_tensor(value) and value.is_floating_point()
            return value.bfloat16().float() if is_real else value

        products = functional.linear, functional.scaled_dot_product_attention
        if function not in products:
            return function(*given, **named or {})
        with torch.autocast("cpu", enabled=False):
            return function(*map(rounded, given), **named or {}).bfloat16()


def working_in(precision):
    classifiers._backbone.cache_clear()
    return mock.patch.dict(os.environ, SHORTLIST_PRECISION=precision)


def measure(photos, scratch, simulate):
    species = {}
    for photo in photos:
        species.setdefault(photo.name.split("/")[0], []).append(photo)
    training = [photo for own in species.values() for photo in own[:TRAINING]]
    test = [photo for own in species.values() for photo in own[TRAINING:][:TEST]]
    cache, names = scratch / "cache", {}
    for trained_in in PRECISIONS:
        model = scratch / trained_in
        with (
            working_in(trained_in),
            Rounding() if simulate and "b" in trained_in else nullcontext(),
        ):
            train_model(Material(training), model, cache_folder=cache)
        known = known_photos_of(Workspace(scratch), str(model))
        for used_in in PRECISIONS:
            with working_in(used_in), Rounding() if simulate and "b" in used_in else nullcontext():
                classifier = classifiers.load_classifier(str(model))
                batch = score_photos(test, classifier, cache_folder=cache)
            answers = Identification(batch, known).answer(LAC(0.1), 0.3)
            names[used_in], labels = batch.scores.best, batch.scores.labels
            print(
                f"Trained in {trained_in}, used in {used_in}: "
                f"top-1 error {(names[used_in] != labels).mean():.2%}, "
                f"lac at 10% misses {1 - answers.sets.contains(labels).mean():.2%}, "
                f"unfamiliar {(answers.verdicts == Verdict.UNFAMILIAR).mean():.2%}"
            )
        print(
            f"The best name changes for {np.not_equal(*names.values()).mean():.2%} of {len(test)}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--simulate", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(find_photos(arguments.photos), Path(folder), arguments.simulate)
