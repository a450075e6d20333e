"""Mortier's two worked examples: the list of greatest F-beta, and RTS on eight species."""

from dataclasses import replace
from functools import cache

import numpy as np

from shortlist.charts import style
from shortlist.charts.teaching import lessons as charts
from shortlist.charts.teaching.lesson_html import search_html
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


def queue_after(at: int) -> tuple[int, ...]:
    """The search's queue, as the next step will find it."""
    return tuple(node for step in steps()[at + 1 : at + 2] for node in (step.node, *step.queue))


def narration(at: int) -> str:
    step = steps()[at]
    size, beside = int(TAXONOMY.tree.sizes[step.node]), " and ".join(map(_name, step.taken))
    opening = f"{_name(step.node)} leaves the queue"
    if not step.fits:
        return (
            f"{opening}. With {size} species it does not fit{f' beside {beside}' * bool(beside)}, "
            "so its parts join the queue."
        )
    if not beside:
        return f"{opening}, and fits. A copy of the queue is now searched for a second taxon."
    ending = f"The first queue comes back, with the parts of {beside}."
    if not queue_after(at):
        ending = "The search is over."
    is_best = step.best == (*step.taken, step.node)
    verdict = "Nothing behind it can do better." if is_best else "That is no better than the best."
    return f"{opening}, and fits beside {beside}. {verdict} {ending}"


def _right_guess() -> int:
    answer = set(TAXONOMY.tree.columns(steps()[-1].best).tolist())
    return [{0, 1}, {0, 1, 2}, {0, 1, 2, 3}].index(answer)


def scene(patience: str, step: str) -> Scene:
    at = int(step) - 1
    (earned, size), now = utilities(float(patience)), steps()[at]
    masses = TAXONOMY.tree.masses(_PROBS)
    bars = [
        (counted(length, "name"), float(value), style.VERMILION if length == size else style.GREY)
        for length, value in enumerate(earned, start=1)
    ]
    found, is_over = "The search has no answer yet.", now is steps()[-1]
    if now.best:
        best = f"{' with '.join(map(_name, now.best))}, at {masses[list(now.best)].sum():.5g}"
        found = f"The best answer {'of all' if is_over else 'so far'} is {best}."
    return Scene(
        f"{found} With β = {patience}, a list of {counted(size, 'name')} earns the most: "
        f"{earned[size - 1]:.3f}.",
        _right_guess(),
        (charts.bars(bars, "Expected F-beta", ".3f", 1),),
        html=search_html(
            TAXONOMY, masses, replace(now, queue=queue_after(at)), narration(at), is_over=is_over
        ),
        html_beside=True,
        caption="The bars are for another photo, with probabilities 0.5, 0.4, 0.03 and so on.",
    )


LESSON = Lesson(
    id="trees",
    title="Utility and trees",
    question="How is the best answer found without trying them all?",
    setting=(
        "The tree is searched (RTS) for the likeliest answer of at most 2 taxa and 3 species. The "
        "bars show what a list earns, if a longer one is worth less."
    ),
    prediction="The likeliest answer of two taxa and three species is…",
    guesses=("the two Vinca species", "Vinca and one Catharanthus", "the family Apocynaceae"),
    source="Simulated probabilities, on the examples of Mortier (2023).",
    controls=(
        Control("step", "Step of the search", stops(range(1, len(steps()) + 1), "{}"), "1"),
        Control(
            "patience", "Patience with long lists (β)", stops((0.25, 0.5, 1, 2, 5, 7), "{:g}"), "1"
        ),
    ),
    scene=scene,
)
