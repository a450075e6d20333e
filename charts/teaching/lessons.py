"""The lessons' pictures: few marks, and scales that stay put while a slider moves."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core.numerics.arrays import Floats

_HEIGHT = style.HEIGHT + 40
_LEAST_REGRET = 1e-5


def bars(
    rows: Sequence[tuple[str, float, str]], title: str, shown: str, longest: float
) -> alt.LayerChart:
    """Rows are a name, a value and a colour. `shown` is a format for the values.

    Each name and value stands above its bar, where even large type fits a narrow chart.
    """
    table = pd.DataFrame(rows, columns=["name", "value", "colour"])
    table["text"] = [f"{name}: {value:{shown}}" for name, value, _ in rows]
    scale = alt.Scale(domain=[0, max(longest, table["value"].max())], nice=False)
    axis = alt.Axis(tickCount=2, format="~%" if "%" in shown else "~g", grid=False, domain=True)
    table["top"], table["bottom"], table["zero"] = table.index + 0.55, table.index + 0.92, 0
    down = alt.Scale(domain=[0, len(rows)], nice=False, reverse=True)
    base = alt.Chart(table).encode(
        alt.X("zero:Q", title=title, scale=scale, axis=axis), alt.Y("top:Q", scale=down, axis=None)
    )
    return alt.LayerChart(
        layer=[
            base.mark_rect(aria=False).encode(
                x2="value:Q", y2="bottom:Q", color=alt.Color("colour:N", scale=None)
            ),
            base.mark_text(align="left", baseline="bottom", dy=-2).encode(text="text:N"),
        ],
        height=_HEIGHT,
    )


def lines(
    xs: Floats,
    series: Mapping[str, Floats],
    x: tuple[str, str],
    y: tuple[str, str],
    now: float | None = None,
) -> alt.LayerChart:
    """`x` and `y` are a title and a format. With `now`, x is logarithmic and is marked there."""
    scale = alt.Scale(type="linear" if now is None else "log", nice=False)
    ticks = np.linspace(xs[0], xs[-1], 3) if now is None else xs[::2]
    across = alt.X(
        "x:Q", title=x[0], scale=scale, axis=alt.Axis(format=x[1], values=ticks.tolist())
    )
    names, long = (
        list(series),
        pd.DataFrame({"x": xs, **series}).melt("x", var_name="series", value_name="y"),
    )
    layers = [
        alt.Chart(long)
        .mark_line(strokeWidth=3)
        .encode(
            across,
            alt.Y("y:Q", title=y[0], axis=alt.Axis(format=y[1], tickCount=4)),
            alt.Color(**style.series(names, [style.BLUE, style.VERMILION, style.GREY])),
            alt.StrokeDash(**style.series(names, [[1, 0], [9, 4], [2, 4]])),
        )
    ]
    if now is not None:
        layers.append(style.guide(pd.DataFrame({"x": [now]})).encode(across))
    return alt.LayerChart(layer=layers, height=_HEIGHT)


def regrets(rows: Sequence[tuple[str, float, float]]) -> alt.LayerChart:
    names = ["Regret", "Its bound"]
    wide = pd.DataFrame(rows, columns=["rule", *names])
    wide["Regret"] = wide["Regret"].clip(lower=_LEAST_REGRET)
    scale = alt.Scale(type="log", domain=[_LEAST_REGRET, 10])
    x = alt.X(
        "value:Q",
        title="Loss (log scale)",
        scale=scale,
        axis=alt.Axis(values=[1e-4, 0.01, 1], format="~f"),
    )
    y = alt.Y("rule:N", sort=[row[0] for row in rows], title=None, axis=alt.Axis(labelLimit=0))
    long = alt.Chart(wide.melt("rule", var_name="series")).encode(x, y)
    return alt.LayerChart(
        layer=[
            long.mark_line(color=style.GREY).encode(detail="rule:N"),
            long.mark_point(filled=True, size=190, opacity=1).encode(
                color=alt.Color(**style.series(names, [style.BLUE, style.VERMILION])),
                shape=alt.Shape(**style.series(names, ["circle", "square"])),
            ),
        ],
        height=_HEIGHT,
    )


def coverage_histogram(coverages: Floats, target: float) -> alt.LayerChart:
    counts, edges = np.histogram(coverages.clip(0.4), np.arange(40, 101) / 100)
    names = ["Under the promise", "At or over it"]
    table = pd.DataFrame({"x": edges[:-1], "to": edges[1:], "people": counts, "zero": 0})
    table["series"] = np.where(edges[:-1] < target - 1e-9, *names)
    x = alt.X(
        "x:Q",
        title="Coverage that one person gets",
        scale=alt.Scale(domain=[0.4, 1]),
        axis=alt.Axis(format=".0%", tickCount=4),
    )
    return alt.LayerChart(
        layer=[
            alt.Chart(table[counts > 0])
            .mark_rect()
            .encode(
                x,
                alt.Y("people:Q", title="People", axis=alt.Axis(tickCount=4)),
                alt.Color(**style.series(names, [style.VERMILION, style.BLUE], columns=1)),
                x2="to:Q",
                y2="zero:Q",
            ),
            style.guide(pd.DataFrame({"x": [target]})).encode(x),
        ],
        height=_HEIGHT,
    )


def coverage_by_class(
    classes: Sequence[str], rules: Mapping[str, Floats], target: float
) -> alt.LayerChart:
    long = pd.DataFrame({"class": classes, **rules}).melt(
        "class", var_name="series", value_name="y"
    )
    y = alt.Y(
        "y:Q",
        title="Mean coverage",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format=".0%", tickCount=4),
    )
    return alt.LayerChart(
        layer=[
            alt.Chart(long)
            .mark_bar()
            .encode(
                alt.X("class:N", sort=list(classes), title="Class", axis=alt.Axis(labelAngle=0)),
                y,
                alt.Color(**style.series(list(rules), [style.PURPLE, style.GREEN], columns=1)),
                alt.XOffset("series:N", sort=list(rules)),
            ),
            style.guide(pd.DataFrame({"y": [target]})).encode(y),
        ],
        height=_HEIGHT,
    )
