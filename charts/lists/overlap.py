"""The distributions of the ordered probabilities p(1), p(2), …, one ridge each."""

import altair as alt
import numpy as np

from shortlist.charts import plot, style
from shortlist.core import Overlap, Scores
from shortlist.core.measures.heterogeneity import rising_at

_BINS = 48
_LOG_FLOOR = 1e-8
_KEPT, _LEFT_OUT, _OVERLAP = "Last kept", "First left out", "Overlap"


def needs_log_scale(scores: Scores, k: int) -> bool:
    """On a plain axis, a confident model's later ranks would all sit in the first bin."""
    following = rising_at(scores, k + 1)
    following = following[following > 0]
    return bool(len(following) and following[len(following) // 2] < 0.05)


def ordered_probabilities(
    scores: Scores, overlap: Overlap, *, cut: float | None = None, logarithmic: bool | None = None
) -> plot.Plot:
    """Ridges for the ranks around K, each scaled to its own peak, with the overlap shaded.

    `cut` is the least probability that average-K keeps.
    """
    k = overlap.k
    ranks = np.arange(max(1, k - 2), min(scores.n_classes, k + 3) + 1)
    rising = {rank: rising_at(scores, rank) for rank in ranks.tolist()}
    logarithmic = needs_log_scale(scores, k) if logarithmic is None else logarithmic
    edges = np.linspace(0, 1, _BINS + 2)  # An odd count keeps ½ and ⅓ off the edges.
    if logarithmic:
        smallest = float(rising[ranks[-1]][len(scores) // 50])
        floor = 10.0 ** np.floor(np.log10(np.clip(smallest, _LOG_FLOOR, 1e-3)))
        edges = np.geomspace(floor, 1, _BINS + 1)

    below = [
        np.searchsorted(values, edges[1:-1].astype(values.dtype)) for values in rising.values()
    ]
    counts = np.diff(below, axis=1, prepend=0, append=len(scores))
    # A ridge is one outline, since a browser is slow to move hundreds of bars. A step closes it.
    counts, edges = np.pad(counts, [(0, 0), (0, 1)]), np.append(edges, 1)
    heights = np.maximum(0.03, 0.85 * counts / counts.max(axis=1, keepdims=True)) * (counts > 0)
    # Of the empty bins, only those that end a stretch of the outline are needed.
    ridge, step = np.nonzero(counts + np.roll(counts, 1, axis=1))
    names = np.array([{k: _KEPT, k + 1: _LEFT_OUT}.get(rank, "Other ranks") for rank in rising])
    bars = {
        "from": edges[step],
        "to": edges[step + 1],
        "base": -ranks[ridge],
        "top": heights[ridge, step] - ranks[ridge],
        "share of samples": counts[ridge, step] / len(scores),
        "series": names[ridge],
    }
    low, high = np.maximum([overlap.low, overlap.high], edges[0])
    band = {"from": low, "to": high, "base": -k - 1, "top": 0.93 - k, "series": _OVERLAP}
    band |= {"left": edges[0], "right": 1, "lowest": -ranks[-1], "highest": 0.95 - ranks[0]}
    # A label for each ridge, found by its distance from the lowest.
    band["labels"] = "|".join(f"{ordinal(rank)} name" for rank in reversed(rising))
    return _ridges(logarithmic, overlap.exists).filled(
        bars=bars,
        band={name: [value] for name, value in band.items()},
        cut={"from": np.clip([] if cut is None else [cut], edges[0], 1)},
    )


@plot.layout
def _ridges(logarithmic: bool, overlaps: bool) -> alt.LayerChart:
    title, axis = "Probability", style.percent_axis()
    if logarithmic:
        decades = 10.0 ** np.arange(0, np.log10(_LOG_FLOOR) - 1, -1)
        title = "Probability (log scale)"
        axis = alt.Axis(format=".6~%", values=decades.tolist(), labelSeparation=8)
    scale = plot.domain_from("band", "left", "right", type="log" if logarithmic else "linear")
    band = "data('band')[0]"
    marks = {
        "x": alt.X("from:Q", title=title, scale=scale, axis=axis),
        "y": alt.Y(
            "base:Q",
            title="Rank within a sample",
            stack=None,
            scale=plot.domain_from("band", "lowest", "highest"),
            axis=alt.Axis(
                values=alt.ExprRef(f"sequence({band}.lowest, {band}.highest)"),
                labelExpr=f"split({band}.labels, '|')[datum.value - {band}.lowest]",
                labelBaseline="bottom",
                labelOverlap=False,
            ),
        ),
        "y2": "top:Q",
        "color": alt.Color(
            **style.series(
                [_KEPT, _LEFT_OUT, _OVERLAP, "Other ranks"],
                [style.BLUE, style.ORANGE, style.PURPLE, style.GREY],
                values=[_KEPT, _LEFT_OUT, *[_OVERLAP] * overlaps],
                columns=3,
            )
        ),
    }
    cut = plot.table("cut").encode(marks["x"])
    is_far_right = "scale('x', datum.from) > 0.6 * width"
    return alt.LayerChart(
        layer=[
            plot.table("band")
            .mark_rect(opacity=0.3 * overlaps, aria=overlaps)
            .encode(**marks, x2="to:Q"),
            plot.table("bars")
            .mark_area(interpolate="step-after", orient="vertical", opacity=1, aria=False)
            .encode(**marks, detail="base:N"),
            cut.mark_rule(color=style.VERMILION, strokeWidth=2),
            cut.mark_text(
                text=alt.ExprRef(f"{is_far_right} ? 'Average-K’s cut →' : '← Average-K’s cut'"),
                align=alt.ExprRef(f"{is_far_right} ? 'right' : 'left'"),
                y=-8,
                color=style.VERMILION,
                fontSize=13,
            ),
        ],
        height=style.HEIGHT + 40,
    )


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (1, 2, 3, 4, 11, 22)]
    ['1st', '2nd', '3rd', '4th', '11th', '22nd']
    """
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{ending or 'th'}"
