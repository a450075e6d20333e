"""Charts that a slider redraws: a layout that is built once, and the tables that fill it.

Building an Altair chart takes longer than all the mathematics of a page. A browser also draws a
chart again from nothing when its layout changes, but only moves the marks when its tables do. So
whatever a slider changes belongs in a table, and not among a layout's arguments.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from typing import Any, ParamSpec, cast

import altair as alt
import pyarrow as pa

_Options = ParamSpec("_Options")
Columns = Mapping[str, Any]
Drawing = tuple[str, dict[str, str]]
"""A chart as the browser gets it: its layout, and each table's columns, all as JSON."""


@dataclass(frozen=True)
class Layout:
    vega_lite: str

    def filled(self, **tables: Columns) -> "Plot":
        return Plot(self, {name: pa.table(dict(columns)) for name, columns in tables.items()})


@dataclass(frozen=True)
class Plot:
    layout: Layout
    tables: Mapping[str, pa.Table]

    def to_vega_lite(self) -> dict[str, Any]:
        """The chart's specification, with its tables in Arrow's format for Streamlit."""
        return {**json.loads(self.layout.vega_lite), "datasets": dict(self.tables)}

    def drawing(self) -> Drawing:
        return self.layout.vega_lite, {name: _json_of(each) for name, each in self.tables.items()}

    def to_altair(self) -> alt.TopLevelMixin:
        records = {name: table.to_pylist() for name, table in self.tables.items()}
        return alt.Chart.from_dict(self.to_vega_lite() | {"datasets": records})


def layout(build: Callable[_Options, alt.TopLevelMixin]) -> Callable[_Options, Layout]:
    """Decorates a function of hashable options whose chart takes its data from `table`."""

    @lru_cache(maxsize=64)
    def built(*args: Any, **kwargs: Any) -> Layout:
        spec = build(*args, **kwargs).to_dict(validate=False)
        spec.pop("config", None)  # Altair's default size.
        return Layout(json.dumps(spec))

    return cast("Callable[_Options, Layout]", built)


def table(name: str, **options: Any) -> alt.Chart:
    chart: alt.Chart = alt.Chart(alt.NamedData(name), **options)
    return chart


def domain_from(name: str, low: str, high: str, **options: Any) -> alt.Scale:
    """A scale between two columns of a table's first row. Some mark must use that table."""
    ends = [alt.ExprRef(f"data('{name}')[0].{column}") for column in (low, high)]
    return alt.Scale(domain=ends, nice=False, **options)


def as_vega_lite(chart: Plot | alt.TopLevelMixin) -> dict[str, Any]:
    return chart.to_vega_lite() if isinstance(chart, Plot) else chart.to_dict(validate=False)


def drawing_of(spec: dict[str, Any]) -> Drawing:
    """Altair names a table by its content. Numbers instead let the layout outlast new content."""
    vega_lite, tables = json.dumps({**spec, "datasets": {}}), {}
    for at, (name, rows) in enumerate(spec.get("datasets", {}).items()):
        if not isinstance(rows, pa.Table):
            vega_lite, name = vega_lite.replace(name, f"table {at}"), f"table {at}"
            rows = pa.Table.from_pylist(rows)
        tables[name] = _json_of(rows)
    return vega_lite, tables


def _json_of(rows: pa.Table) -> str:
    def finite(column: list[Any]) -> list[Any]:
        return [None if isinstance(at, float) and not isfinite(at) else at for at in column]

    columns = {name: finite(column) for name, column in rows.to_pydict().items()}
    return json.dumps(columns, separators=(",", ":"))
