"""Several rules on one plot, each in its family's colour and with its own marker."""

import altair as alt
import pandas as pd

from shortlist.charts import style
from shortlist.core import RULES


def rule_lines(
    table: pd.DataFrame,
    x: alt.X,
    y: alt.Y,
    current: str,
    *,
    under: alt.Chart | None = None,
    height: int = style.HEIGHT + 190,
    wide: bool = False,
) -> alt.LayerChart:
    """A line for each value of the column `rule`, with the current one drawn boldest.

    A `wide` chart fills the page, and hides what falls outside its axes.
    """
    rules = [rule for name, rule in RULES.items() if name in set(table["rule"])]
    titles = [rule.title for rule in rules]
    legend = {"orient": "bottom", "columns": 5 if wide else 3}
    data = table.assign(series=table["rule"].map({rule.name: rule.title for rule in rules}))
    # Joined in the order given: a rule whose lists shrink again would zigzag if joined by x.
    data["step"] = range(len(data))
    is_current = alt.datum.rule == current
    base = alt.Chart(data).encode(
        x, y, alt.Color(**style.series(titles, list(map(style.colour_of, rules)), **legend))
    )
    layers = [
        base.mark_line(clip=wide).encode(
            strokeWidth=alt.condition(is_current, alt.value(4), alt.value(1.2)), order="step:Q"
        ),
        base.mark_point(filled=True, clip=wide, size=80, opacity=0.9).encode(
            shape=alt.Shape(**style.series(titles, list(map(style.marker_of, rules)), **legend)),
            tooltip=[
                alt.Tooltip("series:N", title="rule"),
                *(["setting:N"] if "setting" in table else []),
                *([alt.Tooltip("size:Q", format=".2f")] if "size" in table else []),
                alt.Tooltip("error:Q", format=".2%"),
            ],
        ),
    ]
    return alt.LayerChart(layer=layers if under is None else [under, *layers], height=height)


def trade_offs(
    curves: pd.DataFrame, current: str, *, on: str, target: float, longest: float, title: str
) -> alt.LayerChart:
    """Error against mean size, with a dashed line where the table matches the rules."""
    at_one = curves.loc[(curves["size"] >= 1) & (curves["rule"] == "top-k"), "error"].max()
    top = 1.15 * max(at_one, target if on == "mean_error" else 0, 0.005)
    x = alt.X(
        "size:Q",
        title="Names per list, on average",
        scale=alt.Scale(domain=[0.8, longest], nice=False, zero=False),
        axis=alt.Axis(tickCount=8),
    )
    y = alt.Y(
        "error:Q",
        title=title,
        scale=alt.Scale(domain=[0, top], nice=False),
        axis=style.percent_axis(),
    )
    field, channel = ("size", x) if on == "mean_size" else ("error", y)
    line = style.guide(pd.DataFrame({field: [target]})).encode(channel)
    return rule_lines(curves, x, y, current, under=line, height=560, wide=True)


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
