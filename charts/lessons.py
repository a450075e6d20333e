"""The lessons' pictures: few marks, and scales that stay put while a slider moves."""

import io
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape

import altair as alt
import numpy as np
import pandas as pd
from PIL import Image

from shortlist.charts import style
from shortlist.core import Taxonomy
from shortlist.core.numerics.arrays import Floats
from shortlist.core.taxonomy.solvers import SearchStep

_HEIGHT = style.HEIGHT + 40
_LEAST_REGRET = 1e-5


def bars(
    rows: Sequence[tuple[str, float, str]], title: str, shown: str, longest: float
) -> alt.LayerChart:
    """Rows are a name, a value and a colour. `shown` is a format for the values."""
    table = pd.DataFrame(rows, columns=["name", "value", "colour"])
    table["text"] = [format(value, shown) for value in table["value"]]
    scale = alt.Scale(domain=[0, max(longest, 1.25 * table["value"].max())], nice=False)
    axis = alt.Axis(tickCount=3, format="~%" if "%" in shown else "~g")
    base = alt.Chart(table).encode(
        alt.X("value:Q", title=title, scale=scale, axis=axis),
        alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelLimit=0)),
    )
    return alt.LayerChart(
        layer=[
            base.mark_bar().encode(color=alt.Color("colour:N", scale=None)),
            base.mark_text(align="left", dx=6, color=style.GREY).encode(text="text:N"),
        ],
        height=80 + min(44 * len(rows), 190),
    )


def lines(
    xs: Floats,
    series: Mapping[str, Floats],
    x: tuple[str, str],
    y: tuple[str, str],
    now: float | None = None,
) -> alt.LayerChart:
    """`x` and `y` are a title and a format. With `now`, x is logarithmic and is marked there."""
    scale = alt.Scale(type="linear" if now is None else "log", nice=False)
    ticks = np.linspace(xs[0], xs[-1], 3) if now is None else xs[::2]
    across = alt.X(
        "x:Q", title=x[0], scale=scale, axis=alt.Axis(format=x[1], values=ticks.tolist())
    )
    names, long = (
        list(series),
        pd.DataFrame({"x": xs, **series}).melt("x", var_name="series", value_name="y"),
    )
    layers = [
        alt.Chart(long)
        .mark_line(strokeWidth=3)
        .encode(
            across,
            alt.Y("y:Q", title=y[0], axis=alt.Axis(format=y[1], tickCount=4)),
            alt.Color(**style.series(names, [style.BLUE, style.VERMILION, style.GREY], columns=2)),
            alt.StrokeDash(**style.series(names, [[1, 0], [9, 4], [2, 4]], columns=2)),
        )
    ]
    if now is not None:
        layers.append(style.guide(pd.DataFrame({"x": [now]})).encode(across))
    return alt.LayerChart(layer=layers, height=_HEIGHT)


def regrets(rows: Sequence[tuple[str, float, float]]) -> alt.LayerChart:
    names = ["Regret", "Its bound"]
    wide = pd.DataFrame(rows, columns=["rule", *names])
    wide["Regret"] = wide["Regret"].clip(lower=_LEAST_REGRET)
    scale = alt.Scale(type="log", domain=[_LEAST_REGRET, 10])
    x = alt.X(
        "value:Q",
        title="Loss (log scale)",
        scale=scale,
        axis=alt.Axis(values=[1e-4, 0.01, 1], format="~f"),
    )
    y = alt.Y("rule:N", sort=[row[0] for row in rows], title=None, axis=alt.Axis(labelLimit=0))
    long = alt.Chart(wide.melt("rule", var_name="series")).encode(x, y)
    return alt.LayerChart(
        layer=[
            long.mark_line(color=style.GREY).encode(detail="rule:N"),
            long.mark_point(filled=True, size=190, opacity=1).encode(
                color=alt.Color(**style.series(names, [style.BLUE, style.VERMILION])),
                shape=alt.Shape(**style.series(names, ["circle", "square"])),
            ),
        ],
        height=_HEIGHT,
    )


