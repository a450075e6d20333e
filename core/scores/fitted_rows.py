"""Which rows something was fitted on: enough to tell, later, whether a result is in sample."""

from __future__ import annotations

from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from shortlist.core.numerics import draws
from shortlist.core.numerics.arrays import Bools, Floats, Ints, Keys

RANKS_HASHED = 4
_ROWS_IN_A_FINGERPRINT = 32
_MOST_ROWS_SAVED = 1_000_000
# Leaving out rows that only look like fitted ones would bias what is measured on the rest.
_MOST_MISTAKEN = 0.05


@dataclass(frozen=True)
class FittedRows:
    fingerprint: str
    """A few rows' hashes and how often each occurs."""
    hashes: Keys | None = field(default=None, compare=False, repr=False)
    """One for every row. A saved rule may lack them."""
    token: str | None = field(default=None, compare=False, repr=False)
    rows: Ints | None = field(default=None, compare=False, repr=False)

    @staticmethod
    def of(best: Floats, token: str, rows: Ints) -> FittedRows:
        """A row's few best probabilities identify it without a pass over the whole matrix."""
        hashes = draws.hash_rows(best, [str(rank) for rank in range(best.shape[1])])
        distinct, counts = (
            part[:_ROWS_IN_A_FINGERPRINT] for part in np.unique(hashes, return_counts=True)
        )
        fingerprint = " ".join(f"{h:x}*{n}" for h, n in zip(distinct, counts, strict=True))
        return FittedRows(fingerprint, hashes, token, rows)

    def to_document(self) -> dict[str, str]:
        if self.hashes is None or len(self.hashes) > _MOST_ROWS_SAVED:
            return {"on": self.fingerprint}
        packed = np.sort(self.hashes).astype("<u8").tobytes()
        return {"on": self.fingerprint, "rows": b64encode(packed).decode()}

    @staticmethod
    def from_document(document: dict[str, Any]) -> FittedRows:
        hashes = np.frombuffer(b64decode(document["rows"]), "<u8") if document.get("rows") else None
        seen = FittedRows(str(document["on"]), hashes)
        seen._sampled()  # A damaged one fails here, and not when the rule is applied.
        return seen

    def overlaps_rows(self, token: str, rows: Ints) -> bool | None:
        """Exact between views of one `Scores`, which share a token. Otherwise None."""
        if self.token != token or self.rows is None:
            return None
        return bool(np.isin(self.rows, rows, kind="table").any())

    def overlaps(self, other: FittedRows) -> bool:
        """Whether the other's rows include any of these, beyond a chance likeness."""
        if self.is_among(other):
            return True
        if self.hashes is None:
            return False
        return bool(self._matches(other).sum() > 3 * self._chance_matches(other) + 2)

    def is_among(self, other: FittedRows) -> bool:
        hashes, counts = self._sampled()
        among = np.sort(np.asarray(other.hashes))
        found = np.searchsorted(among, hashes, "right") - np.searchsorted(among, hashes)
        return bool((found >= counts).all())

    def rows_in(self, other: FittedRows) -> Bools | None:
        """Which of the other's rows are these. None if too many rows are alike to tell."""
        if self.hashes is None:
            return None
        matches = self._matches(other)
        return matches if self._chance_matches(other) <= _MOST_MISTAKEN * len(matches) else None

    def _matches(self, other: FittedRows) -> Bools:
        return np.isin(np.asarray(other.hashes), np.asarray(self.hashes))

    def _chance_matches(self, other: FittedRows) -> float:
        """Votes and rounded rows repeat between unrelated sets as often as within each."""
        equal_pairs, pairs, sizes = 1, 1, []
        for hashes in map(np.asarray, (self.hashes, other.hashes)):
            counts = np.unique_counts(hashes).counts
            equal_pairs += int(counts @ (counts - 1)) // 2
            pairs += len(hashes) * (len(hashes) - 1) // 2
            sizes.append(len(hashes))
        return equal_pairs / pairs * sizes[0] * sizes[1]

    def _sampled(self) -> tuple[np.ndarray, list[int]]:
        hashes, counts = zip(*(pair.split("*") for pair in self.fingerprint.split()), strict=True)
        return np.array([int(h, 16) for h in hashes], np.uint64), [int(n) for n in counts]
