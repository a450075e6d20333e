"""Top-K against average-K."""

import altair as alt
import numpy as np

from shortlist.charts import plot, style
from shortlist.core import AverageK, Rule, TopK
from shortlist.core.numerics.arrays import Floats

_TOP, _AVERAGE = "Top-K: K names each", "Average-K: K names on average"
_MOST_MARKERS = 10
_AXIS_ENDS = (10, 30, 120)


def error_against_k(top: Floats, average: Floats, k: int, *, title: str) -> plot.Plot:
    """Both rules' errors with the gain shaded between them, and the current K marked."""
    # An axis that grows in steps leaves the lines as they are under most moves of the slider.
    ks = np.arange(1, min(len(top), next((end for end in _AXIS_ENDS if k < end), 2 * k)) + 1)
    marked = ks[(ks == 1) | (ks % -(-len(ks) // _MOST_MARKERS) == 0)]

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
