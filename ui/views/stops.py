"""Where each slider can stop, and the rule that a stop stands for."""

from dataclasses import replace
from typing import Any

from shortlist.core import Rule
from shortlist.core.parameters import PARAMETERS, Parameter
from shortlist.ui.views.parts import Control, Values
from shortlist.workflows.fitting.rule_choice import SIZES

# Fine steps near zero: a confident model's lists change only at very small probabilities.
_SMALL = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04)
_LONG = (12, 15, 20, 25, 30, 40, 50, 75, 100)


def _hundredths(first: int, last: int, step: int) -> tuple[float, ...]:
    return tuple(value / 100 for value in range(first, last + 1, step))


_ERRORS = (*_SMALL, *_hundredths(5, 10, 1), *_hundredths(15, 50, 5))
_STOPS: dict[str, tuple[float, ...]] = {
    "k": (*range(1, 11), *_LONG),
    "nodes": tuple(range(1, 7)),
    "mean_size": (*_hundredths(100, 300, 10), *_hundredths(350, 1000, 50), *map(float, _LONG)),
    "error": _ERRORS,
    "mean_error": _ERRORS[3:],
    "threshold": _ERRORS,
    "penalty": (0.0, *_SMALL[3:], *_hundredths(5, 50, 5)),
    "beta": (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 20.0),
    "cost": (0.0, *_SMALL[3:], *_hundredths(5, 100, 5)),
    "wariness": _hundredths(0, 60, 5),
    "false_alarms": (0.01, 0.02, *_hundredths(5, 95, 5)),
    "rate": _hundredths(0, 100, 1),
    "selective_error": _ERRORS[3:-4],
    "confidence": (0.5, 0.8, 0.9, 0.95, 0.99),
}


def control_for(known: Parameter, value: float, most_names: int | None = None) -> Control:
    """The usual stops, and `value` if a link has put it between them."""
    stops = set(_STOPS[known.name])
    if known.name in SIZES and most_names is not None:
        value = known.checked(min(value, most_names))
        stops = {stop for stop in stops if stop < most_names}
        stops.add(known.checked(min(most_names, _LONG[-1])))
    shown = {stop_of(stop): known.shown(stop) for stop in sorted(stops | {value})}
    return Control(known.name, known.label, shown, stop_of(value), known.help)


def stop_of(value: float) -> str:
    return str(value).removesuffix(".0")


def settings_in(values: Values) -> dict[str, Any]:
    return {name: PARAMETERS[name].from_text(stop) for name, stop in values.items()}


def rule_at(rule: Rule, values: Values) -> Rule:
    own = {name: stop for name, stop in values.items() if name in rule.parameter_names()}
    return replace(rule, **settings_in(own))
