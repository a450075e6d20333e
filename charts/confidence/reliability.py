"""The reliability diagram."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from shortlist.charts import style
from shortlist.core import Reliability


def reliability_diagram(results: Mapping[str, Reliability]) -> alt.LayerChart:
    """Accuracy against confidence, before and after scaling, with 95% whiskers."""
    rows = [
        (name, bin.n, bin.confidence, bin.accuracy, *(bin.accuracy_interval or (0, 1)))
        for name, result in results.items()
        for bin in result.bins
    ]
    table = pd.DataFrame(rows, columns=["series", "samples", "x", "y", "low", "high"])
    unit = alt.Scale(domain=[0, 1])
    x = alt.X("x:Q", title="Probability of the best name", scale=unit, axis=style.percent_axis())
    y = alt.Y("y:Q", title="How often it is right", scale=unit, axis=style.percent_axis())
    names = list(results)
    colour = alt.Color(**style.series(names, [style.VERMILION, style.BLUE]))
    diagonal = alt.Chart(pd.DataFrame({"x": [0, 1], "y": [0, 1]}))
    bins = alt.Chart(table).encode(x, y, colour)
    return alt.LayerChart(
        layer=[
            diagonal.mark_line(color=style.GREY, strokeDash=[5, 4]).encode(x, y),
            alt.Chart(table.assign(y=table["low"]))
            .mark_rule(opacity=0.35)
            .encode(x, y, colour, y2="high:Q"),
            bins.mark_line(),
            bins.mark_point(filled=True, size=60, opacity=1).encode(
                shape=alt.Shape(**style.series(names, ["square", "circle"])), tooltip="samples:Q"
            ),
        ],
        height=style.HEIGHT + 60,
    )
