"""Rules side by side: each one's trade-off curve, and all of them at one size or one error."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from shortlist.core import Evaluation, MeanUtility, Rule, Utility, evaluate, mean_utility
from shortlist.workflows.holdout import Holdout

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
_CURVE_POINTS = 32
_BISECTIONS = 13


@dataclass(frozen=True)
class Entry:
    rule: Rule
    result: Evaluation
    utility: MeanUtility
    reaches_target: bool
    """If not, this is as near as the rule comes."""


def dial_of(rule: Rule | type[Rule]) -> str:
    return next(name for name in _DIALS if name in rule.parameter_names())


def turned_to(rule: Rule, value: float) -> Rule:
    return replace(rule, **{dial_of(rule): value})


def error_of(result: Evaluation) -> float:
    """Measured if it can be, and otherwise expected. `result.basis` says which."""
    return result.expected_error if result.error is None else result.error


def _along_dial(holdout: Holdout, rule: Rule) -> Callable[[float], tuple[Rule, Evaluation]]:
    """From a position, 0 for the shortest lists and 1 for the longest, to a rule and result."""
    shortest, longest = _DIALS[dial_of(rule)]
    if dial_of(rule) == "mean_size":
        longest = rule.parameters.get("k")
    if isinstance(rule, Utility):
        rule = replace(rule, utility="f-beta")  # The other rewards have no dial.

    @cache
    def at_setting(value: float) -> tuple[Rule, Evaluation]:
        turned = turned_to(rule, value)
        return turned, evaluate(holdout.test_sets(turned), holdout.test)

    def at(position: float) -> tuple[Rule, Evaluation]:
        value = shortest * ((longest or holdout.scores.n_classes) / shortest) ** position
        return at_setting(round(value) if dial_of(rule) == "k" else float(f"{value:.4g}"))

    return at


def trade_off_curves(holdout: Holdout, rules: tuple[Rule, ...]) -> pd.DataFrame:
    """Columns: rule, setting, size and error."""
    rows = []
    for rule in rules:
        at = _along_dial(holdout, rule)
        for turned, result in dict(map(at, np.linspace(0, 1, _CURVE_POINTS))).items():
            rows.append((rule.name, settings_of(turned), result.mean_size, error_of(result)))
    return pd.DataFrame(rows, columns=["rule", "setting", "size", "error"])


def matched(
    holdout: Holdout, rules: tuple[Rule, ...], on: str, target: float, utility: Utility
) -> list[Entry]:
    """Each rule at its longest within a mean size, or at its shortest within an error; best first.

    `on` is "mean_size" or "mean_error". The match is made on the held-out rows, for all alike.
    """

    def within(result: Evaluation) -> bool:
        return (result.mean_size if on == "mean_size" else error_of(result)) <= target + 1e-12

    entries = []
    for rule in rules:
        at = _along_dial(holdout, rule)
        good, bad = (0.0, 1.0) if on == "mean_size" else (1.0, 0.0)
        reaches = within(at(good)[1])
        for _ in range(_BISECTIONS if reaches else 0):
            middle = (good + bad) / 2
            good, bad = (middle, bad) if within(at(middle)[1]) else (good, middle)
        turned, result = at(good)
        entries.append(
            Entry(turned, result, mean_utility(holdout.test_sets(turned), utility), reaches)
        )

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
