"""Mortier's two worked examples: the list of greatest F-beta, and RTS on eight species."""

from functools import cache

import numpy as np

from shortlist.charts import lessons as charts
from shortlist.charts import style
from shortlist.core import RTS, Scores, Taxonomy, Utility
from shortlist.core.numerics.arrays import Floats
from shortlist.core.taxonomy.solvers import SearchStep
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops
from shortlist.workflows.wording.formatting import counted

PHOTO = (0.5, 0.4, 0.03, 0.03, 0.02, 0.02)
NODES, MOST_SPECIES = 2, 3
# Each species with its family, and the probabilities of each step down to it.
_SPECIES = {
    "Vinca major": ("Apocynaceae", 0.95 * 0.9 * 0.5),
    "Vinca minor": ("Apocynaceae", 0.95 * 0.9 * 0.5),
    "Catharanthus trichophyllus": ("Apocynaceae", 0.95 * 0.1 * 0.51),
    "Catharanthus roseus": ("Apocynaceae", 0.95 * 0.1 * 0.49),
    "Rosa canina": ("Rosaceae", 0.05 * 0.95 * 0.5),
    "Rosa rugosa": ("Rosaceae", 0.05 * 0.95 * 0.5),
    "Prunus avium": ("Rosaceae", 0.05 * 0.05 * 0.5),
    "Prunus serrulata": ("Rosaceae", 0.05 * 0.05 * 0.5),
}
TAXONOMY = Taxonomy(
    tuple(_SPECIES),
    ("family", "genus"),
    tuple((species[0], name.split()[0]) for name, species in _SPECIES.items()),
)
_PROBS = np.array([prob for _, prob in _SPECIES.values()])


def utilities(beta: float) -> tuple[Floats, int]:
    """What each length of list earns, and the length that the rule chooses."""
    rule = Utility(beta=beta)
    return rule.rewards(len(PHOTO))[1:] * np.cumsum(PHOTO), int(
        rule.fit().predict(Scores([PHOTO])).sizes[0]
    )


@cache
def steps() -> list[SearchStep]:
    return RTS(TAXONOMY, NODES, MOST_SPECIES).trace(_PROBS)


def _name(node: int) -> str:
    return TAXONOMY.tree.names[node] or "All eight"


def narration(step: SearchStep) -> str:
    size, beside = int(TAXONOMY.tree.sizes[step.node]), " and ".join(map(_name, step.taken))
    opening = f"{_name(step.node)} leaves the queue"
    if not step.fits:
        return (
            f"{opening}. With {size} species it does not fit{f' beside {beside}' * bool(beside)}, "
            "so its parts join the queue."
        )
    ending = " A single species ends this level: nothing later can do better." * (size == 1)
    if beside:
        return f"{opening}, and fits beside {beside}.{ending}"
    return f"{opening}, and fits. A copy of the queue is now searched for a second taxon.{ending}"


def scene(patience: str, step: str) -> Scene:
    (earned, size), now = utilities(float(patience)), steps()[int(step) - 1]
    masses = TAXONOMY.tree.masses(_PROBS)
    bars = [
        (counted(length, "name"), float(value), style.VERMILION if length == size else style.GREY)
        for length, value in enumerate(earned, start=1)
    ]
    found = "The search has no answer yet."
    if now.best:
        best = f"{' with '.join(map(_name, now.best))}, at {masses[list(now.best)].sum():.5g}"
        found = f"The best answer {'of all' if now is steps()[-1] else 'so far'} is {best}."
    return Scene(
        f"{found} With β = {patience}, a list of {counted(size, 'name')} earns the most: "
        f"{earned[size - 1]:.3f}.",
        (charts.bars(bars, "Expected F-beta, for probabilities 0.5, 0.4, 0.03, …", ".3f", 1.1),),
        html=charts.search_html(TAXONOMY, masses, now, narration(now)),
    )


LESSON = Lesson(
    id="trees",
    title="Utility and trees",
    question="How is the best answer found without trying them all?",
    setting=(
        "Above: a search (RTS) for the likeliest answer of at most 2 taxa and 3 species. Below: "
        "what a list earns, if a longer one is worth less."
    ),
    prediction="The likeliest answer of two taxa and three species is…",
    guesses=("the two Vinca species", "Vinca and one Catharanthus", "the family Apocynaceae"),
    right_guess=1,
    source="Simulated probabilities, on the examples of Mortier (2023).",
    controls=(
        Control("step", "Step of the search", stops(range(1, len(steps()) + 1), "{}"), "1"),
        Control(
            "patience", "Patience with long lists (β)", stops((0.25, 0.5, 1, 2, 5, 7), "{:g}"), "1"
        ),
    ),
    scene=scene,
)
