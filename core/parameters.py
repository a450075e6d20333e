"""The numbers that rules take. Checks, sliders and command-line flags all come from here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from shortlist.core.errors import InputError


@dataclass(frozen=True)
class Parameter:
    name: str
    label: str
    help: str
    allowed: str
    accepts: Callable[[float], bool]
    start: float
    """Where its slider starts."""
    whole: bool = False
    percent: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def shown(self, value: float) -> str:
        return f"{value * 100:.12g}%" if self.percent else f"{value:.12g}"

    def checked(self, value: object) -> float:
        """The value as a plain Python number, or an error that says what is allowed."""
        if isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value):
            # Through its shortest decimal, so that a float32 0.1 counts as one tenth.
            number = float(str(value)) if hasattr(value, "dtype") else float(value)
            if self.accepts(number) and (number.is_integer() or not self.whole):
                return int(number) if self.whole else number
        raise InputError(f"{self.name} must be {self.allowed}, not {value}.")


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
            whole=True,
        ),
        Parameter(
            "mean_size",
            "Names per list, on average (K)",
            "Clear cases get fewer names and hard cases more, within this average.",
            "a number above 0",
            lambda value: value > 0,
            start=2.0,
        ),
        Parameter(
            "error",
            "Risk of a miss per list (ε)",
            "Names are added until the model thinks the right one is this unlikely to be missing.",
            _SHARE,
            lambda value: 0 <= value < 1,
            start=0.05,
            percent=True,
        ),
        Parameter(
            "mean_error",
            "Misses allowed overall (ε)",
            "The share of labelled samples whose list may miss the right name.",
            _SHARE,
            lambda value: 0 <= value < 1,
            start=0.05,
            percent=True,
        ),
        Parameter(
            "threshold",
            "Lowest probability listed",
            "A name less probable than this is left out.",
            _PROBABILITY,
            lambda value: 0 <= value <= 1,
            start=0.05,
            percent=True,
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
            "rate",
            "Share to reject",
            "The least certain samples are rejected, up to this share.",
            _PROBABILITY,
            lambda value: 0 <= value <= 1,
            start=0.1,
            percent=True,
        ),
    )
}
