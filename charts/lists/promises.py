"""Promises against what happened."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from shortlist.charts import style
from shortlist.charts.lists.rules import rule_lines
from shortlist.core import Group, Rule

_MOST_CLASSES = 2000


def _requested() -> alt.X:
    return alt.X("requested:Q", title="Misses allowed (ε)", axis=style.percent_axis())


def _diagonal(highest: float) -> alt.Chart:
    ends = pd.DataFrame({"requested": [0, highest], "error": [0, highest]})
    line: alt.Chart = alt.Chart(ends).mark_line(color=style.GREY, strokeDash=[5, 4])
    return line


def requested_against_achieved(table: pd.DataFrame, rule: Rule) -> alt.LayerChart:
    """Every rule that promises an error, with this one's interval as a band."""
    x, y = _requested(), alt.Y("error:Q", title="Misses measured", axis=style.percent_axis())
    chart = rule_lines(
        table,
        x,
        y,
        rule.name,
        under=_diagonal(table["requested"].max()).encode(x, y),
        height=style.HEIGHT + 230,
    )
    of_rule = table[table["rule"] == rule.name].assign(error=lambda rows: rows["low"])
    band = alt.Chart(of_rule).mark_area(color=style.colour_of(type(rule)), opacity=0.15)
    chart.layer = [band.encode(x, y, y2="high:Q"), *chart.layer]
    return chart


def class_percentiles(table: pd.DataFrame, rule: Rule) -> alt.LayerChart:
    x, y = _requested(), alt.Y("error:Q", title="Misses within a class", axis=style.percent_axis())
    colour = style.colour_of(type(rule))

    def from_column(name: str) -> alt.Chart:
        return alt.Chart(table.assign(error=table[name]))

    return alt.LayerChart(
        layer=[
            from_column("p10").mark_area(color=colour, opacity=0.15).encode(x, y, y2="p90:Q"),
            from_column("p25").mark_area(color=colour, opacity=0.3).encode(x, y, y2="p75:Q"),
            from_column("p50").mark_line(color=colour).encode(x, y),
            _diagonal(table["requested"].max()).encode(x, y),
        ],
        height=style.HEIGHT,
    )


def _frame(groups: Sequence[Group]) -> pd.DataFrame:
    rows = [
        (group.name, group.n_labelled, group.mean_size, group.error, *group.error_interval)
        for group in groups
        if group.error_interval is not None
    ]
    return pd.DataFrame(rows, columns=["name", "samples", "size", "error", "low", "high"])


def class_size_against_error(
    classes: Sequence[Group], rule: Rule, allowed: float | None
) -> alt.LayerChart:
    """A point for each class that has samples; with very many, for those that have the most."""
    y = alt.Y("error:Q", title="Misses within the class", axis=style.percent_axis())
    points = (
        alt.Chart(_frame(classes).nlargest(_MOST_CLASSES, "samples"))
        .mark_circle(color=style.colour_of(type(rule)), size=60, opacity=0.6)
        .encode(
            alt.X(
                "size:Q",
                title="Names per list, on average",
                scale=alt.Scale(zero=False),
                axis=alt.Axis(tickCount=6),
            ),
            y,
            tooltip=[
                "name:N",
                "samples:Q",
                alt.Tooltip("size:Q", format=".2f"),
                alt.Tooltip("error:Q", format=".1%"),
            ],
        )
    )
    return alt.LayerChart(layer=[points, *_level("error", allowed, y)], height=style.HEIGHT)


def coverage_by_size(sizes: Sequence[Group], rule: Rule, allowed: float | None) -> alt.LayerChart:
    table = _frame(sizes)
    table[["covered", "low", "high"]] = 1 - table[["error", "high", "low"]].to_numpy()
    angle = 0 if table["name"].str.len().max() <= 2 else -50
    x = alt.X(
        "name:O",
        sort=list(table["name"]),
        title="Names in the list",
        axis=alt.Axis(labelAngle=angle),
    )
    y = alt.Y(
        "covered:Q",
        title="Lists that hold the right name",
        scale=alt.Scale(zero=False),
        axis=style.percent_axis(),
    )
    colour = style.colour_of(type(rule))
    whiskers = alt.Chart(table.assign(covered=table["low"])).mark_rule(color=colour)
    points = alt.Chart(table).mark_circle(color=colour, size=90, opacity=1)
    return alt.LayerChart(
        layer=[
            whiskers.encode(x, y, y2="high:Q"),
            points.encode(x, y, tooltip=["samples:Q", alt.Tooltip("covered:Q", format=".1%")]),
            *_level("covered", None if allowed is None else 1 - allowed, y),
        ],
        height=style.HEIGHT,
    )


def settling(table: pd.DataFrame, figure: str, rule: Rule, asked: float | None) -> alt.LayerChart:
    """The mean of `threshold`, `size` or `error` over the refits, and a band that holds 80%."""
    refits = table.groupby("n")[figure]
    summary = (
        pd.DataFrame(
            {"value": refits.mean(), "low": refits.quantile(0.1), "high": refits.quantile(0.9)}
        )
        .dropna()
        .reset_index()
    )
    titles = {"threshold": "The cut learnt", "size": "Names per list", "error": "Misses measured"}
    x = alt.X(
        "n:Q",
        title="Calibration samples (log scale)",
        scale=alt.Scale(type="log", nice=False),
        axis=alt.Axis(values=summary["n"].tolist(), format=",d"),
    )
    axis = style.percent_axis() if figure == "error" else alt.Axis(tickCount=6, format=".3~g")
    y = alt.Y("value:Q", title=titles[figure], axis=axis, scale=alt.Scale(zero=False))
    colour = style.colour_of(type(rule))
    band = alt.Chart(summary.assign(value=summary["low"])).mark_area(color=colour, opacity=0.2)
    line = alt.Chart(summary).mark_line(color=colour, point={"color": colour})
    return alt.LayerChart(
        layer=[band.encode(x, y, y2="high:Q"), line.encode(x, y), *_level("value", asked, y)],
        height=style.HEIGHT,
    )


def _level(field: str, value: float | None, y: alt.Y) -> list[alt.Chart]:
    return [] if value is None else [style.guide(pd.DataFrame({field: [value]})).encode(y)]
