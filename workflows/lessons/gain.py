"""When average-K beats top-K: Lorieul's examples 1 to 4, and what lies between them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from shortlist.charts import style
from shortlist.charts.lists.overlap import ordered_probabilities
from shortlist.charts.teaching import lessons as charts
from shortlist.core import Dispersion, Gain, Overlap, Scores, adaptive_gain, dispersion, overlap
from shortlist.data.examples.thesis import thesis_example
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene

_ROWS, _A_LOT = 300, 0.05
_WEIGHTS = ("0", "0.03", "0.1", "0.2", "1/3", "0.5", "2/3")
_MAGNITUDES = ("0", "0.01", "0.05", "0.1", "0.2", "1/3")
_EXAMPLE_1 = (
    "Example 1: every sample is torn between two classes, by amounts that vary. Move a slider to "
    "leave it."
)


@dataclass(frozen=True, eq=False)
class Study:
    scores: Scores
    gain: Gain
    overlap: Overlap
    dispersion: Dispersion
    variance: float
    """Of a class's probability from sample to sample, averaged over the classes."""


def zones(weight: Fraction, magnitude: Fraction) -> Scores:
    """`weight` of the samples lean to one class, a third are torn three ways, and the rest two."""
    second = Fraction(1, 3) - magnitude
    easy = [float(1 - second), float(second), 0, 0, 0, 0]
    rows = [easy, [0, 1 / 2, 1 / 2, 0, 0, 0], [0, 0, 0, 1 / 3, 1 / 3, 1 / 3]]
    counts = [int(share * _ROWS) for share in (weight, Fraction(2, 3) - weight, Fraction(1, 3))]
    return Scores(np.repeat(rows, counts, axis=0))


def study(weight: str, magnitude: str, pairs: str = "") -> Study:
    scores = thesis_example(1).scores if pairs else zones(Fraction(weight), Fraction(magnitude))
    variance = float(scores.to_dense().var(axis=0).mean())
    return Study(
        scores, adaptive_gain(scores, 2), overlap(scores, 2), dispersion(scores, 2)[0], variance
    )


def scene(weight: str, magnitude: str, pairs: str = "") -> Scene:
    found = study(weight, magnitude, pairs)
    gain, order = found.gain, found.dispersion
    bars = [
        ("Top-2 misses", gain.expected_top_k_error, style.ORANGE),
        ("Average-2 misses", gain.expected_average_k_error, style.BLUE),
        ("Gain", gain.expected_gain, style.GREEN),
        ("Dispersion strength", order.strength, style.PURPLE),
    ]
    conclusion = (
        f"The probabilities vary from sample to sample (variance {found.variance:.3f}), but no "
        "third name beats any second name. With no overlap, average-2 gains nothing."
    )
    if found.overlap.exists:
        conclusion = (
            f"In {order.weight:.1%} of pairs, one sample’s third name beats the other’s second, "
            f"by {order.magnitude:.2f}. That dispersion strength of {order.strength:.2%} is a "
            f"floor under the gain, which is {gain.expected_gain:.2%}."
        )
    return Scene(
        conclusion,
        2 if not found.overlap.exists else int(gain.expected_gain < _A_LOT),
        (
            ordered_probabilities(found.scores, found.overlap),
            charts.bars(bars, "Share of samples", ".2%", 0.12),
        ),
        caption=_EXAMPLE_1 if pairs else _described(Fraction(weight), Fraction(magnitude)),
        held_back=1,
    )


def _described(weight: Fraction, magnitude: Fraction) -> str:
    second = Fraction(1, 3) - magnitude
    kinds = {
        f"are easy ({float(1 - second):.0%} to {float(second):.0%})": weight,
        "are torn two ways": Fraction(2, 3) - weight,
        "are torn three ways": Fraction(1, 3),
    }
    shares = (f"{float(share):.0%} {kind}" for kind, share in kinds.items() if share)
    return f"Of the samples, {'; '.join(shares)}."


LESSON = Lesson(
    id="gain",
    title="When does average-K win?",
    question="When is it worth letting lists vary in length?",
    setting=(
        "Top-2 gives every sample two names. Average-2 moves names from easy samples to hard ones."
    ),
    prediction="On these samples, average-2 misses less than top-2 by…",
    guesses=(f"{100 * _A_LOT:.0f} points or more", "a little", "nothing"),
    source="Simulated, after examples 1 to 4 of Lorieul (2020, chapter 4). The figures are exact.",
    controls=(
        Control(
            "weight",
            "Weight: the share of easy samples",
            {weight: f"{float(Fraction(weight)):.0%}" for weight in _WEIGHTS},
            "1/3",
        ),
        Control(
            "magnitude",
            "Magnitude: how much easier they are",
            {magnitude: f"{float(Fraction(magnitude)):.2f}" for magnitude in _MAGNITUDES},
            "1/3",
        ),
    ),
    scene=scene,
    presets={
        "Example 1": {"pairs": "yes", "weight": "0", "magnitude": "0"},
        "Example 2": {"weight": "1/3", "magnitude": "1/3"},
        "Example 3": {"weight": "0.03", "magnitude": "1/3"},
        "Example 4": {"weight": "1/3", "magnitude": "0.01"},
    },
    hidden=("pairs",),
    asked_about=("weight", "magnitude", "pairs"),
)
