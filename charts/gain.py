"""Top-K against average-K, and the dispersion that bounds the difference."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from shortlist.charts import plot, style
from shortlist.core import AverageK, Dispersion, Rule, TopK
from shortlist.core.numerics.arrays import Floats

_TOP, _AVERAGE = "Top-K: K names each", "Average-K: K names on average"
_ORDERS_SHOWN = 6
_MOST_MARKERS = 20


def ks_shown(n_classes: int, k: int) -> range:
    return range(1, min(n_classes, max(10, 2 * k)) + 1)


def error_against_k(top: Floats, average: Floats, k: int, *, title: str) -> plot.Plot:
    """Both rules' errors with the gain shaded between them, and the current K marked."""
    ks = np.array(ks_shown(len(top), k))
    marked = ks[(ks - k) % -(-len(ks) // _MOST_MARKERS) == 0]

    def both(at: np.ndarray) -> plot.Columns:
        errors = np.concatenate([top[at - 1], average[at - 1]])
        return {
            "K": np.tile(at, 2),
            "series": np.repeat([_TOP, _AVERAGE], len(at)),
            "error": errors,
        }

    return _errors(title).filled(
        lines=both(ks),
        markers=both(marked),
        shade={"K": ks, "error": top[ks - 1], "floor": average[ks - 1]},
        now={"K": [k]},
    )


@plot.layout
def _errors(title: str) -> alt.LayerChart:
    x = alt.X(
        "K:Q",
        title="Names per list (K)",
        scale=alt.Scale(zero=False, nice=False),
        axis=alt.Axis(tickMinStep=1, tickCount=10, format="d"),
    )
    y = alt.Y("error:Q", title=title, axis=style.percent_axis())
    names = [_TOP, _AVERAGE]
    rules: list[type[Rule]] = [TopK, AverageK]
    colour = alt.Color(**style.series(names, list(map(style.colour_of, rules))))
    shape = alt.Shape(**style.series(names, list(map(style.marker_of, rules))))
    tooltip = ["series:N", "K:Q", alt.Tooltip("error:Q", format=".2%")]
    return alt.LayerChart(
        layer=[
            plot.table("shade").mark_area(color=style.SKY, opacity=0.3).encode(x, y, y2="floor:Q"),
            style.guide(alt.NamedData("now")).encode(x),
            plot.table("lines").mark_line().encode(x, y, colour),
            plot.table("markers")
            .mark_point(filled=True, size=70, opacity=1)
            .encode(x, y, colour, shape, tooltip=tooltip),
        ],
        height=style.HEIGHT,
    )


def dispersion_bars(orders: Sequence[Dispersion], expected_gain: float) -> plot.Plot:
    """Each order's strength as weight × magnitude, their sum, and the gain that it bounds."""
    rows = [
        (f"Order {d.order}", d.strength, f"{d.weight:.1%} × {d.magnitude:.3g}", style.SKY)
        for d in orders[:_ORDERS_SHOWN]
    ]
    if later := sum(d.strength for d in orders[_ORDERS_SHOWN:]):
        rows.append(("Later orders", later, f"{later:.2%}", style.SKY))
    total = sum(d.strength for d in orders)
    rows.append(("All orders", total, f"{total:.2%}", style.PURPLE))
    rows.append(("Expected gain", expected_gain, f"{expected_gain:.2%}", style.BLUE))
    bars = dict(zip(("bar", "value", "text", "colour"), zip(*rows, strict=True), strict=True))
    # Room on the right for the longest bar's label.
    axis = {"start": [0.0] * len(rows), "end": [1.45 * expected_gain or 0.01] * len(rows)}
    return _bars().filled(bars=bars | axis | {"order": np.arange(len(rows))})


@plot.layout
def _bars() -> alt.LayerChart:
    bars = plot.table("bars").encode(
        x=alt.X(
            "value:Q",
            title="Misses avoided, as a share of all samples",
            axis=style.percent_axis(),
            scale=plot.domain_from("bars", "start", "end"),
            stack=None,
        ),
        y=alt.Y("bar:N", sort=style.BY_ORDER, title=None),
    )
    return alt.LayerChart(
        layer=[
            bars.mark_bar(height=24).encode(
                color=alt.Color("colour:N", scale=None),
                tooltip=["bar:N", alt.Tooltip("value:Q", format=".6f")],
            ),
            bars.mark_text(align="left", dx=6, color=style.GREY, fontSize=13).encode(text="text:N"),
        ],
        height=style.HEIGHT + 20,
    )
