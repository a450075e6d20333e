"""The map of a dataset: a dot for each cell that holds samples."""

from collections.abc import Mapping, Sequence
from functools import partial

import altair as alt
import numpy as np

from shortlist.charts import plot, style
from shortlist.core.audit.atlas import CELLS

DRAGGED, PRESSED = "dragged", "pressed"
_MOST_IN_LEGEND = 10


def atlas_chart(
    cells: Mapping[str, np.ndarray],
    classes: Sequence[str],
    region: tuple[int, int, int, int],
    *,
    by_label: bool,
) -> plot.Plot:
    """With too many classes for a legend, each is named in the cell that holds most of it."""
    names = [classes[column] if column >= 0 else "none" for column in cells["column"]]
    shown = tuple(sorted(set(names)))
    fullest = {names[at]: at for at in np.argsort(cells["samples"], kind="stable")}
    named: list[int] = []
    for at in sorted(fullest.values(), key=lambda at: -cells["samples"][at]):
        apart = (abs(cells["y"][named] - cells["y"][at]) > 3) | (
            abs(cells["x"][named] - cells["x"][at]) > 16
        )
        if len(shown) > _MOST_IN_LEGEND and apart.all():
            named.append(at)
    frame = np.add(region, [-0.5, 0.5, -0.5, 0.5])
    return _layout(by_label, shown if len(shown) <= _MOST_IN_LEGEND else ()).filled(
        cells={**cells, "series": names, "named": np.isin(np.arange(len(names)), named)},
        frame=dict(zip(("x", "x2", "y", "y2"), frame[:, None], strict=True)),
    )


@plot.layout
def _layout(by_label: bool, legend: tuple[str, ...]) -> alt.LayerChart:
    scale = alt.Scale(domain=[-2, CELLS + 1], nice=False)
    place = alt.X("x:Q", scale=scale, axis=None), alt.Y("y:Q", scale=scale, axis=None)
    colour = alt.Color(
        "ambiguity:Q",
        title="Chance that the best name is wrong",
        scale=alt.Scale(range=[style.SKY, style.ORANGE, style.VERMILION], interpolate="lab"),
        legend=alt.Legend(format=".0%", orient="top", titleLimit=0),
    )
    if by_label and legend:
        colour = alt.Color(**style.series(legend, style.CLASS_COLOURS[: len(legend)]))
    elif by_label:
        colour = alt.Color("series:N", scale=alt.Scale(range=style.CLASS_COLOURS), legend=None)
    dots = (
        plot.table("cells")
        .mark_circle(opacity=0.85, cursor="pointer")
        .encode(
            *place,
            colour,
            alt.Size("samples:Q", scale=alt.Scale(range=[25, 240]), legend=None),
            tooltip=[
                alt.Tooltip("series:N", title="Mostly"),
                alt.Tooltip("samples:Q", title="Samples"),
                alt.Tooltip("ambiguity:Q", title="Ambiguity", format=".0%"),
            ],
        )
        .add_params(
            alt.selection_interval(DRAGGED), alt.selection_point(PRESSED, fields=["x", "y"])
        )
    )
    side = alt.ExprRef(
        f"datum.x < {CELLS / 4} ? 'left' : datum.x > {3 * CELLS / 4} ? 'right' : 'center'"
    )
    named = plot.table("cells").transform_filter("datum.named").encode(*place, text="series:N")
    text = partial(named.mark_text, dy=-13, fontSize=12, align=side, limit=140, aria=False)
    # A pale outline sets the names off from the dots, in either theme.
    names = [text(stroke="white", strokeWidth=4, strokeJoin="round"), text(color="black")]
    frame = (
        plot.table("frame")
        .mark_rect(filled=False, stroke=style.GREY, strokeWidth=2, clip=True)
        .encode(*place, x2="x2:Q", y2="y2:Q")
    )
    return alt.LayerChart(layer=[frame, dots, *names], height=style.HEIGHT + 160)
