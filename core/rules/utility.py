"""Sets of greatest expected utility (Mortier 2023), and the utility of any sets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.core.numerics.blocks import row_blocks
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.numerics.intervals import Interval, unit_mean_interval
from shortlist.core.results import Result
from shortlist.core.rules.base import Rule
from shortlist.core.rules.cut import Cut
from shortlist.core.scores.scores import Scores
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
    """Choose the list with the highest expected reward, when long lists earn less.

    A list that holds the right class earns g(size), and any other earns nothing. Of two equally
    good lists, the shorter is taken.

    Args:
        utility: How the reward falls with the length: "f-beta", "precision", "u65" or "u80". Or
            give any function of the size that starts at 1 and never rises. Such a rule cannot be
            saved.
        beta: For "f-beta". The higher it is, the less a long list is penalised.

    Examples:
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


@dataclass(frozen=True, repr=False)
class MeanUtility(Result):
    """What some sets earn on average, as `mean_utility` returns it.

    Attributes:
        measured: The mean reward on the labelled samples, or None without labels.
        interval: Its 95% interval.
        expected: The mean reward there would be if the model's probabilities were true.

    Examples:
        >>> mean_utility(TopK(1).fit().predict([[0.75, 0.25]]), labels=[0])
        MeanUtility(measured=1.0, expected=0.75)
    """

    measured: float | None
    interval: Interval | None
    expected: float

    _headline = ("measured", "expected")


def mean_utility(
    sets: Sets, utility: Utility | None = None, *, labels: Iterable[Any] | None = None
) -> MeanUtility:
    """Measure any rule's sets by one number, which rewards being right and being short.

    Args:
        sets: The sets.
        utility: The reward. By default, F1.
        labels: A class name or column number for each sample, if the scores have no labels of their
            own.

    Returns:
        The measured and the expected mean reward.

    Examples:
        >>> scores = Scores([[0.75, 0.25]], labels=[1])
        >>> mean_utility(Sets.from_sizes(scores, [2]), Utility("precision")).measured
        0.5
    """
    sets = sets.with_labels(labels)
    rewards = (utility or Utility()).rewards(sets.scores.n_classes)[sets.sizes]
    earned = (rewards * ~sets.missed)[sets.scores.labelled]
    return MeanUtility(
        measured=float(earned.mean()) if len(earned) else None,
        interval=unit_mean_interval(earned),
        expected=float((rewards * sets.mass).mean()),
    )
