"""What estimated probabilities lose against the true ones, beside the bounds of both theses."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from shortlist.charts.teaching import lessons as charts
from shortlist.core import AverageK, Rule, Scaling, Scores, TopK, Utility
from shortlist.core.numerics.arrays import Floats
from shortlist.core.steps.scaling import LEAST_PROBABILITY
from shortlist.workflows.lessons.lesson import Control, Lesson, Scene, stops
from shortlist.workflows.lessons.mixture import SIZES
from shortlist.workflows.lessons.refusing import estimates, held_out

TEMPERATURES = (0.25, 0.35, 0.5, 0.7, 1, 1.1, 1.4, 2, 2.8, 4)


@dataclass(frozen=True)
class Regret:
    rule: str
    regret: float
    bound: float


def excess_losses(probs: Floats) -> tuple[float, float]:
    """The expected log loss and Brier score, less the truth's own: mean KL and squared distance."""
    truth = held_out()[2]
    ratios = np.maximum(truth, LEAST_PROBABILITY) / np.maximum(probs, LEAST_PROBABILITY)
    return float((truth * np.log(ratios)).sum(axis=1).mean()), float(
        ((truth - probs) ** 2).sum(axis=1).mean()
    )


def _earned(rule: Rule, scores: Scores, truth: Scores) -> float:
    """In truth: the mass that the rule's sets hold, times any reward for their size."""
    sets = rule.fit(scores).predict(scores)
    held = np.column_stack([sets.contains(column) for column in range(scores.n_classes)])
    rewards = rule.rewards(scores.n_classes)[sets.sizes] if isinstance(rule, Utility) else 1
    return float(((truth.to_dense() * held).sum(axis=1) * rewards).mean())


def _ranking_regret(scores: Scores, truth: Scores) -> float:
    """The area under error against refusals, less that of the best order for the same answers."""
    errors = 1 - truth.prob_of(scores.best)
    by_confidence = errors[np.argsort(-scores.ordered(1), kind="stable")]
    return float((by_confidence.cumsum() - np.sort(errors).cumsum()).mean() / len(errors))


def study(size: int, temperature: float) -> list[Regret]:
    scores, truth = Scaling(temperature).apply(estimates(size)), Scores(held_out()[2])
    divergence = excess_losses(scores.to_dense())[0]
    distance = float(np.abs(scores.to_dense() - truth.to_dense()).sum(axis=1).mean())

    def regret(rule: Rule) -> float:
        return _earned(rule, truth, truth) - _earned(rule, scores, truth)

    return [
        Regret("Top-2", regret(TopK(2)), distance),
        Regret("Average-2", regret(AverageK(2)), distance),
        Regret("Best name", regret(TopK(1)), (2 * divergence) ** 0.5),
        Regret("Order of refusals", _ranking_regret(scores, truth), (2 * divergence) ** 0.5),
        Regret("F1 utility", regret(Utility()), (8 * divergence) ** 0.5),
    ]


@lru_cache(maxsize=len(SIZES))
def losses_by_temperature(size: int) -> Floats:
    return np.array(
        [
            excess_losses(Scaling(temperature).apply(estimates(size)).to_dense())
            for temperature in TEMPERATURES
        ]
    )


@lru_cache(maxsize=len(SIZES))
def best_temperature(size: int) -> tuple[float, float]:
    """Also between the slider's stops, with its excess log loss."""
    from scipy.optimize import minimize_scalar

    found = minimize_scalar(
        lambda at: excess_losses(Scaling(at).apply(estimates(size)).to_dense())[0],
        bounds=(TEMPERATURES[0], TEMPERATURES[-1]),
        options={"xatol": 1e-3},
    )
    return float(found.x), float(found.fun)


def scene(size: str, temperature: str) -> Scene:
    regrets, losses = study(int(size), float(temperature)), losses_by_temperature(int(size))
    log_loss, brier = losses[TEMPERATURES.index(float(temperature))]
    best, least = best_temperature(int(size))
    closest = max(regrets, key=lambda point: point.regret / point.bound)
    return Scene(
        f"The estimates’ log loss is {log_loss:.3f} above the truth’s, and their Brier score "
        f"{brier:.3f}. That caps what any of these rules can lose: the nearest, "
        f"{closest.rule.lower()}, loses {closest.regret:.4f}, or "
        f"{closest.regret / closest.bound:.0%} of its bound. Log loss is least at a temperature "
        f"of {best:.2f}.",
        0 if least < 0 else 1 if least < losses[TEMPERATURES.index(1), 0] else 2,
        (
            charts.regrets([(point.rule, point.regret, point.bound) for point in regrets]),
            charts.lines(
                np.array(TEMPERATURES),
                {"Log loss": losses[:, 0], "Brier score": losses[:, 1]},
                ("Temperature (log scale)", "~g"),
                ("Loss above the truth’s", "~g"),
                now=float(temperature),
            ),
        ),
        caption=(
            "Regret is what a rule loses by using estimates. With D the excess log loss, the "
            "bounds are the mean L1 distance, itself at most √(2D), for top-2 and average-2; "
            "√(2D) for the next two; and √(8D) for utility. A proper loss is never below the "
            "truth’s."
        ),
    )


LESSON = Lesson(
    id="regret",
    title="Estimates against the truth",
    question="What do wrong probabilities cost?",
    setting=(
        "Here the true probabilities are known, so every rule can be run on both them and a "
        "model’s estimates."
    ),
    prediction="Moving this model’s temperature away from 1 can bring its log loss…",
    guesses=("below the truth’s", "down, but not that far", "no lower at all"),
    source=(
        "Simulated: five Gaussian classes. The bounds are from Lorieul (2020) and Mortier (2023)."
    ),
    controls=(
        Control("size", "Training samples", stops(SIZES, "{:,}"), "30"),
        Control(
            "temperature", "Temperature: surer to more modest", stops(TEMPERATURES, "{:g}"), "1"
        ),
    ),
    scene=scene,
)
