"""One sample's mass on a taxonomy, and recall against size for each limit on nodes."""

import textwrap
from collections.abc import Sequence
from html import escape

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go

from shortlist.charts import plot, style
from shortlist.core import Taxonomy
from shortlist.core.numerics.arrays import Floats

_THINNEST = 0.006
_CHOSEN, _INSIDE, _OTHER = style.VERMILION, "#F0B48A", "#C9CDD3"


def sunburst(taxonomy: Taxonomy, probs: Floats, chosen: Sequence[int]) -> go.Figure:
    """Each node's angle is its mass. Slivers are left out, and so is a root of no interest."""
    tree, masses = taxonomy.tree, taxonomy.tree.masses(probs)
    sectors, pending = [], [(tree.root, "", False)]
    while pending:
        node, parent, inside = pending.pop()
        marked, size = node in chosen, int(tree.sizes[node])
        name = taxonomy.phrase(tree.names[node], size) if tree.names[node] or size == 1 else "All"
        short = tree.names[node] or name
        if taxonomy.learnt and size > 1 and node != tree.root:
            short = f"group of {size}"
        # Plotly reads labels as HTML.
        label = "<br>".join(map(escape, textwrap.wrap(short, 14, max_lines=3, placeholder="…")))
        colour = _CHOSEN if marked else _INSIDE if inside else _OTHER
        sectors.append(
            {
                "ids": str(node),
                "parents": parent,
                "labels": f"<b>✓ {label}</b>" if marked else label,
                "hovertext": f"{escape(name)}: {masses[node]:.1%}",
                # A little less at each depth, as Plotly draws nothing if children sum to more.
                "values": masses[node] * (1 + 1e-9 * size),
                "colour": colour,
            }
        )
        shown = (c for c in tree.children[node] if masses[c] >= _THINNEST)
        pending += [(child, str(node), inside or marked) for child in shown]
    columns = {key: [sector[key] for sector in sectors] for key in sectors[0]}
    colours = columns.pop("colour")
    # Every colour is given, and copying a template takes longer than all the rest.
    layout = {"height": 440, "margin": dict.fromkeys("tlrb", 4), "template": {}}
    return go.Figure(
        dict(
            type="sunburst",
            **columns,
            branchvalues="total",
            marker={"colors": colours, "line": {"color": "white", "width": 1}},
            leaf={"opacity": 1},
            hoverinfo="text",
            outsidetextfont={"color": "#222"},
            insidetextorientation="auto",
            insidetextfont={
                "color": ["white" if colour == _CHOSEN else "#222" for colour in colours]
            },
        ),
        layout | {"uniformtext": {"minsize": 10, "mode": "hide"}},
    )


def recall_against_size(
    curves: pd.DataFrame, now: tuple[float, float], *, unit: str, measured: bool
) -> plot.Plot:
    titles = {
        limit: "no limit" if limit == "any" else f"{limit} {'taxon' if limit == '1' else 'taxa'}"
        for limit in curves["nodes"]
    }
    lines = curves[curves["size"] > 0].assign(series=curves["nodes"].map(titles))
    ring = np.array([now] * (now[0] > 0), dtype=float).reshape(-1, 2)
    return _recall(tuple(titles.values()), unit, measured).filled(
        lines=dict(lines), now={"size": ring[:, 0], "recall": ring[:, 1]}
    )


@plot.layout
def _recall(names: tuple[str, ...], unit: str, measured: bool) -> alt.LayerChart:
    colours = [*[style.ORANGE, style.GREEN, style.BLUE, style.PURPLE][: len(names) - 1], style.GREY]
    shapes = [*["square", "triangle-up", "diamond", "cross"][: len(names) - 1], "circle"]
    x = alt.X(
        "size:Q",
        title=f"{unit.capitalize()} per answer, on average (log scale)",
        scale=alt.Scale(type="log", nice=False, padding=12),
        axis=alt.Axis(values=[1, 2, 3, 5, 10, 20, 30, 50, 100], format="~g"),
    )
    y = alt.Y(
        "recall:Q",
        title="Answers that are right" if measured else "Expected to be right",
        scale=alt.Scale(zero=False),
        axis=style.percent_axis(),
    )
    base = plot.table("lines").encode(x, y, alt.Color(**style.series(names, colours)))
    tooltip = ["k:Q", alt.Tooltip("size:Q", format=".2f"), alt.Tooltip("recall:Q", format=".2%")]
    current = plot.table("now").encode(x, y)
    return alt.LayerChart(
        layer=[
            base.mark_line(),
            base.mark_point(filled=True, size=55).encode(
                shape=alt.Shape(**style.series(names, shapes)), tooltip=tooltip
            ),
            current.mark_point(size=380, color=style.VERMILION, strokeWidth=3),
        ],
        height=style.HEIGHT + 60,
    )
