"""Data removes the model's uncertainty, and leaves the ambiguity."""

from dataclasses import dataclass, replace

import numpy as np

from shortlist.charts import style
from shortlist.charts.teaching import lessons as charts
from shortlist.charts.teaching import triangle
from shortlist.core import Scores, split_entropy
from shortlist.core.numerics.arrays import Floats
from shortlist.core.steps.ensembles import entropy
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops
from shortlist.workflows.lessons.mixture import SIZES, ensemble, on_a_circle

# With most training sets, luck raises the disagreement at some step. With this one it always falls.
_MIXTURE = replace(on_a_circle(3, 1.2), training_seed=59)
_IN_A_CORNER, _AT_ONE_SPOT = 0.9, 0.15
_PHOTOS = {"three": (0.2, 0.15), "two": (0.8, 1.3), "one": (2.4, 0.0)}


@dataclass(frozen=True, eq=False)
class Study:
    """Entropies are in bits."""

    members: Floats
    truth: Floats
    ambiguity: float
    model_uncertainty: float
    true_ambiguity: float


def study(size: int, photo: str) -> Study:
    point = np.array([_PHOTOS[photo]])
    scores, truth = Scores(logits=ensemble(_MIXTURE, size).logits(point)), _MIXTURE.truth(point)
    parts = split_entropy(scores)
    nats = (parts.ambiguity, parts.model_uncertainty, entropy(truth))
    return Study(
        np.asarray(scores.members)[:, 0], truth[0], *(float(part[0] / np.log(2)) for part in nats)
    )


def _right_guess(photo: str) -> int:
    dots = study(SIZES[-1], photo).members
    if dots.max(axis=1).min() > _IN_A_CORNER:
        return 0
    return 1 if np.ptp(dots, axis=0).max() < _AT_ONE_SPOT else 2


def scene(size: str, photo: str) -> Scene:
    found = study(int(size), photo)
    bars = [
        ("Model uncertainty", found.model_uncertainty, style.VERMILION),
        ("Ambiguity, as estimated", found.ambiguity, style.BLUE),
        ("Ambiguity, in truth", found.true_ambiguity, style.GREY),
    ]
    return Scene(
        f"After {int(size):,} training samples, the models’ disagreement is worth "
        f"{found.model_uncertainty:.3f} bits, which more data removes. The photo’s own "
        f"{found.true_ambiguity:.2f} bits of ambiguity would remain.",
        _right_guess(photo),
        (triangle.cloud(found.members, found.truth), charts.bars(bars, "Doubt, in bits", ".3f", 2)),
    )


LESSON = Lesson(
    id="uncertainty",
    title="Two kinds of uncertainty",
    question="Does more data remove all doubt?",
    setting=(
        "Each dot is one model’s opinion of the same photo. A corner is certainty of one class."
    ),
    prediction="With far more training data, this photo’s dots will…",
    guesses=("gather in a corner", "gather away from the corners", "stay spread out"),
    source="Simulated: three overlapping Gaussian classes, and twelve logistic regressions.",
    controls=(
        Control("size", "Training samples", stops(SIZES, "{:,}"), "15"),
        Control(
            "photo",
            "The photo resembles",
            {"three": "all three", "two": "two", "one": "one"},
            "three",
            slides=False,
        ),
    ),
    scene=scene,
    asked_about=("photo",),
)
