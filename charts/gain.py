"""Top-K against average-K, and the dispersion that bounds the difference."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from shortlist.charts import style
from shortlist.core import AverageK, Dispersion, Rule, TopK
from shortlist.core.arrays import Floats

_TOP, _AVERAGE = "Top-K: K names each", "Average-K: K names on average"
_ORDERS_SHOWN = 6


def error_against_k(top: Floats, average: Floats, k: int, *, title: str) -> alt.LayerChart:
    """Both rules' errors with the gain shaded between them, and the current K marked."""
    ks = np.arange(1, min(len(top), max(10, 2 * k)) + 1)
    wide = pd.DataFrame({"K": ks, _TOP: top[ks - 1], _AVERAGE: average[ks - 1]})
    long = wide.melt("K", var_name="series", value_name="error")
    x = alt.X(
        "K:Q",
        title="Names per list (K)",
        scale=alt.Scale(domain=[1, int(ks[-1])], nice=False),
        axis=alt.Axis(values=ks[:: -(-len(ks) // 20)].tolist(), format="d"),
    )
    y = alt.Y("error:Q", title=title, axis=style.percent_axis())
    names = [_TOP, _AVERAGE]
    rules: list[type[Rule]] = [TopK, AverageK]
    lines = alt.Chart(long).encode(
        x, y, alt.Color(**style.series(names, [style.colour_of(rule) for rule in rules]))
    )
    shade = wide.set_axis(["K", "error", "floor"], axis=1)
    return alt.LayerChart(
        layer=[
            alt.Chart(shade).mark_area(color=style.SKY, opacity=0.3).encode(x, y, y2="floor:Q"),
            style.guide(pd.DataFrame({"K": [k]})).encode(x),
            lines.mark_line(),
            lines.mark_point(filled=True, size=70 if len(ks) <= 30 else 20, opacity=1).encode(
                shape=alt.Shape(**style.series(names, [style.marker_of(rule) for rule in rules])),
                tooltip=["series:N", "K:Q", alt.Tooltip("error:Q", format=".2%")],
            ),
        ],
        height=style.HEIGHT,
    )


def dispersion_bars(orders: Sequence[Dispersion], expected_gain: float) -> alt.LayerChart:
    """Each order's strength as weight × magnitude, their sum, and the gain that it bounds."""
    rows = [
        (f"Order {d.order}", d.strength, f"{d.weight:.1%} × {d.magnitude:.3f}", style.SKY)
        for d in orders[:_ORDERS_SHOWN]
    ]
    if later := sum(d.strength for d in orders[_ORDERS_SHOWN:]):
        rows.append(("Later orders", later, f"{later:.2%}", style.SKY))
    total = sum(d.strength for d in orders)
    rows.append(("All orders", total, f"{total:.2%}", style.PURPLE))
    rows.append(("Expected gain", expected_gain, f"{expected_gain:.2%}", style.BLUE))
    bars = alt.Chart(pd.DataFrame(rows, columns=["bar", "value", "text", "colour"])).encode(
        x=alt.X(
            "value:Q",
            title="Misses avoided, as a share of all samples",
            axis=style.percent_axis(),
            # Room on the right for the longest bar's label.
            scale=alt.Scale(domain=[0, 1.45 * expected_gain or 0.01], nice=False),
        ),
        y=alt.Y("bar:N", sort=None, title=None),
    )
    return alt.LayerChart(
        layer=[
            bars.mark_bar().encode(
                color=alt.Color("colour:N", scale=None),
                tooltip=["bar:N", alt.Tooltip("value:Q", format=".6f")],
            ),
            bars.mark_text(align="left", dx=6, color=style.GREY, fontSize=13).encode(text="text:N"),
        ],
        height=70 + 36 * len(rows),
    )
