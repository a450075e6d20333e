"""Every kind of error, for each value of one of the user's own columns."""

import numpy as np

from shortlist.core import Reject, Scores, Sets, TopK, by_value
from shortlist.workflows.wording.formatting import percent, with_interval

MOST_VALUES = 200
"""A column with more, such as one of file names, makes no groups worth showing."""


def useful_columns(scores: Scores) -> list[str]:
    sizes = {name: len(column.groups[1]) for name, column in scores.columns.items()}
    return [name for name, size in sizes.items() if 1 < size <= min(MOST_VALUES, len(scores) / 2)]


def errors_by(name: str, sets: Sets, cost: float) -> list[dict[str, object]]:
    """The most misses come first."""
    scores, (groups, values) = sets.scores, sets.scores.column(name).groups
    best, rejected = TopK(1).fit().predict(scores), Reject(cost=cost).fit().predict(scores)
    counts, rows = np.bincount(groups), []
    means = (np.bincount(groups, it) / counts for it in (sets.sizes, 1 - sets.mass, rejected))
    figures = zip(values, counts, by_value(sets, name), by_value(best, name), *means, strict=True)
    for value, n, listed, first, size, expected, share_rejected in figures:
        row: dict[str, object] = {f"{name} ": value, "Samples": f"{n:,}"}
        if scores.labels is not None:
            row["Misses (95% interval)"] = with_interval(listed.error, listed.error_interval)
            row["Best name wrong"] = with_interval(first.error, first.error_interval)
        row |= {"Expected misses": percent(max(expected, 0)), "Names per list": f"{size:.2f}"}
        rows.append((listed.error or 0, expected, row | {"Rejected": percent(share_rejected)}))
    return [row for *_, row in sorted(rows, key=lambda each: each[:2], reverse=True)]
