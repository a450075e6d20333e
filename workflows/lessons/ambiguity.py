"""Making the digits ambiguous in four ways, and training on the result (Lorieul 2020, §4.6.2)."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image

from shortlist.charts.lists.gain import error_against_k
from shortlist.charts.teaching.lesson_html import digits_html
from shortlist.core import Gain, GainCurve, Scores, adaptive_gain, gain_curve
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene
from shortlist.workflows.wording.formatting import percent

# For each amount. Even groups of three or four leave a digit or two out.
_GROUPS = {
    "even": [(1,) * 10, (2,) * 5, (3,) * 3, (4,) * 2, (5,) * 2],
    "uneven": [(1,) * 10, (1,) * 7 + (3,), (1,) * 4 + (3, 3), (1,) * 6 + (4,), (1,) * 5 + (5,)],
}
_SIDES = (8, 5, 4, 3, 2)
_TRAINING_SIZES = (900, 200, 50, 20, 10)


@dataclass(frozen=True, eq=False)
class Study:
    change: str
    examples: list[tuple[Floats, str]]
    """Each digit as the model sees it, and the labels that it may get."""
    gain: Gain
    curve: GainCurve
    top_1_error: float


@cache
def _digits() -> tuple[Floats, Ints]:
    """Shuffled, with one of each digit first, so that the smallest training set has all ten."""
    from sklearn.datasets import load_digits

    ink, labels = load_digits(return_X_y=True)
    order = np.concatenate(
        [np.arange(10), 10 + np.random.default_rng(0).permutation(len(ink) - 10)]
    )
    return (ink[order] / 16).astype(np.float32).reshape(-1, 8, 8), labels[order]


def study(kind: str, amount: int) -> Study:
    from sklearn.linear_model import LogisticRegression

    images, digits = _digits()
    sizes = np.array(_GROUPS[kind][amount] if kind in _GROUPS else (1,) * 10)
    side = _SIDES[amount] if kind == "resolution" else 8
    n_training = _TRAINING_SIZES[amount] if kind == "training" else _TRAINING_SIZES[0]
    used = digits < sizes.sum()
    training = (np.arange(len(digits)) < n_training)[used]
    test = (np.arange(len(digits)) >= _TRAINING_SIZES[0])[used]
    images, digits = images[used], digits[used]
    if side < 8:
        smaller = (
            Image.fromarray(image).resize((side, side), Image.Resampling.BOX) for image in images
        )
        images = np.stack([np.asarray(image) for image in smaller])
    # Each label is drawn anew from its digit's group, in the test set as well.
    first, size = np.repeat(sizes.cumsum() - sizes, sizes)[digits], np.repeat(sizes, sizes)[digits]
    labels = first + np.random.default_rng(0).integers(size)

    features = images.reshape(len(images), -1) * (8 / side)
    model = LogisticRegression(solver="newton-cg")
    probs = model.fit(features[training], labels[training]).predict_proba(features[test])
    scores = Scores(probs, labels=labels[test])
    examples = [
        (images[row], "/".join(map(str, range(first[row], first[row] + size[row]))))
        for row in range(sizes.sum())
    ]
    change = {
        "resolution": f"At {side} × {side} pixels",
        "training": f"Trained on {n_training} digits",
    }.get(kind, f"With labels mixed within groups of {', '.join(map(str, sizes))}")
    if amount == 0:
        change = "With no damage"
    return Study(
        change,
        examples,
        adaptive_gain(scores, 2),
        gain_curve(scores),
        float((scores.label_rank > 1).mean()),
    )


@cache
def _studies() -> dict[tuple[str, str], Study]:
    """Every setting's model is trained as the lesson opens, so that a control never waits."""
    kinds, amounts = (control.stops for control in LESSON.controls)
    return {(kind, amount): study(kind, int(amount)) for kind in kinds for amount in amounts}


def _right_guess() -> int:
    even, uneven = (
        [_studies()[kind, amount].gain.relative_gain or 0 for amount in "1234"] for kind in _GROUPS
    )
    return 0 if min(even) > max(uneven) else 1 if min(uneven) > max(even) else 2


def scene(kind: str, amount: str) -> Scene:
    found = _studies()[kind, amount]
    gain, curve = found.gain, found.curve
    share = gain.relative_gain or 0
    verdict = f"{share:.0%} fewer misses" if share >= 0.005 else "no gain"
    return Scene(
        f"{found.change}, the best name is wrong {percent(found.top_1_error)} of the time. Top-2 "
        f"misses {percent(gain.top_k_error)} and average-2 {percent(gain.average_k_error)}: "
        f"{verdict}.",
        _right_guess(),
        (
            error_against_k(
                np.asarray(curve.top_k_error), np.asarray(curve.average_k_error), 2, title="Misses"
            ),
        ),
        html=digits_html(found.examples),
        caption=f"{found.change}. Under each digit are the labels that it may get.",
    )


LESSON = Lesson(
    id="ambiguity",
    title="Making ambiguity",
    question="Does every kind of ambiguity favour lists that vary?",
    setting="Spoil the data, train a model on it afresh, and compare top-K with average-K.",
    prediction="Average-2 will gain more when labels are mixed in…",
    guesses=("even groups", "uneven groups", "both alike"),
    source=(
        "Real handwriting (UCI digits; Alpaydin and Kaynak), with simulated damage. A logistic "
        "regression is trained for each setting, and tested on other digits."
    ),
    controls=(
        Control(
            "kind",
            "The damage",
            {
                "even": "Mix labels in even groups",
                "uneven": "Mix labels in uneven groups",
                "resolution": "Lower the resolution",
                "training": "Shrink the training set",
            },
            "even",
            slides=False,
        ),
        Control(
            "amount",
            "How much",
            dict(zip("01234", ("none", "a little", "some", "much", "most"), strict=True)),
            "0",
        ),
    ),
    scene=scene,
)
