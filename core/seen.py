"""Which rows something was fitted on: enough to tell, later, whether a result is in sample."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from shortlist.core import draws
from shortlist.core.arrays import Floats, Ints

RANKS_HASHED = 4
_ROWS_IN_A_FINGERPRINT = 32


@dataclass(frozen=True)
class Seen:
    fingerprint: str
    """A few rows' hashes and how often each occurs. It is all that a saved rule keeps."""
    token: str | None = field(default=None, compare=False, repr=False)
    rows: Ints | None = field(default=None, compare=False, repr=False)
    hashes: np.ndarray | None = field(default=None, compare=False, repr=False)

    @staticmethod
    def of(best: Floats, token: str, rows: Ints) -> Seen:
        """A row's few best probabilities identify it without a pass over the whole matrix."""
        hashes = np.sort(draws.hash_rows(best, [str(rank) for rank in range(best.shape[1])]))
        distinct, counts = (
            part[:_ROWS_IN_A_FINGERPRINT] for part in np.unique(hashes, return_counts=True)
        )
        fingerprint = " ".join(f"{h:x}*{n}" for h, n in zip(distinct, counts, strict=True))
        return Seen(fingerprint, token, rows, hashes)

    @staticmethod
    def from_saved(fingerprint: object) -> Seen:
        seen = Seen(str(fingerprint))
        seen._sampled()  # A damaged one fails here, and not when the rule is applied.
        return seen

    def overlaps_rows(self, token: str, rows: Ints) -> bool | None:
        """Exact between views of one `Scores`, which share a token. Otherwise None."""
        if self.token != token or self.rows is None:
            return None
        return bool(np.isin(self.rows, rows, kind="table").any())

    def is_among(self, other: Seen) -> bool:
        hashes, counts = self._sampled()
        among = np.asarray(other.hashes)
        found = np.searchsorted(among, hashes, "right") - np.searchsorted(among, hashes)
        return bool((found >= counts).all())

    def _sampled(self) -> tuple[np.ndarray, list[int]]:
        hashes, counts = zip(*(pair.split("*") for pair in self.fingerprint.split()), strict=True)
        return np.array([int(h, 16) for h in hashes], np.uint64), [int(n) for n in counts]
