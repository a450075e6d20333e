"""When to refuse, and why an ensemble's disagreement stops saying so (Lorieul 2020, chapter 3)."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from shortlist.charts import style
from shortlist.charts.teaching import lessons as charts
from shortlist.core import Reject, RejectCurve, Scores, doubts, reject_curve
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops
from shortlist.workflows.lessons.mixture import FIVE_CLASSES, SIZES, ensemble
from shortlist.workflows.wording.formatting import percent

_CRITERIA = {"confidence": "Confidence", "disagreement": "Disagreement"}


@dataclass(frozen=True, eq=False)
class Study:
    """Shares of all samples. The two errors are exact, and are of the answers given."""

    unavoidable: float
    avoidable: float
    rejection_rate: float
    risk: float
    risk_of_answering_all: float
    disputed: float
    curves: dict[str, RejectCurve]

    def skill(self, criterion: str) -> float:
        """How much of the way from chance to a perfect ranking of the errors it goes."""
        curve = self.curves[criterion]
        return (curve.chance_auc - curve.auc) / (curve.chance_auc - curve.best_auc)


@cache
def held_out() -> tuple[Floats, Ints, Floats]:
    points, labels = FIVE_CLASSES.draw(5000, seed=2)
    return points, labels, FIVE_CLASSES.truth(points)


@lru_cache(maxsize=len(SIZES))
def estimates(size: int) -> Scores:
    points, labels, _ = held_out()
    return Scores(logits=ensemble(FIVE_CLASSES, size).logits(points), labels=labels)


def study(size: int, cost: float) -> Study:
    scores, truth = estimates(size), held_out()[2]
    answered = ~Reject(cost=cost).fit().predict(scores)
    right = truth[np.arange(len(truth)), scores.best]
    unavoidable = float(((1 - truth.max(axis=1)) * answered).mean())
    avoidable, rate = (
        float(((truth.max(axis=1) - right) * answered).mean()),
        1 - float(answered.mean()),
    )
    return Study(
        unavoidable,
        avoidable,
        rate,
        unavoidable + avoidable + cost * rate,
        1 - float(right.mean()),
        float((doubts(scores, "disagreement") > 0).mean()),
        {name: reject_curve(scores, name) for name in _CRITERIA},
    )


@cache
def _right_guess() -> int:
    few, many = (study(size, 0).skill("disagreement") for size in (100, 3000))
    return 1 if abs(many - few) < 0.05 else 0 if many > few else 2


def scene(size: str, refusal: str) -> Scene:
    cost = float(refusal)
    found = study(int(size), cost)
    bars = [
        ("Unavoidable errors", found.unavoidable, style.GREY),
        ("Avoidable errors", found.avoidable, style.VERMILION),
        ("Refusals", cost * found.rejection_rate, style.SKY),
        ("All three", found.risk, style.BLUE),
        ("If it never refused", found.risk_of_answering_all, style.ORANGE),
    ]
    rates = np.linspace(0, 1, 101)
    lines: dict[str, Floats] = {
        title: np.interp(rates, found.curves[name].rejection_rate, found.curves[name].error)
        for name, title in _CRITERIA.items()
    }
    lines["Chance"] = found.curves["confidence"].chance_error(rates)
    return Scene(
        f"Refusing {percent(found.rejection_rate, 0)} takes the cost per sample from "
        f"{found.risk_of_answering_all:.3f} to {found.risk:.3f}. The models disagree on "
        f"{percent(found.disputed, 0)} of samples, which goes {found.skill('disagreement'):.0%} "
        f"of the way to finding their errors; confidence goes {found.skill('confidence'):.0%}.",
        _right_guess(),
        (
            charts.bars(bars, "Cost per sample", ".3f", 0.65),
            charts.lines(rates, lines, ("Share refused", ".0%"), ("Answered and wrong", ".0%")),
        ),
    )


LESSON = Lesson(
    id="refusing",
    title="When to refuse",
    question="How can a model know when not to answer?",
    setting=(
        "A wrong answer costs 1. The model refuses when its chance of being wrong is above the "
        "cost of refusing."
    ),
    prediction="With 3,000 training samples in place of 100, disagreement will find the errors…",
    guesses=("better", "as well", "worse"),
    source=(
        "Simulated: five overlapping Gaussian classes, twelve logistic regressions, 5,000 test "
        "samples."
    ),
    controls=(
        Control("size", "Training samples", stops(SIZES, "{:,}"), "100"),
        Control(
            "refusal",
            "The cost of refusing",
            stops([step / 10 for step in range(9)], "{:.1f}"),
            "0.3",
        ),
    ),
    scene=scene,
)
