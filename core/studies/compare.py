"""Rules side by side: each one's trade-off curve, and all of them at one size or one error."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from shortlist.core.measures.breakdown import Group, by_frequency
from shortlist.core.measures.evaluation import Evaluation, evaluate, mean_outside
from shortlist.core.memo import remembered
from shortlist.core.numerics.intervals import share
from shortlist.core.results import frame
from shortlist.core.rules.base import Rule
from shortlist.core.rules.utility import MeanUtility, Utility, mean_utility
from shortlist.core.studies.holdout import Holdout

if TYPE_CHECKING:
    import pandas as pd

USUAL_RULES = ("top-k", "average-k", "pointwise-error", "aps")
"""Their curves differ, and each has a colour of its own."""
# The parameter that lengthens a rule's lists: the first of these that it has, with its values for
# the shortest and the longest. None is the number of classes.
_DIALS: dict[str, tuple[float, float | None]] = {
    "mean_size": (0.5, None),
    "mean_error": (0.9, 0.0002),
    "error": (0.9, 0.000002),
    "threshold": (1, 1e-7),
    "k": (1, None),
    "beta": (0.1, 100),
}
# A dial has this many positions after the first, from the shortest lists to the longest.
_POSITIONS = 1 << 13
_BETWEEN_CURVE_POINTS = _POSITIONS // 32
_USUAL_REACH = 128
"""Longer lists than this are seldom looked at, and take the most time."""
_NEAR_ENOUGH = 0.001
"""A search ends once no setting could improve the mean size by more than this share."""


@dataclass(frozen=True)
class Entry:
    rule: Rule
    result: Evaluation
    utility: MeanUtility
    by_frequency: list[Group]
    reaches_target: bool
    """If not, this is as near as the rule comes."""


def dial_of(rule: Rule | type[Rule]) -> str:
    return next(name for name in _DIALS if name in rule.parameter_names())


def promised_error(rule: Rule) -> float | None:
    return rule.parameters[dial] if (dial := dial_of(rule)) in ("error", "mean_error") else None


def turned_to(rule: Rule, value: float) -> Rule:
    setting: dict[str, Any] = {dial_of(rule): value}
    return replace(rule, **setting)


def undialled(rule: Rule) -> Rule:
    """The same whatever its dial was set to, for remembering what does not depend on that."""
    return turned_to(rule, float(rule.parameter(dial_of(rule)).start))


def error_of(result: Evaluation) -> float:
    """Measured if it can be, and otherwise expected. `result.basis` says which."""
    return result.expected_error if result.error is None else result.error


def _at(holdout: Holdout, rule: Rule, position: int) -> Rule:
    shortest, longest = _DIALS[dial_of(rule)]
    if dial_of(rule) == "mean_size":
        longest = rule.parameters.get("k")
    if isinstance(rule, Utility):
        rule = replace(rule, utility="f-beta")  # The other rewards have no dial.
    value = shortest * ((longest or holdout.scores.n_classes) / shortest) ** (position / _POSITIONS)
    return turned_to(rule, round(value) if dial_of(rule) == "k" else float(f"{value:.4g}"))


class _Figures(NamedTuple):
    mean_size: float
    mean_error: float


@remembered(20_000)
def _figures(holdout: Holdout, rule: Rule) -> _Figures:
    sets, labelled = holdout.test_sets(rule), holdout.test.labelled
    error = share(sets.missed[labelled])
    return _Figures(float(sets.sizes.mean()), mean_outside(sets.mass) if error is None else error)


@remembered(512)
def _curve(holdout: Holdout, rule: Rule, longest: float) -> list[tuple[object, ...]]:
    positions = range(0, _POSITIONS + 1, _BETWEEN_CURVE_POINTS)
    points: list[tuple[object, ...]] = []
    for turned in dict.fromkeys(_at(holdout, rule, position) for position in positions):
        figures = _figures(holdout, turned)
        points.append((rule.name, settings_of(turned), *figures))
        if figures.mean_size >= longest:
            break
    return points


def trade_off_curves(holdout: Holdout, rules: Iterable[Rule], longest: float) -> pd.DataFrame:
    """Columns: rule, setting, size and error. Each goes as far as `longest`, if it can."""
    reach = _USUAL_REACH if longest <= _USUAL_REACH else math.inf
    rows = [point for rule in rules for point in _curve(holdout, rule, reach)]
    return frame(rows, columns=["rule", "setting", "size", "error"])


def _search(holdout: Holdout, rule: Rule, on: str, target: float) -> tuple[Rule, bool]:
    """The setting that just meets the target and True, or else the nearest and False."""

    @cache
    def at(position: int) -> _Figures:
        return _figures(holdout, _at(holdout, rule, position))

    def excess(position: int) -> float:
        return float(getattr(at(position), on)) - target - 1e-12

    good, bad = (0, _POSITIONS) if on == "mean_size" else (_POSITIONS, 0)
    # Halving meets the curve's points, which may be known, and seldom the slow longest lists.
    while abs(bad - good) > _BETWEEN_CURVE_POINTS:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if excess(middle) <= 0 else (good, middle)
    if excess(good) > 0:
        return _at(holdout, rule, good), False
    if excess(bad) <= 0:
        return _at(holdout, rule, bad), True
    slow_steps = 0
    while (gap := abs(bad - good)) > 1:
        best_left = target if on == "mean_size" else at(bad).mean_size
        if abs(at(good).mean_size - best_left) <= _NEAR_ENOUGH * best_left:
            break
        steps = gap // 2
        if slow_steps < 2:  # Between two of its points, a curve is nearly straight.
            steps = min(max(int(gap * excess(good) / (excess(good) - excess(bad))), 1), gap - 1)
        trial = good + steps * (1 if bad > good else -1)
        good, bad = (trial, bad) if excess(trial) <= 0 else (good, trial)
        slow_steps = slow_steps + 1 if abs(bad - good) > (gap + 1) // 2 else 0
    return _at(holdout, rule, good), True


@remembered(2_000)
def matched_rule(holdout: Holdout, rule: Rule, on: str, target: float, utility: Utility) -> Entry:
    turned, reaches = _search(holdout, rule, on, target)
    sets = holdout.test_sets(turned)
    result, groups = evaluate(sets, holdout.test), by_frequency(sets, calibration=holdout.scores)
    return Entry(turned, result, mean_utility(sets, utility), groups, reaches)


def matched(
    holdout: Holdout, rules: Iterable[Rule], on: str, target: float, utility: Utility
) -> list[Entry]:
    """Each rule at its longest within a mean size, or at its shortest within an error; best first.

    `on` is "mean_size" or "mean_error". The match is made on the held-out rows, for all alike.
    """
    entries = [matched_rule(holdout, rule, on, target, utility) for rule in rules]

    def merit(entry: Entry) -> tuple[bool, float, float]:
        error, size = error_of(entry.result), entry.result.mean_size
        return (not entry.reaches_target, *((error, size) if on == "mean_size" else (size, error)))

    return sorted(entries, key=merit)


def settings_of(rule: Rule) -> str:
    known = {
        rule.parameter(name).short: rule.parameter(name).shown(v)
        for name, v in rule.parameters.items()
    }
    return ", ".join(f"{short} {value}".strip() for short, value in known.items())
