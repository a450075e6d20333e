"""Train on a folder of labelled photos, and check what the model promises.

    python benchmarks/training_on_photos.py PHOTOS OTHER_PHOTOS

OTHER_PHOTOS is a folder or zip of things that the model should find unfamiliar.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from shortlist.core import LAC, evaluate
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.finding import find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.training.train import Material, train_model


def measure(photos, others, folder, cache):
    """Out-of-fold figures on all the photos. The rest are from a model that lacks a third of the
    photos, and every tenth species."""
    whole = train_model(Material(photos), folder / "whole", cache_folder=cache)
    kept_out = whole.scores.split_mask(1 / 3)
    kept_out |= whole.photos.labels % 10 == 9
    start = time.perf_counter()
    inside = [photo for photo, out in zip(photos, kept_out, strict=True) if not out]
    train_model(Material(inside), folder / "part", cache_folder=cache)
    retraining = time.perf_counter() - start

    classifier = load_classifier(str(folder / "part"))
    known_photos = known_photos_of(Workspace(folder), classifier.name)
    outside = [photo for photo, out in zip(photos, kept_out, strict=True) if out]
    new, strange = (
        score_photos(part, classifier, cache_folder=cache) for part in (outside, others)
    )
    rule = LAC(mean_error=0.05)
    lac = evaluate(rule.fit(known_photos.calibration).predict(new.scores), new.scores)
    verdicts, strange_verdicts = (
        Answers(Identification(batch, known_photos), rule, 0.2).verdicts for batch in (new, strange)
    )
    figures = {
        "top-1 error": whole.top_1_error,
        "average-2 error": whole.average_2_error,
        "photos kept out": lac.n_labelled,
        "photos of unknown species": lac.n - lac.n_labelled,
        "lac error": lac.error,
        "others unfamiliar": (strange_verdicts == Verdict.UNFAMILIAR).mean(),
        "seconds to retrain": retraining,
    }
    known, wrong = new.scores.labelled, new.scores.label_rank > 1
    for verdict in Verdict:
        name, given = verdict.name.lower(), verdicts == verdict
        figures[f"kept out {name}"] = given[known].mean()
        figures[f"wrong if {name}"] = (wrong & given & known).sum() / max((given & known).sum(), 1)
        figures[f"unknown species {name}"] = (given & ~known).sum() / max((~known).sum(), 1)
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("others", type=Path)
    arguments = parser.parse_args()
    others = find_photos(arguments.others)
    sample = [others[row] for row in np.random.default_rng(0).permutation(len(others))[:500]]
    with tempfile.TemporaryDirectory() as scratch:
        cache = Workspace.default().feature_cache
        for name, value in measure(
            find_photos(arguments.photos), sample, Path(scratch), cache
        ).items():
            print(f"{name}: {value:.4g}")
