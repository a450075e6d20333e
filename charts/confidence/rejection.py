"""What refusing to answer buys."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from shortlist.charts import plot, style
from shortlist.core import RejectCurve
from shortlist.core.numerics.arrays import Floats

_POINTS = 201
_THIS = "This model"
_NOW = "Your setting"
_AGAINST_RATE = (_THIS, "Best possible", "Chance")
_AGAINST_COST = (_THIS, "Never reject", "Always reject")


def error_against_rejection(curve: RejectCurve, now: tuple[float, float] | None) -> plot.Plot:
    """The curve between the best possible and chance. `now` is a (rate, error) on it."""
    rates, corners = np.linspace(0, 1, _POINTS), np.array([0, curve.error[0], 1])
    lines = [
        (rates, np.interp(rates, curve.rejection_rate, curve.error)),
        (corners, curve.best_error(corners)),
        (corners, curve.chance_error(corners)),
    ]
    return _filled(_error_layout(), _AGAINST_RATE, lines, now)


@plot.layout
def _error_layout() -> alt.LayerChart:
    x = alt.X("x:Q", title="Share of samples rejected", axis=style.percent_axis())
    y = alt.Y("y:Q", title="Answered and wrong (share of all samples)", axis=style.percent_axis())
    return _lines(_AGAINST_RATE, x, y, label_offset=-12)


def risk_against_cost(
    costs: Floats, risks: Floats, never: float, now: tuple[float, float] | None
) -> plot.Plot:
    """Risk at each cost, beside never and always rejecting. `now` is a (cost, risk) on it."""
    ends = costs[[0, -1]]
    lines = [(costs, risks), (ends, np.full(2, never)), (ends, ends)]
    return _filled(_risk_layout(1.25 * max(float(risks.max()), 0.001)), _AGAINST_COST, lines, now)


@plot.layout
def _risk_layout(ceiling: float) -> alt.LayerChart:
    x = alt.X("x:Q", title="Rejection cost (a wrong answer costs 1)", axis=alt.Axis(tickCount=6))
    y = alt.Y(
        "y:Q",
        title="Risk (average cost per sample)",
        scale=alt.Scale(domain=[0, ceiling], nice=False),
        axis=alt.Axis(tickCount=6),
    )
    return _lines(_AGAINST_COST, x, y, label_offset=14)


def _filled(
    layout: plot.Layout,
    names: Sequence[str],
    lines: Sequence[tuple[Floats, Floats]],
    now: tuple[float, float] | None,
) -> plot.Plot:
    xs, ys = zip(*lines, strict=True)
    series = np.repeat(names, list(map(len, xs)))
    points = np.array([now] if now else [], dtype=float).reshape(-1, 2)
    return layout.filled(
        lines={"x": np.concatenate(xs), "y": np.concatenate(ys), "series": series},
        now={"x": points[:, 0], "y": points[:, 1]},
    )


def _lines(names: Sequence[str], x: alt.X, y: alt.Y, *, label_offset: int) -> alt.LayerChart:
    colour = alt.Color(**style.series(names, [style.BLUE, style.GREEN, style.GREY]))
    dash = alt.StrokeDash(**style.series(names, [[1, 0], [7, 4], [2, 3]]))
    point = plot.table("now").encode(x, y)
    return alt.LayerChart(
        layer=[
            plot.table("lines").mark_line(clip=True).encode(x, y, colour, dash),
            point.mark_point(filled=True, size=150, opacity=1, color=style.VERMILION),
            point.mark_text(
                text=_NOW,
                align=alt.ExprRef("datum.x > 0.7 ? 'right' : 'left'"),
                dx=alt.ExprRef("datum.x > 0.7 ? -10 : 10"),
                dy=label_offset,
                color=style.VERMILION,
                fontSize=13,
            ),
        ],
        height=style.HEIGHT + 40,
    )
