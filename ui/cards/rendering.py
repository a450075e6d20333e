"""Filling in the macros of the HTML files here, which escape whatever is not `Markup`."""

import re
from base64 import b64encode
from pathlib import Path

import jinja2
from markupsafe import Markup

from shortlist.workflows.wording.formatting import counted, percent

_ENVIRONMENT = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
_ENVIRONMENT.filters |= {"counted": counted, "percent": percent}
_ENVIRONMENT.filters["base64"] = lambda data: Markup(b64encode(data).decode())
_SOURCE = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("cards.html", "reviewing.html")
)
_MACROS = _ENVIRONMENT.from_string(re.sub(r"\n\s*", "", _SOURCE)).module


def render(macro: str, /, **values: object) -> Markup:
    return Markup(getattr(_MACROS, macro)(**values))
