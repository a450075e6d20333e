"""Sets of greatest expected utility (Mortier 2023), and the utility of any sets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shortlist.core.arrays import Floats
from shortlist.core.blocks import row_blocks
from shortlist.core.errors import InputError
from shortlist.core.exact import TOLERANCE
from shortlist.core.intervals import Interval, unit_mean_interval
from shortlist.core.rules.base import Rule
from shortlist.core.rules.cut import Cut
from shortlist.core.scores import Scores
from shortlist.core.sets import Sets

_REWARDS: dict[str, Callable[[Floats, float], Floats]] = {
    "f-beta": lambda s, beta: (1 + beta**2) / (s + beta**2),
    "precision": lambda s, beta: 1 / s,
    "u65": lambda s, beta: 1.6 / s - 0.6 / s**2,
    "u80": lambda s, beta: 2.2 / s - 1.2 / s**2,
}
_INDIFFERENT_BETA = 1e100  # Beyond it every reward is 1, and the square would overflow.


@dataclass(frozen=True)
class Utility(Rule):
    """The top s that maximises g(s)·M(s), the smallest on a tie (SVP-Full).

    `utility` names g, or is any function of the size that starts at g(1) = 1 and never rises.

    >>> Utility("f-beta", beta=1).fit().predict(Scores([[0.5, 0.4, 0.03, 0.03, 0.03, 0.01]]))[0]
    array([0, 1])
    """

    utility: str | Callable[[int], float] = "f-beta"
    beta: float = 1.0

    name = "utility"
    title = "Best trade-off"
    goal = "The highest expected reward, when a right list earns less the longer it is."
    family = "utility"

    def rewards(self, n_classes: int) -> Floats:
        """g(s) for s = 0…C. An empty set earns nothing."""
        sizes = np.arange(1.0, n_classes + 1)
        if isinstance(self.utility, str):
            rewards = _REWARDS[self.utility](sizes, min(self.beta, _INDIFFERENT_BETA))
        else:
            rewards = np.array([self.utility(int(size)) for size in sizes], dtype=np.float64)
        falling = (np.diff(rewards) <= 1e-12).all()
        if not (np.isfinite(rewards).all() and abs(rewards[0] - 1) < 1e-9 and falling):
            raise InputError(
                "A utility must be 1 for a set of one class and never rise with the size, but "
                f"this one starts {rewards[:4].tolist()}. Correct the function."
            )
        return np.concatenate([[0], rewards])

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        rewards = self.rewards(scores.n_classes)[1:]
        sizes, open_rows, depth = np.zeros(len(scores), np.intp), np.arange(len(scores)), 4
        # No longer set can earn more than its reward times the row's whole mass, so most rows are
        # settled by their first few classes. This holds for any falling g.
        while len(open_rows):
            depth = min(depth, scores.n_classes)
            ceiling = max(0, rewards[depth]) if depth < scores.n_classes else 0
            for block in row_blocks(len(open_rows), depth):
                rows = open_rows[block]
                mass = scores.take(rows).top_probs(depth).cumsum(axis=1, dtype=np.float64)
                utility = mass * rewards[:depth]
                best = utility.max(axis=1)
                first = (utility >= best[:, None] - TOLERANCE).argmax(axis=1) + 1
                sizes[rows] = np.where(best >= ceiling * scores.total_mass[rows], first, 0)
            open_rows, depth = np.flatnonzero(sizes == 0), 4 * depth
        return Sets.from_sizes(scores, sizes)


@dataclass(frozen=True)
class MeanUtility:
    measured: float | None
    """The mean over labelled samples of g(size) if the label is in the set, and 0 if not."""
    interval: Interval | None
    expected: float


def mean_utility(sets: Sets, utility: Utility | None = None) -> MeanUtility:
    """What any rule's sets earn under a utility, which is F1 unless given.

    >>> scores = Scores([[0.75, 0.25]], labels=[1])
    >>> mean_utility(Sets.from_sizes(scores, [2]), Utility("precision")).measured
    0.5
    """
    rewards = (utility or Utility()).rewards(sets.scores.n_classes)[sets.sizes]
    earned = (rewards * ~sets.missed)[sets.scores.labelled]
    return MeanUtility(
        measured=float(earned.mean()) if len(earned) else None,
        interval=unit_mean_interval(earned),
        expected=float((rewards * sets.mass).mean()),
    )
