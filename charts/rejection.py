"""What refusing to answer buys."""

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core import RejectCurve
from shortlist.core.arrays import Floats

_POINTS = 201
_THIS = "This model"
_NOW = "Your setting"


def error_against_rejection(curve: RejectCurve, now: tuple[float, float]) -> alt.LayerChart:
    """The curve between the best possible and chance. `now` is a (rate, error) on it."""
    rates = np.union1d(np.linspace(0, 1, _POINTS), [curve.error[0], now[0]])
    lines = {
        _THIS: np.interp(rates, curve.rejection_rate, curve.error),
        "Best possible": curve.best_error(rates),
        "Chance": curve.chance_error(rates),
    }
    x = alt.X("x:Q", title="Share of samples rejected", axis=style.percent_axis())
    y = alt.Y("y:Q", title="Answered and wrong (share of all samples)", axis=style.percent_axis())
    return _lines(rates, lines, now, x, y)


def risk_against_cost(
    costs: Floats, risks: Floats, never: float, now: tuple[float, float] | None
) -> alt.LayerChart:
    """Risk at each cost, beside never and always rejecting. `now` is a (cost, risk) on it."""
    ceiling = 1.25 * max(float(risks.max()), 0.001)
    lines = {
        _THIS: risks,
        "Never reject": np.full(len(costs), never),
        "Always reject": costs,
    }
    x = alt.X("x:Q", title="Rejection cost (a wrong answer costs 1)", axis=alt.Axis(tickCount=6))
    y = alt.Y(
        "y:Q",
        title="Risk (average cost per sample)",
        scale=alt.Scale(domain=[0, ceiling], nice=False),
        axis=alt.Axis(tickCount=6),
    )
    return _lines(costs, lines, now, x, y, label_below=True)


def _lines(
    xs: Floats,
    lines: dict[str, Floats],
    now: tuple[float, float] | None,
    x: alt.X,
    y: alt.Y,
    *,
    label_below: bool = False,
) -> alt.LayerChart:
    long = pd.DataFrame({"x": xs, **lines}).melt("x", var_name="series", value_name="y")
    layers = [
        alt.Chart(long)
        .mark_line(clip=True)
        .encode(
            x,
            y,
            alt.Color(**style.series(list(lines), [style.BLUE, style.GREEN, style.GREY])),
            alt.StrokeDash(**style.series(list(lines), [[1, 0], [7, 4], [2, 3]])),
        )
    ]
    if now is not None:
        point = alt.Chart(pd.DataFrame([now], columns=["x", "y"])).encode(x, y)
        left = now[0] > 0.7
        layers += [
            point.mark_point(filled=True, size=150, opacity=1, color=style.VERMILION),
            point.mark_text(
                text=_NOW,
                align="right" if left else "left",
                dx=-10 if left else 10,
                dy=14 if label_below else -12,
                color=style.VERMILION,
                fontSize=13,
            ),
        ]
    return alt.LayerChart(layer=layers, height=style.HEIGHT + 40)
