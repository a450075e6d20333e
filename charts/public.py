"""The dashboard's main charts, drawn from scores alone, for a notebook."""

from typing import cast

import altair as alt

from shortlist.charts.gain import error_against_k
from shortlist.charts.overlap import ordered_probabilities
from shortlist.charts.rejection import error_against_rejection
from shortlist.charts.reliability import reliability_diagram
from shortlist.core import gain_curve, overlap, reject_curve, reliability
from shortlist.core.measures.gain import checked_k
from shortlist.core.scores.scores import ScoresLike, as_scores

_WIDTH = 480


def overlap_chart(scores: ScoresLike, k: int = 2) -> alt.LayerChart:
    """Show how probable the names around rank `k` are, over all samples.

    Where the last name kept and the first one left out overlap, lists that vary in length gain.

    Args:
        scores: The scores, or an array of probabilities.
        k: The list length to look at.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.html")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> chart = overlap_chart(scores, k=1)
        >>> chart.properties(title="My model").title
        'My model'
    """
    scores = as_scores(scores)
    return _sized(ordered_probabilities(scores, overlap(scores, k)).to_altair())


def gain_chart(scores: ScoresLike, k: int = 2) -> alt.LayerChart:
    """Show how often top-K and average-K miss as K grows, with the gain shaded between them.

    Args:
        scores: The scores, or an array of probabilities. Without labels, the chart
            shows the misses that the model expects.
        k: The list length to mark.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.html")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> chart = gain_chart(scores, k=2)
        >>> chart.properties(title="My model").title
        'My model'
    """
    scores = as_scores(scores)
    curve, k = gain_curve(scores), checked_k(scores, k)
    top, average, title = curve.top_k_error, curve.average_k_error, "Misses (measured on labels)"
    if top is None or average is None:
        top, average = curve.expected_top_k_error, curve.expected_average_k_error
        title = "Misses (expected by the model)"
    return _sized(error_against_k(top, average, k, title=title).to_altair())


def rejection_chart(scores: ScoresLike, criterion: str = "confidence") -> alt.LayerChart:
    """Show how wrong answers fall as more samples are rejected, most doubtful first.

    Args:
        scores: The scores, or an array of probabilities. Without labels, the chart
            shows the errors that the model expects, and its title says so.
        criterion: How doubt is measured: a name from `CRITERIA`.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.html")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> chart = rejection_chart(scores)
        >>> chart.properties(title="My model").title
        'My model'
    """
    scores = as_scores(scores)
    chart = _sized(error_against_rejection(reject_curve(scores, criterion), None).to_altair())
    return chart.properties(title="Expected by the model") if scores.labels is None else chart


def reliability_chart(scores: ScoresLike) -> alt.LayerChart:
    """Show how often the best name is right, against the probability that it was given.

    Args:
        scores: Scores with labels.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.html")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> chart = reliability_chart(scores)
        >>> chart.properties(title="My model").title
        'My model'
    """
    return _sized(reliability_diagram({"These scores": reliability(scores)}))


def _sized(chart: alt.TopLevelMixin) -> alt.LayerChart:
    """A page stretches its charts, and a notebook does not."""
    return cast("alt.LayerChart", chart.properties(width=_WIDTH))
