"""One probability vector under every rule, and each rule's regions on the triangle."""

from functools import cache

import numpy as np

from shortlist.charts.teaching import triangle
from shortlist.core import RULES, FittedRule, Scores, Sets, make_rule
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.studies.compare import settings_of
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops

_SETTINGS = {"k": 2, "mean_size": 1.5, "error": 0.15, "mean_error": 0.1, "threshold": 0.2}
_OWN_SETTINGS = {"raps": {"k": 1, "penalty": 0.2}, "hybrid-error": {"error": 0.3}}
_SHARES = [step / 20 for step in range(21)]


@cache
def fitted_rules() -> tuple[FittedRule, ...]:
    """On calibrated scores in which A is the commonest class, and C the rarest."""
    rng = np.random.default_rng(0)
    probs = rng.dirichlet([0.9, 0.6, 0.3], 3000)
    labels = (probs.cumsum(axis=1) > rng.random((3000, 1))).argmax(axis=1)
    calibration = Scores(probs, classes=triangle.CORNERS, labels=labels)
    rules = []
    for name, kind in RULES.items():
        given = {key: value for key, value in _SETTINGS.items() if key in kind.parameter_names()}
        if not kind.taxonomic:
            rules.append(make_rule(name, taxonomy=None, **given | _OWN_SETTINGS.get(name, {})))
    return tuple(rule.fit(calibration) for rule in rules)


def _codes(sets: Sets) -> Ints:
    """A set as a number: 1 for A, 2 for B and 4 for C, added up."""
    return np.asarray(sum(sets.contains(column) << column for column in range(3)))


@cache
def _regions() -> tuple[bytes, ...]:
    pixels = Scores(triangle.pixel_probabilities(), classes=triangle.CORNERS)
    return tuple(triangle.regions_png(_codes(fitted.predict(pixels))) for fitted in fitted_rules())


def vector(first: float, second: float) -> Floats:
    return np.array([first, (1 - first) * second, (1 - first) * (1 - second)]).round(10)


def study(first: float, second: float) -> dict[str, str]:
    """Each rule's set, as letters."""
    photo = Scores([vector(first, second)], classes=triangle.CORNERS, ids=["the photo"])
    return {
        fitted.rule.name: "".join(sorted(fitted.predict(photo).names(0)))
        for fitted in fitted_rules()
    }


def scene(first: str, second: str) -> Scene:
    probs, sets = vector(float(first), float(second)), study(float(first), float(second))
    panels = [
        (fitted.rule.title, settings_of(fitted.rule), sets[fitted.rule.name], png)
        for fitted, png in zip(fitted_rules(), _regions(), strict=True)
    ]
    shown = ", ".join(f"{name} {p:.0%}" for name, p in zip(triangle.CORNERS, probs, strict=True))
    lists = sorted(set(sets.values()), key=lambda letters: (len(letters), letters))
    named = " or ".join("{" + ", ".join(letters) + "}" for letters in lists)
    verdict = (
        f"all give {named}" if len(lists) == 1 else f"give {len(lists)} different lists: {named}"
    )
    return Scene(
        f"For {shown}, the {len(sets)} rules {verdict}. Each serves a goal of its own.",
        len(study(1, 0.5)["top-k"]) - 1,
        html=triangle.regions_html(panels, probs),
        caption=f"The photo: {shown}. Speckled edges are the random draws of APS, RAPS and SAPS.",
    )


LESSON = Lesson(
    id="rules",
    title="One photo, every rule",
    question="Do the probabilities settle which names to give?",
    setting=(
        "The dot is one photo’s probabilities. A is certain at the top, B on the left and C on "
        "the right. The colour is the list that a rule gives."
    ),
    prediction="If the model is certain of A, top-2 gives…",
    guesses=("A alone", "A and an impossible name", "all three names"),
    source="Simulated: rules that learn a cut are fitted on 3,000 calibrated scores.",
    controls=(
        Control("first", "Probability of A", stops(_SHARES, "{:.0%}"), "0.6"),
        Control("second", "B’s share of the rest", stops(_SHARES, "{:.0%}"), "0.55"),
    ),
    scene=scene,
)