def coverage_histogram(coverages: Floats, target: float) -> alt.LayerChart:
    counts, edges = np.histogram(coverages.clip(0.4), np.arange(40, 101) / 100)
    names = ["Under the promise", "At or over it"]
    table = pd.DataFrame({"x": edges[:-1], "to": edges[1:], "people": counts, "zero": 0})
    table["series"] = np.where(edges[:-1] < target - 1e-9, *names)
    x = alt.X(
        "x:Q",
        title="Coverage that one person gets",
        scale=alt.Scale(domain=[0.4, 1]),
        axis=alt.Axis(format=".0%", tickCount=4),
    )
    return alt.LayerChart(
        layer=[
            alt.Chart(table[counts > 0])
            .mark_rect()
            .encode(
                x,
                alt.Y("people:Q", title="People", axis=alt.Axis(tickCount=4)),
                alt.Color(**style.series(names, [style.VERMILION, style.BLUE], columns=1)),
                x2="to:Q",
                y2="zero:Q",
            ),
            style.guide(pd.DataFrame({"x": [target]})).encode(x),
        ],
        height=_HEIGHT,
    )


def coverage_by_class(
    classes: Sequence[str], rules: Mapping[str, Floats], target: float
) -> alt.LayerChart:
    long = pd.DataFrame({"class": classes, **rules}).melt(
        "class", var_name="series", value_name="y"
    )
    y = alt.Y(
        "y:Q",
        title="Mean coverage",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format=".0%", tickCount=4),
    )
    return alt.LayerChart(
        layer=[
            alt.Chart(long)
            .mark_bar()
            .encode(
                alt.X("class:N", sort=list(classes), title="Class", axis=alt.Axis(labelAngle=0)),
                y,
                alt.Color(**style.series(list(rules), [style.PURPLE, style.GREEN], columns=1)),
                alt.XOffset("series:N", sort=list(rules)),
            ),
            style.guide(pd.DataFrame({"y": [target]})).encode(y),
        ],
        height=_HEIGHT,
    )


def digits_html(examples: Sequence[tuple[Floats, str]]) -> str:
    """Each is a picture of ink from 0 to 1, and its caption."""
    figures = ""
    for ink, caption in examples:
        file = io.BytesIO()
        Image.fromarray((255 - 255 * ink).astype(np.uint8)).save(file, "PNG")
        source = f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
        figures += (
            f'<figure><img alt="A handwritten digit" src="{source}">{escape(caption)}</figure>'
        )
    return f'<div class="sl-digits">{figures}</div>'


def warning_html(warned: int, batches: int) -> str:
    """A box for each batch, marked if the shift test warned of it."""
    boxes = '<div class="popped">Warning</div>' * warned + "<div>Quiet</div>" * (batches - warned)
    return f'<div class="sl-queue"><b>The test, on each batch:</b>{boxes}</div>'


def search_html(taxonomy: Taxonomy, masses: Floats, step: SearchStep, narration: str) -> str:
    """A balanced tree as rows of boxes, each as wide as its species, and the queue under it."""
    tree = taxonomy.tree

    def label(node: int) -> str:
        genus, _, epithet = tree.names[node].partition(" ")
        name = f"{genus[0]}. {epithet}" if epithet else genus or "All eight"
        return f"{escape(name)} <small>{masses[node]:.4f}</small>"

    states = (
        dict.fromkeys(step.queue, "queued")
        | dict.fromkeys(step.taken, "taken")
        | {step.node: "popped"}
    )
    boxes = ""
    for node in sorted(range(len(tree)), key=lambda node: (-tree.sizes[node], tree.starts[node])):
        looks = f'class="{states.get(node, "")}" style="grid-column:span {tree.sizes[node]}"'
        boxes += f"<div {looks}>{label(node)}</div>"
    queue = "".join(f'<div class="queued">{label(node)}</div>' for node in step.queue) or "empty"
    return (
        f'<div class="sl-tree">{boxes}</div><div class="sl-queue"><b>Still queued:</b>{queue}</div>'
        f"<p>{escape(narration)}</p>"
    )
