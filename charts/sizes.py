"""How long the lists are."""

from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core import Rule
from shortlist.core.arrays import Ints

_SINGLE_SIZES = 10


def size_histogram(sizes: Ints, rule: type[Rule]) -> alt.Chart:
    """A bar for each size up to ten, and then bars that double in width."""
    edges = list(range(min(1, int(sizes.min())), _SINGLE_SIZES + 2))
    while edges[-1] <= sizes.max():
        edges.append(2 * edges[-1] - 1)
    counts = np.bincount(np.searchsorted(edges, sizes, side="right") - 1)
    bars = pd.DataFrame(
        {
            "size": [
                str(low) if high == low + 1 else f"{low}–{high - 1}"
                for low, high in pairwise(edges[: len(counts) + 1])
            ],
            "samples": counts,
            "share": counts / len(sizes),
        }
    )
    chart: alt.Chart = (
        alt.Chart(bars, height=230)
        .mark_bar(color=style.colour_of(rule), width=alt.RelativeBandSize(0.8))
        .encode(
            x=alt.X(
                "size:O",
                sort=None,
                title="Names in the list",
                axis=alt.Axis(
                    labelAngle=0 if sizes.max() <= _SINGLE_SIZES else -50, labelOverlap=False
                ),
            ),
            y=alt.Y("share:Q", title="Share of samples", axis=style.percent_axis()),
            tooltip=["size:O", alt.Tooltip("samples:Q", format=",")],
        )
    )
    return chart
