"""A conformal guarantee is an average: over calibration sets, and over classes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shortlist.charts.teaching import lessons as charts
from shortlist.core import Classwise, Scores
from shortlist.core.numerics.arrays import Floats
from shortlist.core.rules.conformal import conformal_quantile
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops
from shortlist.workflows.lessons.mixture import Mixture, on_a_circle
from shortlist.workflows.wording.formatting import percent

CLASSES = ("Common", "Usual", "Scarce", "Rare")
DRAWS, _ASKED_SIZE, _SHARES_GUESSED = 300, 1000, (0, 0.1, 0.5)


@dataclass(frozen=True, eq=False)
class Study:
    coverages: Floats
    """LAC's, on the whole population, for each calibration set."""
    by_class: dict[str, Floats]
    """Each rule's mean coverage of each class."""


@cache
def population() -> Scores:
    mixture = Mixture(on_a_circle(4, 1.4).centres, (0.5, 0.3, 0.14, 0.06))
    points, labels = mixture.draw(8000, seed=3)
    return Scores(mixture.truth(points), classes=CLASSES, labels=labels)


@cache
def study(size: int, allowed: float) -> Study:
    everyone = population()
    draws = np.random.default_rng(0).integers(len(everyone), size=(DRAWS, size))
    # LAC's own cut, without the cost of 300 fitted rules.
    thresholds = -np.array(
        [conformal_quantile(label_scores, allowed) for label_scores in -everyone.label_prob[draws]]
    )
    covered = everyone.label_prob >= thresholds[:, None]
    lac = [covered[:, everyone.labels == column].mean() for column in range(len(CLASSES))]
    rule, labels, counts = Classwise(allowed), np.asarray(everyone.labels), everyone.label_counts
    classwise = [
        np.bincount(labels, ~rule.fit(everyone.take(draw)).predict(everyone).missed) / counts
        for draw in draws
    ]
    return Study(
        covered.mean(axis=1),
        {"One cut for all": np.array(lac), "A cut for each class": np.mean(classwise, axis=0)},
    )


def scene(calibration: str, allowed: str) -> Scene:
    found, target = study(int(calibration), float(allowed)), 1 - float(allowed)
    short = (study(_ASKED_SIZE, float(allowed)).coverages < target).mean()
    low, high = np.quantile(found.coverages, [0.05, 0.95])
    return Scene(
        f"Promised {target:.0%}, the lists cover {percent(float(found.coverages.mean()), 0)} on "
        f"average. But {(found.coverages < target).mean():.0%} of calibration sets fall short, "
        f"nine in ten give {low:.0%} to {high:.0%}, and with one cut the rare class gets "
        f"{found.by_class['One cut for all'][-1]:.0%}.",
        int(np.abs(np.subtract(_SHARES_GUESSED, short)).argmin()),
        (
            charts.coverage_histogram(found.coverages, target),
            charts.coverage_by_class(CLASSES, found.by_class, target),
        ),
        caption=(
            "The dashed line is the promise. A class with too few calibration samples gets no "
            "cut of its own."
        ),
    )


LESSON = Lesson(
    id="guarantee",
    title="What a guarantee means",
    question="If lists come with a guarantee, will mine keep it?",
    setting=(
        f"{DRAWS} people each draw their own calibration samples, and fit the same conformal rule "
        "(LAC)."
    ),
    prediction=(
        "With 1,000 calibration samples each, the share of them who get less than promised is…"
    ),
    guesses=("none", "about one in ten", "about half"),
    source="Simulated: 8,000 samples of four Gaussian classes, from common to rare.",
    controls=(
        Control(
            "calibration",
            "Calibration samples",
            stops((20, 50, 100, 300, 1000), "{:,}"),
            "20",
        ),
        Control("allowed", "Misses allowed", stops((0.05, 0.1, 0.2, 0.3), "{:.0%}"), "0.1"),
    ),
    scene=scene,
)
