"""Charts of results. The names below are public, and each returns an Altair chart."""

from shortlist.charts.public import (
    comparison_chart,
    dispersion_chart,
    gain_chart,
    overlap_chart,
    rejection_chart,
    reliability_chart,
)

__all__ = [
    "comparison_chart",
    "dispersion_chart",
    "gain_chart",
    "overlap_chart",
    "rejection_chart",
    "reliability_chart",
]
