"""What a curve says under the pointer, for each value that a click could choose."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shortlist.core import RULES, RejectCurve
from shortlist.core.numerics.arrays import Floats
from shortlist.workflows.wording.formatting import counted, percent, three_digits

_HUNDREDTHS = [step / 100 for step in range(101)]


def of_gain(top: Floats, average: Floats, ks: Sequence[int]) -> dict[float, str]:
    return {
        k: f"Top-{k} misses {percent(top[k - 1], 2)}\n"
        f"Average-{k} misses {percent(average[k - 1], 2)}\n"
        f"A gain of {100 * (top[k - 1] - average[k - 1]):.2f} points"
        for k in ks
    }


def of_rejection(curve: RejectCurve) -> dict[float, str]:
    """Equally certain samples go together, so fewer may be rejected than a share allows."""
    points = np.searchsorted(curve.rejection_rate, np.add(_HUNDREDTHS, 1e-9)) - 1
    return {
        share: f"{percent(curve.rejection_rate[at], 2)} rejected\n"
        f"{percent(curve.error[at], 2)} answered and wrong"
        for share, at in zip(_HUNDREDTHS, points, strict=True)
    }


def of_risk(costs: Floats, risks: Floats) -> dict[float, str]:
    return {
        cost: f"At a cost of {cost:g}, the risk is {three_digits(risk)}"
        for cost, risk in zip(_HUNDREDTHS, np.interp(_HUNDREDTHS, costs, risks), strict=True)
    }


def of_trade_offs(
    curves: pd.DataFrame, current: str, on: str, targets: Sequence[float]
) -> dict[float, str]:
    """Top-K, average-K and the current rule, read from their lines."""
    given, read = ("size", "error") if on == "mean_size" else ("error", "size")
    lines = {
        t: [counted(t, "name") if given == "size" else f"{percent(t)} missed"] for t in targets
    }
    for name in dict.fromkeys(["top-k", "average-k", current]):
        if len(line := curves[curves["rule"] == name].sort_values([given, read])):
            whole = name == "top-k"  # Its lists cannot hold half a name.
            asked = np.floor(targets) if whole and given == "size" else targets
            values = np.interp(asked, line[given], line[read], np.nan, np.nan)
            values = np.ceil(values) if whole and read == "size" else values
            for target, value in zip(targets, values, strict=True):
                figure = f"{percent(value)} missed" if read == "error" else f"{value:.2f} names"
                lines[target] += [f"{RULES[name].title}: about {figure}"] * (not np.isnan(value))
    return {target: "\n".join(texts) for target, texts in lines.items()}


def of_promise(table: pd.DataFrame, rule: str) -> dict[float, str]:
    rows = table.loc[table["rule"] == rule, ["requested", "error"]]
    return {
        float(asked): f"{percent(asked)} allowed\n{percent(error, 2)} measured"
        for asked, error in rows.to_numpy()
    }
