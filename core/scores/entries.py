"""The entries of some scores that reach a level of their own class, without a pass for each level.

Sorting a row answers any one threshold, but not one for each class. So the few entries that come
near the levels are kept, and a slider's next levels are looked up among those.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.blocks import map_blocks
from shortlist.core.scores.scores import Scores

_MARGINS = (1000, 100, 10, 1)
"""How many times lower than the levels to keep entries. The first that fits is taken."""
_MOST_OF_THE_MATRIX = 1 / 32
_MOST_ENTRIES = 4_000_000
_ROWS_SAMPLED = 200


class Entries(NamedTuple):
    """Some entries of the scores, row by row, and best first within a row."""

    rows: Ints
    columns: Ints
    probs: Floats

    @staticmethod
    def ordered(rows: Ints, columns: Ints, probs: Floats) -> "Entries":
        return Entries(rows, columns, probs).take(np.lexsort((columns, -probs, rows)))

    def take(self, places: Ints | Bools) -> "Entries":
        return Entries(self.rows[places], self.columns[places], self.probs[places])


@dataclass
class _Kept:
    floors_and_entries: tuple[Floats, Entries] | None = None


@remembered(1)
def _kept_of(scores: Scores) -> _Kept:
    return _Kept()


def entries_reaching(scores: Scores, levels: Floats) -> Entries | None:
    """None if a pass over the matrix is the better way to find them."""
    entries = _listed(scores) if scores.cut_short else _near(scores, levels)
    return entries and entries.take(np.flatnonzero(entries.probs >= levels[entries.columns]))


def _listed(scores: Scores) -> Entries:
    lengths, columns, probs = scores.to_lists()
    return Entries(np.repeat(np.arange(len(scores)), lengths), columns, probs)


def _near(scores: Scores, levels: Floats) -> Entries | None:
    kept = _kept_of(scores)
    if (known := kept.floors_and_entries) and (levels >= known[0]).all():
        return known[1]
    sample = scores.take(slice(None, None, -(-len(scores) // _ROWS_SAMPLED))).to_dense()
    most = min(_MOST_OF_THE_MATRIX, _MOST_ENTRIES / (len(scores) * scores.n_classes))
    for margin in _MARGINS:
        floors = np.minimum(levels / margin, 1).astype(scores.precision)
        floors = np.nextafter(floors, -np.inf)  # Rounding must not raise them.
        if (sample >= floors).mean() <= most:
            kept.floors_and_entries = known = floors, _above(scores, floors)
            return known[1]
    return None


def _above(scores: Scores, floors: Floats) -> Entries:
    def find(rows: slice) -> Entries:
        block = scores.take(rows).to_dense()
        places = np.flatnonzero(block >= floors)
        owners, columns = np.divmod(places, scores.n_classes)
        return Entries.ordered(owners + rows.start, columns, block.take(places))

    parts = map_blocks(find, len(scores), scores.n_classes)
    return Entries(*map(np.concatenate, zip(*parts, strict=True)))
