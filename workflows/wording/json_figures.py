"""Results under the JSON keys that several commands share."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from shortlist.core import MeanUtility, Scaling, Shift
from shortlist.core.numerics.arrays import Floats


def scaling_figures(steps: Iterable[object]) -> dict[str, object]:
    scaling = next((step for step in steps if isinstance(step, Scaling)), None)
    method = scaling and scaling.method
    return {
        "scaling": method,
        "temperature": scaling.temperature if scaling and method == "temperature" else None,
    }


def utility_figures(earned: MeanUtility) -> dict[str, object]:
    return {
        "mean_utility": earned.measured,
        "mean_utility_interval": earned.interval,
        "expected_utility": earned.expected,
    }


def shift_figures(shift: Shift | None) -> dict[str, object]:
    return {
        "shift_p_value": shift and shift.p_value,
        "shifted": shift and shift.shifted,
        "over_represented": shift and [asdict(each) for each in shift.over_represented],
    }


def mix_figures(classes: Sequence[str], shares: Floats | None) -> dict[str, object]:
    if shares is None:
        return {"adapted": False, "mix": None}
    pairs = zip(classes, shares.tolist(), strict=True)
    return {"adapted": True, "mix": [{"name": name, "share": share} for name, share in pairs]}
