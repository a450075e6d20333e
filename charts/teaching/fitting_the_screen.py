"""Sizing a lesson's chart for the window that shows it, which only the browser knows."""

import copy
from typing import Any

# The same as the page's own type: ui/styles/projector.css has the first formula too.
_LETTERS_ON_A_PROJECTOR = "max(16, min(windowSize()[0] / 70, windowSize()[1] / 43))"
_LETTERS = "16"
_LONGEST_SIDE_BY_SIDE = 11


def for_the_room(spec: dict[str, Any], *, projector: bool) -> dict[str, Any]:
    """With type as large as the page's, and narrow legends. The page gives the height."""
    size = _LETTERS_ON_A_PROJECTOR if projector else _LETTERS
    letters = {"expr": "letters"}
    fonts = {"labelFontSize": letters, "titleFontSize": letters, "labelLimit": 0}
    spec = copy.deepcopy(spec)
    for layer in spec["layer"]:
        for channel in layer.get("encoding", {}).values():
            if isinstance(channel, dict) and channel.get("legend"):
                names = channel["legend"].get("values") or channel["scale"]["domain"]
                # Not by the chart's width, or a legend that wraps late would be cut off at the top.
                channel["legend"]["columns"] = 1 + (max(map(len, names)) <= _LONGEST_SIDE_BY_SIDE)
    on_resize = [{"events": "window:resize", "update": size}]
    spec["params"] = [{"name": "letters", "expr": size, "on": on_resize}]
    spec["padding"] = dict.fromkeys(("left", "top", "right", "bottom"), 8)
    return spec | {"config": {"axis": fonts, "legend": fonts, "text": {"fontSize": letters}}}
