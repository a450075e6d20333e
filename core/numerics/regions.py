"""Dealing points into small regions, so that a search for neighbours grows only as they do."""

from collections.abc import Iterator

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints


def regions(points: Floats, most: int, rows: Ints | None = None) -> Iterator[Ints]:
    """Halves of halves along their longest axes, until each has at `most` so many rows."""
    rows = np.arange(len(points)) if rows is None else rows
    if len(rows) <= most:
        yield rows
        return
    centred = points[rows] - points[rows].mean(axis=0)
    along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1]
    for half in np.array_split(rows[along.argsort()], 2):
        yield from regions(points, most, half)
