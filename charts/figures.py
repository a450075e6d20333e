"""A chart as a file to publish."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

from shortlist.charts import style
from shortlist.charts.plot import Drawing

_WIDTH, _PIXELS_PER_POINT = 520, 3


def _converted(format: str, drawing: Drawing) -> bytes:
    import vl_convert

    spec: dict[str, Any] = {"height": style.HEIGHT, **json.loads(drawing[0]), "width": _WIDTH}
    spec["datasets"] = {name: _rows(json.loads(table)) for name, table in drawing[1].items()}
    if format == "svg":
        return vl_convert.vegalite_to_svg(spec).encode()
    if format == "pdf":
        return vl_convert.vegalite_to_pdf(spec)
    return vl_convert.vegalite_to_png(spec, scale=_PIXELS_PER_POINT)


def _rows(columns: dict[str, list[object]]) -> list[dict[str, object]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


FIGURE_WRITERS: dict[str, Callable[[Drawing], bytes]] = {
    f".{format}": partial(_converted, format) for format in ("svg", "pdf", "png")
}


def title_of(drawing: Drawing) -> str:
    """A chart's title, made from the titles of its axes. Only the map has none."""
    titles: dict[str, str] = {}

    def note(part: dict[str, Any]) -> dict[str, Any]:
        for axis in "yx":
            if isinstance(part.get(axis), dict) and isinstance(part[axis].get("title"), str):
                titles.setdefault(axis, part[axis]["title"])
        return part

    json.loads(drawing[0], object_hook=note)
    return " / ".join(titles[axis] for axis in "yx" if axis in titles) or "The map"
