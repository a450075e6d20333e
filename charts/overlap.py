"""The distributions of the ordered probabilities p(1), p(2), …, one ridge each."""

import json

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core import Overlap, Scores

_BINS = 48
_LOG_FLOOR = 1e-8
_KEPT, _LEFT_OUT, _OVERLAP = "Last kept", "First left out", "Overlap"


def ordered_probabilities(scores: Scores, overlap: Overlap) -> alt.LayerChart:
    """Ridges for the ranks around K, each scaled to its own peak, with the overlap shaded."""
    k = overlap.k
    ranks = range(max(1, k - 2), min(scores.n_classes, k + 3) + 1)
    # On a plain axis, a confident model's later ranks would all sit in the first bin.
    following = scores.ordered(k + 1)
    logarithmic = following.any() and np.median(following[following > 0]) < 0.05
    if logarithmic:
        smallest = float(np.quantile(scores.ordered(ranks[-1]), 0.02))
        floor = 10.0 ** np.floor(np.log10(np.clip(smallest, _LOG_FLOOR, 1e-3)))
        edges = np.geomspace(floor, 1, _BINS + 1)
        title = "Probability (log scale)"
        scale = alt.Scale(type="log", domain=[floor, 1], nice=False)
        decades = 10.0 ** np.arange(0, np.log10(floor) - 0.5, -2 if floor < 1e-5 else -1)
        axis = alt.Axis(format=".6~%", values=decades.tolist())
    else:
        edges = np.linspace(0, 1, _BINS + 2)  # An odd count keeps ½ and ⅓ off the edges.
        title, axis, scale = "Probability", style.percent_axis(), alt.Scale(domain=[0, 1])

    ridges = []
    for rank in ranks:
        counts, _ = np.histogram(scores.ordered(rank).clip(edges[0], 1), edges)
        ridge = {
            "from": edges[:-1],
            "to": edges[1:],
            "base": -rank,
            "top": -rank + np.maximum(0.03, 0.85 * counts / counts.max()),
            "share of samples": counts / len(scores),
            "series": {k: _KEPT, k + 1: _LEFT_OUT}.get(rank, "Other ranks"),
        }
        ridges.append(pd.DataFrame(ridge)[counts > 0])

    labels = json.dumps({str(-rank): f"{ordinal(rank)} name" for rank in ranks})
    marks = {
        "x": alt.X("from:Q", title=title, scale=scale, axis=axis),
        "x2": "to:Q",
        "y": alt.Y(
            "base:Q",
            title="Rank within a sample",
            scale=alt.Scale(domain=[-ranks[-1], 1 - ranks[0]], nice=False),
            axis=alt.Axis(
                values=[-rank for rank in ranks],
                labelExpr=f"({labels})[toString(datum.value)]",
                labelBaseline="bottom",
            ),
        ),
        "y2": "top:Q",
        "color": alt.Color(
            **style.series(
                [_KEPT, _LEFT_OUT, _OVERLAP, "Other ranks"],
                [style.BLUE, style.ORANGE, style.PURPLE, style.GREY],
                values=[_KEPT, _LEFT_OUT, *[_OVERLAP] * overlap.exists],
            )
        ),
    }
    bars = (
        alt.Chart(pd.concat(ridges, ignore_index=True))
        .mark_rect()
        .encode(**marks, tooltip=alt.Tooltip("share of samples:Q", format=".1%"))
    )
    layers = [bars]
    if overlap.exists:
        low, high = np.maximum([overlap.low, overlap.high], edges[0])
        band = {"from": low, "to": high, "base": -k - 1, "top": 0.93 - k, "series": _OVERLAP}
        layers.insert(0, alt.Chart(pd.DataFrame([band])).mark_rect(opacity=0.3).encode(**marks))
    return alt.LayerChart(layer=layers, height=style.HEIGHT + 40)


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (1, 2, 3, 4, 11, 22)]
    ['1st', '2nd', '3rd', '4th', '11th', '22nd']
    """
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
