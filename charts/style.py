"""Colours and markers. The colours are Okabe and Ito's, which read on white and on black."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from shortlist.core import Rule

BLUE = "#0072B2"
SKY = "#56B4E9"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
GREY = "#8A8F98"
CLASS_COLOURS = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, GREY, "#999933", "#AA3377", "#7766CC"]

HEIGHT = 320
_LETTER_WIDTH = 6
BY_ORDER = alt.EncodingSortField("order", op="min")
"""For categories that change: unsorted, a new one would be drawn after those already there."""

_FAMILY_COLOURS = {
    "fixed size": ORANGE,
    "adaptive size": BLUE,
    "error": GREEN,
    "guarantee": PURPLE,
    "utility": VERMILION,
    "taxonomy": SKY,
}
_STAR = "M0,-1.2L.35,-.4L1.15,-.37L.55,.2L.75,1L0,.55L-.75,1L-.55,.2L-1.15,-.37L-.35,-.4Z"
_SALTIRE = "M-1,-.6L-.6,-1L0,-.4L.6,-1L1,-.6L.4,0L1,.6L.6,1L0,.4L-.6,1L-1,.6L-.4,0Z"
_HOURGLASS = "M-.9,-1L.9,-1L-.9,1L.9,1Z"
_BOW_TIE = "M-1,-.9L1,.9L1,-.9L-1,.9Z"
_BAR = "M-1.2,-.35L1.2,-.35L1.2,.35L-1.2,.35Z"
_MARKERS = {
    "top-k": "square",
    "average-k": "circle",
    "threshold": "triangle-up",
    "hybrid-size": "diamond",
    "pointwise-error": "triangle-down",
    "average-error": "cross",
    "hybrid-error": "triangle-left",
    "plantnet": "triangle-right",
    "lac": _STAR,
    "aps": _SALTIRE,
    "raps": _HOURGLASS,
    "saps": _BOW_TIE,
    "classwise": _BAR,
    "prevalence": "M-.35,-1.2L.35,-1.2L.35,1.2L-.35,1.2Z",
    "clustered": "M-1.1,-1L1.1,-1L1.1,-.35L.35,-.35L.35,1.1L-.35,1.1L-.35,-.35L-1.1,-.35Z",
    "utility": "M0,-1.1L1.05,-.35L.65,.9L-.65,.9L-1.05,-.35Z",
}


def colour_of(rule: type[Rule]) -> str:
    return _FAMILY_COLOURS[rule.family]


def marker_of(rule: type[Rule]) -> str:
    return _MARKERS.get(rule.name, "circle")


def series(names: Sequence[str], looks: Sequence[Any], **legend: Any) -> dict[str, Any]:
    """Options for a colour, shape or dash channel that tells the values of `series` apart."""
    legend.setdefault("orient", "top")
    # A legend never wraps by itself, and a narrow chart would clip it.
    entry = 40 + _LETTER_WIDTH * max(map(len, names), default=0)
    fewest = 1 if len(names) <= 2 else 2  # One long column would squeeze the plot.
    legend.setdefault("columns", alt.ExprRef(f"max({fewest}, floor(width / {entry}))"))
    return {
        "field": "series",
        "type": "nominal",
        "scale": alt.Scale(domain=list(names), range=list(looks)),
        "legend": alt.Legend(title=None, labelLimit=0, symbolOpacity=1, **legend),
    }


def percent_axis() -> alt.Axis:
    return alt.Axis(format=".3~%", tickCount=6)


def temperature_axis() -> alt.X:
    return alt.X(
        "x:Q",
        title="Temperature (log scale; 1 is the model as given)",
        scale=alt.Scale(type="log", nice=False),
        axis=alt.Axis(values=[0.25, 0.5, 1, 2, 4], format="~g"),
    )


def guide(position: pd.DataFrame | alt.NamedData) -> alt.Chart:
    """A dashed line across the plot, once it is given an x or a y."""
    line: alt.Chart = alt.Chart(position).mark_rule(color=GREY, strokeDash=[5, 4], clip=True)
    return line
