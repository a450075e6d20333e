"""Colours and markers. The colours are Okabe and Ito's, which read on white and on black."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from shortlist.core import Rule

BLUE = "#0072B2"
SKY = "#56B4E9"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
GREY = "#8A8F98"

HEIGHT = 320

_FAMILY_COLOURS = {"fixed size": ORANGE, "adaptive size": BLUE, "error": GREEN}
_MARKERS = {
    "top-k": "square",
    "average-k": "circle",
    "threshold": "triangle-up",
    "hybrid-size": "diamond",
    "pointwise-error": "triangle-down",
    "average-error": "cross",
    "hybrid-error": "triangle-left",
    "plantnet": "triangle-right",
}


def colour_of(rule: type[Rule]) -> str:
    return _FAMILY_COLOURS[rule.family]


def marker_of(rule: type[Rule]) -> str:
    return _MARKERS.get(rule.name, "circle")


def series(names: Sequence[str], looks: Sequence[Any], **legend: Any) -> dict[str, Any]:
    """Options for a colour, shape or dash channel that tells the values of `series` apart."""
    return {
        "field": "series",
        "type": "nominal",
        "scale": alt.Scale(domain=list(names), range=list(looks)),
        "legend": alt.Legend(orient="top", title=None, labelLimit=0, symbolOpacity=1, **legend),
    }


def percent_axis() -> alt.Axis:
    return alt.Axis(format=".3~%", tickCount=6)
