"""Charts of results. The four names below are public, and each returns an Altair chart."""

from shortlist.charts.public import gain_chart, overlap_chart, rejection_chart, reliability_chart

__all__ = ["gain_chart", "overlap_chart", "rejection_chart", "reliability_chart"]
