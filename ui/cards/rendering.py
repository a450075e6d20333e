"""Filling in the macros of cards.html, which escapes whatever is not `Markup`."""

import re
from base64 import b64encode
from pathlib import Path

import jinja2
from markupsafe import Markup

from shortlist.workflows.wording.formatting import counted, percent

_ENVIRONMENT = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
_ENVIRONMENT.filters |= {"counted": counted, "percent": percent}
_ENVIRONMENT.filters["base64"] = lambda data: Markup(b64encode(data).decode())
_SOURCE = Path(__file__).with_name("cards.html").read_text(encoding="utf-8")
_MACROS = _ENVIRONMENT.from_string(re.sub(r"\n\s*", "", _SOURCE)).module


def render(macro: str, /, **values: object) -> Markup:
    return Markup(getattr(_MACROS, macro)(**values))
