"""How long the lists are."""

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core import Rule
from shortlist.core.arrays import Ints
from shortlist.core.breakdown import size_bands


def size_histogram(sizes: Ints, rule: type[Rule]) -> alt.Chart:
    """A bar for each size up to ten, and then bars that double in width."""
    bands, names = size_bands(sizes)
    counts = np.bincount(bands)
    bars = pd.DataFrame({"size": names, "samples": counts, "share": counts / len(sizes)})
    chart: alt.Chart = (
        alt.Chart(bars, height=230)
        .mark_bar(color=style.colour_of(rule), width=alt.RelativeBandSize(0.8))
        .encode(
            x=alt.X(
                "size:O",
                sort=None,
                title="Names in the list",
                axis=alt.Axis(labelAngle=-50 if "–" in names[-1] else 0, labelOverlap=False),
            ),
            y=alt.Y("share:Q", title="Share of samples", axis=style.percent_axis()),
            tooltip=["size:O", alt.Tooltip("samples:Q", format=",")],
        )
    )
    return chart
