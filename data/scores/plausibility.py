"""Files that can be read, but can hardly mean what they say."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shortlist.core import Scores

_FEWEST_ROWS, _MOST_ROWS = 5, 2_000


def of_logits(logits: NDArray[Any]) -> list[str]:
    if logits.dtype.kind != "f" or logits.ndim < 2 or not logits.size:
        return []
    if not 0 <= logits.min() <= logits.max() <= 1:
        return []
    cause = (
        "Each row adds up to 1, so they look like probabilities: do not read them as logits."
        if np.allclose(logits.sum(axis=-1), 1, atol=0.02)
        else "They look like independent (sigmoid) scores or similarities. Give the true logits, "
        "or divide each row by its total."
    )
    return [f"These “logits” all lie between 0 and 1, so the model will seem very unsure. {cause}"]


def of_labels(scores: Scores) -> list[str]:
    """A notice if the labels fit the scores no better than chance, or better in another way."""
    rows = np.flatnonzero(scores.labelled)
    if len(rows) < _FEWEST_ROWS or scores.labels is None:
        return []
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    columns, probs = scores.take(rows).top(1)
    best, labels = columns[:, 0], scores.labels[rows]
    right = float((best == labels).mean())
    if all(name.isdecimal() and len(name) < 10 for name in scores.classes):
        as_columns = float((best == np.array([*map(int, scores.classes)])[labels]).mean())
        if as_columns > right + 0.2:
            return [
                f"The labels were read as class names, and {right:.0%} are the best name. As "
                f"column numbers, which Keras writes, {as_columns:.0%} would be. If that is what "
                "they are, leave out the class names, or give the names as labels."
            ]
    expected = float(probs.mean())
    if right > max(0.1, 1.25 / scores.n_classes) or right > 0.7 * expected:
        return []
    cause = (
        "spelt unlike the candidates, or are of another rank"
        if scores.cut_short
        else "in another order than the rows, or the class names in another order than the columns"
    )
    return [
        f"Only {right:.0%} of the labels are the best name, where the scores expect "
        f"{expected:.0%}. Most likely the labels are {cause}. Check that before you trust any "
        "result."
    ]
