"""Several photos of one specimen as one sample."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores


def specimens_of(scores: Scores) -> list[Ints]:
    """Each group's rows, in order of first appearance. A row without a group stands alone."""
    rows: dict[str | int, list[int]] = {}
    for row, group in enumerate(scores.groups or [""] * len(scores)):
        rows.setdefault(group or row, []).append(row)
    return [np.array(of_group) for of_group in rows.values()]


def distinct_photos(scores: Scores, rows: Ints) -> Ints:
    """Those rows without the later copies of any one file."""
    if scores.draw_keys is None or len(rows) == 1:
        return rows
    first = {scores.draw_keys[row]: row for row in rows[::-1].tolist()}
    return np.array(sorted(first.values()))


@dataclass(frozen=True)
class Pooling:
    """Turn several photos of one specimen into one sample, with the mean of their scores.

    The scores' `groups` say which photos belong together. A mean, unlike a product, keeps a class
    that any one photo favours, and does not take similar photos for independent evidence. Copies of
    a file count once. A group whose labels differ has none.

    Examples:
        >>> photos = Scores([[1, 0], [0.5, 0.5], [0, 1]], groups=["tree 1", "tree 1", "tree 2"])
        >>> pooled = Pooling().apply(photos)
        >>> pooled.ids, pooled.to_dense()[0]
        (('tree 1', 'tree 2'), array([0.75, 0.25]))
    """

    seen: ClassVar[None] = None
    notes: ClassVar[tuple[str, ...]] = ()

    def apply(self, scores: ScoresLike) -> Scores:
        """Scores with a row for each group, in order of first appearance."""
        scores = as_scores(scores)
        if scores.cut_short:
            raise InputError("Candidate lists cannot be pooled. Give every class’s score.")
        specimens = specimens_of(scores)
        counted = [distinct_photos(scores, rows) for rows in specimens]
        sizes = np.array([len(rows) for rows in counted])
        ordered = scores.take(np.concatenate(counted))
        matrix = np.asarray(ordered.members if scores.n_members > 1 else ordered.to_dense())
        sums = np.add.reduceat(matrix, sizes.cumsum() - sizes, axis=-2, dtype=np.float64)
        probs: Floats = (sums / sizes[:, None]).astype(matrix.dtype)

        labels = None
        if scores.labels is not None:
            given = [set(scores.labels[rows].tolist()) - {-1} for rows in specimens]
            labels = frozen(
                np.array([min(distinct) if len(distinct) == 1 else -1 for distinct in given])
            )
        groups, keys = scores.groups or [""] * len(scores), scores.draw_keys or scores.ids
        firsts = np.array([rows[0] for rows in specimens])
        return scores.after(
            self,
            probs,
            labels=labels,
            ids=tuple(groups[rows[0]] or scores.ids[rows[0]] for rows in specimens),
            groups=None,
            own_columns={name: each.take(firsts) for name, each in scores.columns.items()},
            draw_keys=tuple(" ".join(sorted(keys[row] for row in rows)) for rows in counted),
        )
