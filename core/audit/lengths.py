"""How long lists must be to miss no more than some share of the samples."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.numerics.exact import TOLERANCE, count_to_cover
from shortlist.core.scores.scores import Scores

_BISECTIONS = 24
_LOG_LEAST_THRESHOLD = -30.0


@dataclass(frozen=True)
class Length:
    """None where too many labels have probability zero, or too much mass is unlisted."""

    error: float
    fixed: int | None
    """The least K for top-K."""
    adaptive: float | None
    """The mean size under the highest threshold that is enough."""
    threshold: float | None


def length_needed(scores: Scores, error: float) -> Length:
    """Measured on the labelled rows or, without any, as the model expects.

    >>> length_needed(Scores([[0.9, 0.1], [0.6, 0.4]], labels=[0, 1]), 0.1)
    Length(error=0.1, fixed=2, adaptive=1.5, threshold=0.4)
    """
    if scores.labels is None:
        return _expected(scores, error)
    labelled = scores.labelled_part
    needed = count_to_cover(len(labelled), error)
    threshold = float(np.sort(labelled.label_prob)[-needed])
    if threshold == 0:
        return Length(error, None, None, None)
    fixed = int(np.sort(labelled.label_rank)[needed - 1])
    return Length(error, fixed, float(labelled.count_at_least(threshold).mean()), threshold)


def _expected(scores: Scores, error: float) -> Length:
    target = 1 - error - TOLERANCE
    enough = np.flatnonzero(scores.mean_ordered.cumsum() >= target)
    if len(enough) == 0:
        return Length(error, None, None, None)
    low, high = _LOG_LEAST_THRESHOLD, 1e-3
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        reaches = scores.mass(scores.count_at_least(np.exp(middle))).mean() >= target
        low, high = (middle, high) if reaches else (low, middle)
    threshold = float(np.exp(low))
    return Length(
        error, int(enough[0]) + 1, float(scores.count_at_least(threshold).mean()), threshold
    )
