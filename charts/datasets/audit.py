"""The co-occurrence map, and a model's confidence against people's votes."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from shortlist.charts import style
from shortlist.core.audit.lookalikes import OTHER, CooccurrenceMap

OTHERS = "all others"
CELL = "cell"


def cooccurrence(
    found: CooccurrenceMap, classes: Sequence[str], marked: tuple[int, int]
) -> alt.Chart:
    """A click selects a cell, by its `own` and `rival` columns."""
    names = [OTHERS if column == OTHER else classes[column] for column in found.columns]
    if len(set(names)) < len(names):
        names = [f"{name} ({column})" for name, column in zip(names, found.columns, strict=True)]
    shares = found.shares
    cells = pd.DataFrame(
        [
            (
                true_class,
                rival,
                names[row],
                names[at],
                shares[row, at],
                found.counts[row, at],
                (true_class, rival) == marked,
            )
            for row, true_class in enumerate(found.columns)
            for at, rival in enumerate(found.columns)
            if true_class != rival or true_class == OTHER
        ],
        columns=["own", "rival", "class", "listed", "share", "samples", "marked"],
    )
    chart: alt.Chart = (
        alt.Chart(cells.sort_values("marked"), height=alt.Step(max(20, 300 // len(names))))
        .mark_rect()
        .encode(
            alt.X(
                "listed:N",
                sort=names,
                title="Also in its list",
                axis=alt.Axis(labelAngle=-50, labelLimit=190, labelOverlap=False),
            ),
            alt.Y(
                "class:N",
                sort=names,
                title="Class",
                axis=alt.Axis(labelLimit=190, labelOverlap=False),
            ),
            alt.Color(
                "share:Q",
                title="Of its lists",
                scale=alt.Scale(
                    type="sqrt", range=["rgba(138,143,152,0.08)", style.SKY, style.BLUE]
                ),
                legend=alt.Legend(format=".0%"),
            ),
            stroke=alt.condition(
                "datum.marked", alt.value(style.VERMILION), alt.value("transparent")
            ),
            strokeWidth=alt.value(3),
            tooltip=["class:N", "listed:N", "samples:Q", alt.Tooltip("share:Q", format=".1%")],
        )
        .add_params(alt.selection_point(CELL, fields=["own", "rival"]))
    )
    return chart


def confidence_against_votes(bins: Sequence[tuple[float, float, int]]) -> alt.LayerChart:
    unit = alt.Scale(domain=[0, 1])
    x = alt.X(
        "x:Q",
        title="The model’s probability for its best name",
        scale=unit,
        axis=style.percent_axis(),
    )
    y = alt.Y("y:Q", title="That name’s share of the votes", scale=unit, axis=style.percent_axis())
    points = alt.Chart(pd.DataFrame(bins, columns=["x", "y", "samples"])).encode(x, y)
    diagonal = alt.Chart(pd.DataFrame({"x": [0, 1], "y": [0, 1]})).encode(x, y)
    return alt.LayerChart(
        layer=[
            diagonal.mark_line(color=style.GREY, strokeDash=[5, 4]),
            points.mark_line(color=style.BLUE),
            points.mark_point(color=style.BLUE, filled=True, size=70).encode(tooltip="samples:Q"),
        ],
        height=style.HEIGHT + 60,
    )
