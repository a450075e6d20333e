"""Rejection criteria against each other."""

from collections.abc import Mapping

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core import CRITERIA, RejectCurve

# Solid lines need one model, and dashed ones an ensemble.
_LOOKS = {
    "confidence": (style.BLUE, [1, 0]),
    "margin": (style.ORANGE, [1, 0]),
    "entropy": (style.GREEN, [1, 0]),
    "max-logit": (style.GREY, [1, 0]),
    "disagreement": (style.VERMILION, [7, 3]),
    "variance": (style.PURPLE, [7, 3]),
    "kl": (style.GREY, [2, 2]),
    "fusion": (style.SKY, [7, 3]),
}


def _lines(table: pd.DataFrame, x: alt.X, y: alt.Y) -> alt.Chart:
    names = list(dict.fromkeys(table["criterion"]))
    titles = [CRITERIA[name].title for name in names]
    colours, dashes = zip(*(_LOOKS[name] for name in names), strict=True)
    legend = {"orient": "bottom", "columns": 3}
    chart: alt.Chart = (
        alt.Chart(
            table.assign(series=table["criterion"].map(dict(zip(names, titles, strict=True))))
        )
        .mark_line(clip=True)
        .encode(
            x,
            y,
            alt.Color(**style.series(titles, colours, **legend)),
            alt.StrokeDash(**style.series(titles, dashes, **legend)),
        )
        .properties(height=style.HEIGHT + 90)
    )
    return chart


def criteria_curves(curves: Mapping[str, RejectCurve]) -> alt.Chart:
    """Error against rejection rate for each criterion. The legend is in the order given."""
    rates = np.linspace(0, 1, 101) ** 2  # Criteria differ most at low rates.
    table = pd.concat(
        pd.DataFrame(
            {
                "criterion": name,
                "x": rates,
                "y": np.interp(rates, curve.rejection_rate, curve.error),
            }
        )
        for name, curve in curves.items()
    )
    x = alt.X("x:Q", title="Share of samples rejected", axis=style.percent_axis())
    y = alt.Y("y:Q", title="Answered and wrong", axis=style.percent_axis())
    return _lines(table.reset_index(drop=True), x, y)


def area_against_temperature(table: pd.DataFrame) -> alt.Chart:
    axis = alt.Axis(tickCount=6, format=".3~g")
    y = alt.Y("area:Q", title="Area under the curve", scale=alt.Scale(zero=False), axis=axis)
    return _lines(table, style.temperature_axis(), y)
