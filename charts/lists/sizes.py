"""How long the lists are."""

import altair as alt
import numpy as np

from shortlist.charts import plot, style
from shortlist.core import Rule
from shortlist.core.measures.breakdown import size_bands
from shortlist.core.numerics.arrays import Ints


def size_histogram(sizes: Ints, rule: type[Rule]) -> plot.Plot:
    """A bar for each size up to ten, and then bars that double in width."""
    bands, names = size_bands(sizes)
    counts = np.bincount(bands)
    bars = {"size": names, "samples": counts, "share": counts / len(sizes)}
    return _bars(style.colour_of(rule)).filled(bars=bars | {"order": np.arange(len(counts))})


@plot.layout
def _bars(colour: str) -> alt.Chart:
    crowded = "length(domain('x')) > 10"
    axis = alt.Axis(
        labelAngle=alt.ExprRef(f"{crowded} ? -50 : 0"),
        labelAlign=alt.ExprRef(f"{crowded} ? 'right' : 'center'"),
        labelOverlap=False,
    )
    chart: alt.Chart = (
        plot.table("bars", height=230)
        .mark_bar(color=colour, width=alt.RelativeBandSize(0.8))
        .encode(
            x=alt.X("size:O", sort=style.BY_ORDER, title="Names in the list", axis=axis),
            y=alt.Y("share:Q", title="Share of samples", axis=style.percent_axis(), stack=None),
            tooltip=["size:O", alt.Tooltip("samples:Q", format=",")],
        )
    )
    return chart
