"""Figures that follow the pointer along a curve, in the browser alone, and a click that picks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from shortlist.charts import style

PICKED, _NEAR = "picked", "near"


@dataclass(frozen=True)
class Stops:
    texts: Mapping[float, str]
    """For each value along the axis, a few lines about it."""
    axis: str = "x"
    corner: str = "right"
    """Where at the top of the chart the lines stand."""
    under: bool = False
    """Whether the chart's own marks keep their tooltips, by lying on top."""


def with_stops(spec: dict[str, Any], stops: Stops, picks_so_far: int) -> dict[str, Any]:
    """`picks_so_far` makes a second click on one stop a new selection, which is then reported."""
    place = {stops.axis: {"field": "at", "type": "quantitative"}}
    nearest = {"type": "point", "nearest": True, "toggle": False}
    near = nearest | {"fields": ["at"], "on": "pointermove", "clear": "pointerleave"}
    data = {"data": {"name": "stops"}}
    pointed_at = data | {"transform": [{"filter": {"param": _NEAR, "empty": False}}]}
    corner = {"align": stops.corner, "x": "width" if stops.corner == "right" else 8, "y": 2}
    text = {"lineBreak": "\n", "baseline": "top", "fontSize": 13, "fontWeight": "bold"}
    targets = data | {
        "mark": {"type": "point", "opacity": 0, "aria": False, "clip": True, "tooltip": None},
        "encoding": place,
        "params": [
            {"name": _NEAR, "select": near},
            {"name": PICKED, "select": nearest | {"fields": ["at", "turn"], "clear": False}},
        ],
    }
    shown = [
        pointed_at
        | {"mark": {"type": "rule", "color": style.GREY, "clip": True}, "encoding": place},
        pointed_at
        | {
            "mark": {"type": "text", "color": style.GREY, **corner, **text},
            "encoding": {"text": {"field": "text"}},
        },
    ]
    layers = [*shown, targets, *spec["layer"]] if stops.under else [*spec["layer"], *shown, targets]
    table = {
        "at": [*map(float, stops.texts)],
        "text": [*stops.texts.values()],
        "turn": [float(picks_so_far)] * len(stops.texts),
    }
    return spec | {
        "layer": layers,
        "datasets": spec.get("datasets", {}) | {"stops": pa.table(table)},
    }
