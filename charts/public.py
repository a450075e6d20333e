"""The dashboard's main charts, drawn from scores alone, for a notebook."""

from collections.abc import Sequence
from typing import Any, cast

import altair as alt

from shortlist.charts import style
from shortlist.charts.confidence.rejection import error_against_rejection
from shortlist.charts.confidence.reliability import reliability_diagram
from shortlist.charts.lists.gain import error_against_k
from shortlist.charts.lists.overlap import ordered_probabilities, ordinal
from shortlist.charts.lists.rules import trade_offs
from shortlist.core import (
    RULES,
    Holdout,
    InputError,
    Rule,
    dispersion,
    gain_curve,
    make_rule,
    overlap,
    reject_curve,
    reliability,
)
from shortlist.core.measures.gain import checked_k
from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.core.studies.compare import USUAL_RULES, trade_off_curves

_WIDTH, _LONGEST = 480, 8


def overlap_chart(scores: ScoresLike, k: int = 2) -> alt.LayerChart:
    """Show how probable the names around rank `k` are, over all samples.

    Where the last name kept and the first one left out overlap, lists that vary in length gain.

    Args:
        scores: The scores, or an array of probabilities.
        k: The list length to look at.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.svg")` writes it to a file.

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
        An Altair chart. A notebook shows it, and `.save("chart.svg")` writes it to a file.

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
        An Altair chart. A notebook shows it, and `.save("chart.svg")` writes it to a file.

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
        An Altair chart. A notebook shows it, and `.save("chart.svg")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> chart = reliability_chart(scores)
        >>> chart.properties(title="My model").title
        'My model'
    """
    return _sized(reliability_diagram({"These scores": reliability(scores)}))


def comparison_chart(scores: ScoresLike, rules: Sequence[str] = USUAL_RULES) -> alt.LayerChart:
    """Show how the misses fall as lists grow, with a line for each rule.

    Each is fitted on one half of the samples, and measured on the other.

    Args:
        scores: The scores, or an array of probabilities. Without labels, the chart shows the
            misses that the model expects, and leaves out the rules that need labels.
        rules: Names from `RULES`, other than the taxonomic ones.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.svg")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> comparison_chart(scores, ["top-k", "lac"]).save("rules.pdf")
    """
    holdout, usable = Holdout(as_scores(scores)), [it for it in RULES if not RULES[it].taxonomic]
    if not rules or not {*rules} <= {*usable}:
        raise InputError(f"Give a list of rules from {', '.join(usable)}.")
    measured, longest = holdout.scores.labels is not None, min(holdout.scores.n_classes, _LONGEST)
    kinds = (RULES[name] for name in rules if measured or RULES[name].needs != "labels")
    usual = (make_rule(it.name, **_usual_settings(it)) for it in kinds)
    curves = trade_off_curves(holdout, usual, longest)
    title = "Misses" if measured else "Expected misses"
    chart = trade_offs(curves, "", on="mean_size", target=None, longest=longest, title=title)
    return _sized(chart.to_altair().properties(height=style.HEIGHT))


def dispersion_chart(scores: ScoresLike, k: int = 2) -> alt.LayerChart:
    """Show the dispersion strength of each order. Their sum is at most the expected gain.

    Args:
        scores: The scores, or an array of probabilities.
        k: The list length to look at.

    Returns:
        An Altair chart. A notebook shows it, and `.save("chart.svg")` writes it to a file.

    Examples:
        >>> scores = Scores([[0.9, 0.1, 0.0], [0.4, 0.3, 0.3]], labels=[0, 1])
        >>> dispersion_chart(scores, k=1).save("dispersion.png")
    """
    rows = [
        {
            "swap": f"{ordinal(k + it.order)} for {ordinal(k + 1 - it.order)}",
            "strength": it.strength,
        }
        for it in dispersion(scores, k)
    ]
    bars = (
        alt.Chart({"values": rows})
        .mark_bar(color=style.BLUE)
        .encode(
            alt.X("strength:Q", title="Dispersion strength", axis=style.percent_axis()),
            alt.Y("swap:N", title="Names swapped between samples", sort=None),
        )
    )
    return _sized(alt.LayerChart(layer=[bars]))


def _usual_settings(rule: type[Rule]) -> dict[str, Any]:
    return {name: rule.parameter(name).start for name in rule.parameter_names()}


def _sized(chart: alt.TopLevelMixin) -> alt.LayerChart:
    """A page stretches its charts, and a notebook does not."""
    return cast("alt.LayerChart", chart.properties(width=_WIDTH))
