"""Filling in the macros of the HTML files here, which escape whatever is not `Markup`."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import jinja2
from markupsafe import Markup

from shortlist.workflows.wording.formatting import counted, percent

_ENVIRONMENT = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
_ENVIRONMENT.filters |= {"counted": counted, "percent": percent}
_ENVIRONMENT.filters["base64"] = lambda data: Markup(b64encode(data).decode())
_SOURCE = "".join(
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("cards.html", "reviewing.html", "views.html")
)
_MACROS = _ENVIRONMENT.from_string(re.sub(r"\n\s*", "", _SOURCE)).module


def render(macro: str, /, **values: object) -> Markup:
    return Markup(getattr(_MACROS, macro)(**values))


class TableHtml(Markup):
    """It keeps its rows, so that it can be saved as a table too."""

    rows: Sequence[Mapping[str, object]] = ()


def table_html(rows: Iterable[Mapping[str, object]]) -> TableHtml:
    rows = list(rows)
    headers = list(dict.fromkeys(header for row in rows for header in row))
    table = TableHtml(render("table", headers=headers, rows=rows))
    table.rows = rows
    return table
