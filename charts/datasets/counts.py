"""Corrected counts beside plain ones."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from shortlist.charts import style
from shortlist.core import Count

_SERIES = ("Best names", "Corrected")
_ROW_HEIGHT = 26


def corrected_counts(counts: Sequence[Count]) -> alt.LayerChart:
    """A row for each class, in this order, with the corrected count's interval as a line."""
    rows = [(each.name, each.named, each.count, *each.count_interval) for each in counts]
    wide = pd.DataFrame(rows, columns=["name", *_SERIES, "low", "high"])
    y = alt.Y("name:N", sort=list(wide["name"]), title=None, axis=alt.Axis(labelLimit=150))
    x = alt.X("value:Q", title="How many", axis=alt.Axis(tickCount=5, tickMinStep=1, format=",d"))
    ranges = alt.Chart(wide.assign(value=wide["low"])).mark_rule(color=style.BLUE, strokeWidth=2)
    points = alt.Chart(wide.melt("name", list(_SERIES), "series")).mark_point(
        filled=True, size=90, opacity=0.9
    )
    return alt.LayerChart(
        layer=[
            ranges.encode(x, y, x2="high:Q"),
            points.encode(
                x,
                y,
                alt.Color(**style.series(_SERIES, [style.ORANGE, style.BLUE])),
                alt.Shape(**style.series(_SERIES, ["square", "circle"])),
                tooltip=["name:N", "series:N", "value:Q"],
            ),
        ],
        height=110 + _ROW_HEIGHT * len(counts),
    )
