"""A guarantee holds for the mix that it was calibrated on, and one site has another."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shortlist.charts import style
from shortlist.charts.teaching import lessons as charts
from shortlist.charts.teaching.lesson_html import warning_html
from shortlist.core import LAC, Scores, adapt, check_shift
from shortlist.core.numerics.arrays import Floats
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops
from shortlist.workflows.lessons.mixture import Mixture
from shortlist.workflows.wording.formatting import percent

CLASSES = ("Oak", "Ash", "Beech", "Birch", "Grey willow", "Goat willow")
ALLOWED, BATCH, BATCHES, BATCHES_SHOWN = 0.05, 200, 40, 8
STEPS = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
_CENTRES = ((5, 0), (0, 5), (-5, 0), (0, -5), (-0.6, 0), (0.6, 0))
_REGION = np.array([0.25, 0.21, 0.2, 0.18, 0.08, 0.08])
_RIVERBANK = np.array([0.02, 0.04, 0.02, 0.02, 0.5, 0.4])


@dataclass(frozen=True, eq=False)
class Study:
    """Means over some batches."""

    shares: Floats
    error: float
    size: float
    adapted_error: float
    adapted_size: float
    warned: float


def _scores(shares: Floats, n: int, seed: int) -> Scores:
    """The model knows the region's mix, whatever the samples' own."""
    points, labels = Mixture(_CENTRES, tuple(shares)).draw(n, seed)
    return Scores(Mixture(_CENTRES, tuple(_REGION)).truth(points), classes=CLASSES, labels=labels)


@cache
def calibration() -> Scores:
    return _scores(_REGION, 4000, seed=0)


@cache
def study(way: float) -> Study:
    shares, rule = (1 - way) * _REGION + way * _RIVERBANK, LAC(ALLOWED)
    fitted, rows = rule.fit(calibration()), []
    batches = [_scores(shares, BATCH, seed) for seed in range(1, BATCHES + 1)]
    for batch in batches:
        both = fitted.predict(batch), adapt(rule, calibration(), batch).sets
        rows.append([figure for sets in both for figure in (sets.missed.mean(), sets.sizes.mean())])
    warned = [check_shift(calibration(), batch).shifted for batch in batches[:BATCHES_SHOWN]]
    return Study(shares, *np.append(np.mean(rows, axis=0), np.mean(warned)).tolist())


def scene(site: str) -> Scene:
    found = study(float(site))
    warned = round(found.warned * BATCHES_SHOWN)
    colours = [style.GREY] * 4 + [style.ORANGE] * 2
    errors = [
        ("Promised", ALLOWED, style.GREY),
        ("Same cut", found.error, style.VERMILION),
        ("Adapted", found.adapted_error, style.BLUE),
    ]
    return Scene(
        f"Promised {ALLOWED:.0%}, the lists miss {percent(found.error, 0)}, and {warned} of "
        f"{BATCHES_SHOWN} batches get a warning. Adapted, they miss "
        f"{percent(found.adapted_error, 0)}, with {found.adapted_size:.1f} names in place of "
        f"{found.size:.1f}.",
        int(np.searchsorted([0.075, 0.2], study(STEPS[-1]).error)),
        (
            charts.bars(
                list(zip(CLASSES, found.shares.tolist(), colours, strict=True)),
                "Share of the trees",
                ".0%",
                0.65,
            ),
            charts.bars(errors, "Right name missed", ".0%", 0.4),
        ),
        html=warning_html(warned, BATCHES_SHOWN),
        caption="The warning and the repair use only the model’s scores, and no labels.",
    )


LESSON = Lesson(
    id="shift",
    title="When the promise breaks",
    question="Does a guarantee for the region hold at one site?",
    setting=(
        f"Lists are guaranteed to miss {ALLOWED:.0%} of a region’s trees. Then we walk to a "
        "riverbank, where most trees are two willows that look alike."
    ),
    prediction="At the riverbank, with the same model and the same cut, the lists will miss…",
    guesses=("5%, as promised", "about 10%", "over 20%"),
    source=(
        f"Simulated: six Gaussian classes, 4,000 calibration samples, and {BATCHES} batches of "
        f"{BATCH}, of which {BATCHES_SHOWN} are tested."
    ),
    controls=(Control("site", "From the region to the riverbank", stops(STEPS, "{:.0%}"), "0"),),
    scene=scene,
)
