"""Several rules on one plot, each in its family's colour and with its own marker."""

import math
from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from shortlist.charts import plot, style
from shortlist.core import RULES, Rule


def rule_lines(
    table: pd.DataFrame,
    x: alt.X,
    y: alt.Y,
    current: str,
    *,
    under: alt.Chart | None = None,
    height: int = style.HEIGHT + 190,
) -> alt.LayerChart:
    """A line for each value of the column `rule`, with the current one drawn boldest."""
    data = _with_titles(table)
    layers = _layers(
        alt.Chart(data), _rules_in(table), list(table.columns), x, y, current, wide=False
    )
    return alt.LayerChart(layer=layers if under is None else [under, *layers], height=height)


def _rules_in(table: pd.DataFrame) -> tuple[type[Rule], ...]:
    names = set(table["rule"].unique())
    return tuple(rule for name, rule in RULES.items() if name in names)


def _with_titles(table: pd.DataFrame) -> pd.DataFrame:
    # Joined in the order given: a rule whose lists shrink again would zigzag if joined by x.
    return table.assign(
        series=[RULES[name].title for name in table["rule"].tolist()], step=range(len(table))
    )


def _layers(
    data: alt.Chart,
    rules: Sequence[type[Rule]],
    columns: Sequence[str],
    x: alt.X,
    y: alt.Y,
    current: str,
    *,
    wide: bool,
) -> list[alt.Chart]:
    """A `wide` chart fills the page, and hides what falls outside its axes."""
    titles = [rule.title for rule in rules]
    base = data.encode(
        x, y, alt.Color(**style.series(titles, list(map(style.colour_of, rules)), orient="bottom"))
    )
    width = alt.condition(alt.datum.rule == current, alt.value(4), alt.value(1.2))
    return [
        base.mark_line(clip=wide).encode(strokeWidth=width, order="step:Q"),
        base.mark_point(filled=True, clip=wide, size=80, opacity=0.9, aria=False).encode(
            shape=alt.Shape(
                **style.series(titles, list(map(style.marker_of, rules)), orient="bottom")
            ),
            tooltip=[
                alt.Tooltip("series:N", title="rule"),
                *(["setting:N"] if "setting" in columns else []),
                *([alt.Tooltip("size:Q", format=".2f")] if "size" in columns else []),
                alt.Tooltip("error:Q", format=".2%"),
            ],
        ),
    ]


def trade_offs(
    curves: pd.DataFrame, current: str, *, on: str, target: float | None, longest: float, title: str
) -> plot.Plot:
    """Error against mean size, with a dashed line where the table matches the rules."""
    at_one = max(curves.loc[curves["size"] >= 1, "error"], default=0)
    top = 1.15 * max(at_one, (target or 0) * (on == "mean_error"), 0.005)
    field = "size" if on == "mean_size" else "error"
    # Axes that double in steps stay as they are under most moves of the slider.
    right = min(2 ** math.ceil(math.log2(longest)), max(longest, curves["size"].max()))
    window = {
        field: -1 if target is None else target,
        "left": 0.8,
        "right": right,
        "bottom": 0,
        "top": top,
    }
    return _trade_offs(_rules_in(curves), current, field, title).filled(
        curves=dict(_with_titles(curves)), window={name: [at] for name, at in window.items()}
    )


def _trade_off_axes(title: str) -> tuple[alt.X, alt.Y]:
    x = alt.X(
        "size:Q",
        title="Names per list, on average",
        scale=plot.domain_from("window", "left", "right", zero=False),
        axis=alt.Axis(tickCount=8),
    )
    scale = plot.domain_from("window", "bottom", "top")
    y = alt.Y("error:Q", title=title, scale=scale, axis=style.percent_axis())
    return x, y


@plot.layout
def _trade_offs(
    rules: tuple[type[Rule], ...], current: str, field: str, title: str
) -> alt.LayerChart:
    x, y = _trade_off_axes(title)
    line = style.guide(alt.NamedData("window")).encode(x if field == "size" else y)
    lines = _layers(plot.table("curves"), rules, ("setting", "size"), x, y, current, wide=True)
    return alt.LayerChart(layer=[line, *lines], height=560)


def model_lines(
    curves: pd.DataFrame, now: Mapping[str, tuple[float, float]], longest: float, *, measured: bool
) -> plot.Plot:
    """A line for each model under one rule, with a dot at each one's size and error `now`."""
    sizes, errors = zip(*now.values(), strict=True)
    top = 1.15 * max(*errors, 0.005, *curves.loc[curves["size"] >= 1, "error"])
    window = {"left": [min(0.8, *sizes)], "right": [2 ** math.ceil(math.log2(longest))]}
    return _model_lines(tuple(now), "Misses" if measured else "Expected misses").filled(
        curves=dict(curves.assign(step=range(len(curves)))),
        now={"series": list(now), "size": sizes, "error": errors},
        window=window | {"bottom": [0], "top": [top], "size": [1]},
    )


@plot.layout
def _model_lines(names: tuple[str, ...], title: str) -> alt.LayerChart:
    x, y = _trade_off_axes(title)
    colour = alt.Color(**style.series(names, style.CLASS_COLOURS[: len(names)]))
    lines = plot.table("curves").mark_line(clip=True).encode(x, y, colour, order="step:Q")
    dots = plot.table("now").mark_point(filled=True, size=130, opacity=1).encode(x, y, colour)
    return alt.LayerChart(layer=[style.guide(alt.NamedData("window")).encode(x), lines, dots])


def effect(table: pd.DataFrame, figure: str, current: str, *, of: str) -> alt.LayerChart:
    """Each rule's `error` or `size` against the temperature or the number of members."""
    x = (
        style.temperature_axis()
        if of == "temperature"
        else alt.X(
            "x:Q",
            title="Members in the ensemble",
            scale=alt.Scale(zero=False, nice=False),
            axis=alt.Axis(values=sorted(set(table["x"].tolist())), format="d"),
        )
    )
    y = alt.Y("error:Q", title="Misses", axis=style.percent_axis())
    if figure == "size":
        # One rule's huge lists would otherwise flatten all the others.
        logarithmic = table["size"].min() > 0 and table["size"].max() > 8
        y = alt.Y(
            "size:Q",
            title="Names per list" + " (log scale)" * bool(logarithmic),
            scale=alt.Scale(type="log" if logarithmic else "linear", nice=not logarithmic),
            axis=alt.Axis(tickCount=6),
        )
    return rule_lines(table, x, y, current)
