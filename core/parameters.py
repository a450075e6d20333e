"""The numbers that rules take. Checks, sliders and command-line flags all come from here."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

from shortlist.core.errors import InputError


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    help: str
    allowed: str
    accepts: Callable[[float], bool]
    start: float | str
    """Where its control starts."""
    short: str = ""
    """What stands before its value where there is little room."""
    whole: bool = False
    percent: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)
    """For a parameter that is a name, not a number: the names, and their labels."""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def shown(self, value: Any) -> str:
        if self.choices:
            return self.choices.get(value, "a function")
        return f"{value * 100:.4g}%" if self.percent else f"{value:.4g}"

    def checked(self, value: object) -> Any:
        """The value as a plain Python one, or an error that says what is allowed."""
        if self.choices:
            if callable(value) or (isinstance(value, str) and value in self.choices):
                return value
        elif isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            # Through its shortest decimal, so that a float32 0.1 counts as one tenth.
            number = float(str(value)) if hasattr(value, "dtype") else float(value)
            if self.accepts(number) and (number.is_integer() or not self.whole):
                return int(number) if self.whole else number
        raise InputError(f"{self.name} must be {self.allowed}, not {value}.")

    def from_text(self, text: str) -> Any:
        try:
            return self.checked(text if self.choices else float(text))
        except ValueError as error:
            raise InputError(f"must be {self.allowed}, not {text}") from error


_SHARE = "a share from 0 up to, but not including, 1 (0.05 for 5%)"
_PROBABILITY = "from 0 to 1 (0.05 for 5%)"

PARAMETERS = {
    parameter.name: parameter
    for parameter in (
        Parameter(
            "k",
            "Names per list (K)",
            "The most names that any one list may hold.",
            "a whole number from 1",
            lambda value: value >= 1,
            start=2,
            short="K",
            whole=True,
        ),
        Parameter(
            "nodes",
            "Taxa named, at most (r)",
            "A taxon is a species, or a whole group such as a genus.",
            "a whole number from 1",
            lambda value: value >= 1,
            start=2,
            short="r",
            whole=True,
        ),
        Parameter(
            "mean_size",
            "Names per list, on average (K)",
            "Clear cases get fewer names and hard cases more, within this average.",
            "a number above 0",
            lambda value: value > 0,
            start=2.0,
            short="mean K",
        ),
        Parameter(
            "error",
            "Risk of a miss per list (ε)",
            "Names are added until the model thinks the right one is this unlikely to be missing.",
            _SHARE,
            lambda value: 0 <= value < 1,
            start=0.05,
            short="ε",
            percent=True,
        ),
        Parameter(
            "mean_error",
            "Misses allowed overall (ε)",
            "The share of labelled samples whose list may miss the right name.",
            _SHARE,
            lambda value: 0 <= value < 1,
            start=0.05,
            short="mean ε",
            percent=True,
        ),
        Parameter(
            "threshold",
            "Lowest probability listed",
            "A name less probable than this is left out.",
            _PROBABILITY,
            lambda value: 0 <= value <= 1,
            start=0.05,
            short="p ≥",
            percent=True,
        ),
        Parameter(
            "penalty",
            "Penalty per name",
            "A higher penalty makes lists more alike in length.",
            "a number from 0",
            lambda value: value >= 0,
            start=0.01,
            short="penalty",
        ),
        Parameter(
            "utility",
            "Reward",
            "What a list earns if it holds the right name. One name alone always earns 1.",
            "f-beta, precision, u65 or u80",
            lambda value: False,
            start="f-beta",
            choices={"f-beta": "F-beta", "precision": "Precision", "u65": "u65", "u80": "u80"},
        ),
        Parameter(
            "beta",
            "Patience with long lists (β)",
            "For the F-beta reward. The higher it is, the less a long list loses.",
            "a number above 0",
            lambda value: value > 0,
            start=1.0,
            short="β",
        ),
        Parameter(
            "cost",
            "Rejection cost",
            "What saying “I don’t know” costs, if a wrong answer costs 1. A sample is rejected "
            "when its best name is more likely than this to be wrong.",
            _PROBABILITY,
            lambda value: 0 <= value <= 1,
            start=0.2,
        ),
        Parameter(
            "wariness",
            "Wariness of missing species",
            "The share of the least typical photos that are never called one likely species, "
            "whatever their probability.",
            _SHARE,
            lambda value: 0 <= value < 1,
            start=0.0,
            percent=True,
        ),
        Parameter(
            "false_alarms",
            "False alarms allowed",
            "The share of the flagged labels that may be right after all.",
            _SHARE,
            lambda value: 0 <= value < 1,
            start=0.2,
            percent=True,
        ),
        Parameter(
            "rate",
            "Share to reject",
            "The least certain samples are rejected, up to this share.",
            _PROBABILITY,
            lambda value: 0 <= value <= 1,
            start=0.1,
            percent=True,
        ),
        Parameter(
            "selective_error",
            "Wrong answers allowed",
            "The most that may be wrong, as a share of the samples that are answered.",
            "a share above 0 and under 1 (0.02 for 2%)",
            lambda value: 1e-9 <= value < 1,
            start=0.02,
            percent=True,
        ),
        Parameter(
            "confidence",
            "Confidence",
            "How sure it must be that the promise holds. More confidence answers fewer samples.",
            "a share from 0.5 up to, but not including, 1 (0.9 for 90%)",
            lambda value: 0.5 <= value <= 1 - 1e-9,
            start=0.9,
            percent=True,
        ),
    )
}
