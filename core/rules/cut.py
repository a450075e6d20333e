"""The threshold that a rule learns, and the two ways to learn one."""

import math
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.scores.scores import Scores


@dataclass(frozen=True)
class Cut:
    """Keep p ≥ threshold or, for APS and its kin, a score ≤ threshold.

    Where a budget could not pay for all the entries equal to the threshold, those enter at ranks
    before `tie_rank`, and at that rank if the sample's draw is at most `tie_draw`.
    """

    threshold: float
    tie_rank: int | None = None
    tie_draw: float = 1.0
    seed: int = 0
    by_class: tuple[float, ...] = ()
    """A threshold for each class, where one does not serve for all."""
    unguaranteed: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def to_document(self) -> dict[str, Any]:
        """JSON has no infinity, so that is null."""
        return asdict(self) | {"threshold": None if math.isinf(self.threshold) else self.threshold}

    @staticmethod
    def from_document(learnt: dict[str, Any]) -> "Cut":
        return Cut(
            threshold=math.inf if learnt["threshold"] is None else float(learnt["threshold"]),
            tie_rank=None if learnt["tie_rank"] is None else int(learnt["tie_rank"]),
            tie_draw=float(learnt["tie_draw"]),
            seed=int(learnt["seed"]),
            by_class=tuple(map(float, learnt["by_class"])),
            unguaranteed=tuple(map(str, learnt["unguaranteed"])),
            notes=tuple(map(str, learnt["notes"])),
        )

    def sizes(self, scores: Scores) -> Ints:
        at_least = scores.count_at_least(self.threshold)
        if self.tie_rank is None:
            return at_least
        lucky = scores.draws(self.seed) <= self.tie_draw if self.tie_draw < 1 else 1
        return np.clip(self.tie_rank - 1 + lucky, scores.count_above(self.threshold), at_least)


def samples_needed(mean_error: float) -> float:
    """⌈1/ε⌉ − 1: the fewest calibration samples that can support the guarantee.

    >>> samples_needed(0.1), samples_needed(0.03)
    (9, 33)
    """
    return math.ceil(1 / Fraction(str(mean_error))) - 1 if mean_error else math.inf


def cut_for_budget(scores: Scores, budget: int, max_rank: int, seed: int) -> Cut:
    """Spend `budget` entries on the most probable among each row's first `max_rank`."""
    if budget == 0:
        return Cut(math.inf)
    pool = scores.largest(budget + 1, max_rank=max_rank)
    threshold = float(pool[budget - 1]) if budget <= len(pool) else 0.0
    if threshold == 0:
        short = "The candidate lists are too short to reach that average length."
        # No draw is this low, so no zero enters.
        return Cut(0.0, tie_rank=1, tie_draw=-1.0, notes=(short,) * scores.cut_short)
    if len(pool) == budget or pool[budget] < threshold:
        return Cut(threshold)

    above = np.minimum(scores.count_above(threshold), max_rank)
    at_least = np.minimum(scores.count_at_least(threshold), max_rank)
    opened = np.bincount(above, minlength=max_rank + 1)
    closed = np.bincount(at_least, minlength=max_rank + 1)
    tied_at_rank = (opened - closed).cumsum()
    left = budget - int(above.sum())
    last = int(np.searchsorted(tied_at_rank.cumsum(), left))
    left -= int(tied_at_rank[:last].sum())
    if left == tied_at_rank[last]:
        return Cut(threshold, last + 1)
    contenders = scores.draws(seed)[(above <= last) & (last < at_least)]
    return Cut(threshold, last + 1, float(np.partition(contenders, left - 1)[left - 1]), seed)


def cut_to_cover(label_probs: Floats, count: int) -> Cut:
    """The highest threshold that keeps `count` of these labels."""
    if count <= 0:
        return Cut(math.inf)
    return Cut(float(np.partition(label_probs, -count)[-count]))
