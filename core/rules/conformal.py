"""Split conformal rules: a new sample like the calibration ones is missed with chance ≤ ε."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.memo import remembered
from shortlist.core.numerics.arrays import Floats, Ints, frozen
from shortlist.core.numerics.blocks import map_blocks
from shortlist.core.numerics.exact import count_to_cover
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.base import Rule
from shortlist.core.rules.cut import Cut, samples_needed
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores
from shortlist.core.sets import Sets

_ROUNDING = 1e-9


def conformal_quantile(label_scores: Floats, mean_error: float) -> float:
    """The ⌈(n+1)(1−ε)⌉-th smallest score; infinite, which keeps every class, if n is less."""
    rank = count_to_cover(len(label_scores) + 1, mean_error)
    if rank > len(label_scores):
        return math.inf
    return float(np.partition(label_scores, rank - 1)[rank - 1])


def least_kept(label_probs: Floats, mean_error: float) -> float:
    """The conformal threshold on values of which more is better. Zero keeps every class."""
    return max(0.0, -conformal_quantile(-label_probs, mean_error))


def shortfall(n: int, mean_error: float, kept: str = "Every class is kept") -> tuple[str, ...]:
    needed = samples_needed(mean_error)
    if n >= needed:
        return ()
    if mean_error == 0:
        return (f"{kept}: no number of samples can guarantee no misses at all. Allow some.",)
    return (
        f"{kept}: {needed:,} labelled samples are needed to guarantee {mean_error * 100:g}% "
        f"error, and there {'is' if n == 1 else 'are'} {n:,}. Label more, or allow more misses.",
    )


@dataclass(frozen=True)
class Conformal(Rule):
    mean_error: float

    needs = "labels"
    family = "guarantee"

    def _why_long(self, scores: Scores) -> tuple[str, ...]:
        """The reason, if the guarantee can be kept only by lists that say nothing."""
        label_probs = scores.label_prob[scores.labelled]
        n, zeros = len(label_probs), int((label_probs == 0).sum())
        too_few = shortfall(n, self.mean_error)
        if too_few or scores.cut_short or zeros <= n - count_to_cover(n + 1, self.mean_error):
            return too_few
        return (
            f"The lists may hold every class: the right name has a score of exactly 0 for "
            f"{zeros:,} of {n:,} samples, which is too many to miss. Use unrounded "
            "probabilities, or allow more misses.",
        )


@dataclass(frozen=True)
class LAC(Conformal):
    """Guarantee the share of misses, with the shortest lists on average.

    This is split conformal prediction with the score −p. The guarantee holds on average, for
    samples like the labelled ones that the rule was fitted on.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> LAC(mean_error=0.5).fit(scores).threshold
        0.4
    """

    name = "lac"
    title = "Guarantee (LAC)"
    goal = "The shortest lists that are guaranteed to miss at most ε on average."

    def _learn(self, scores: Scores, seed: int) -> Cut:
        label_probs = scores.label_prob[scores.labelled]
        threshold = least_kept(label_probs, self.mean_error)
        return Cut(threshold, notes=self._why_long(scores))

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        return Sets.from_sizes(scores, cut.sizes(scores))

    def _score(self, scores: Scores, ranks: Ints, draws: Floats) -> Floats:
        return -scores.at_rank(ranks)


@dataclass(frozen=True)
class _ByRank(Conformal):
    """A score that never falls with rank, so that sets are prefixes."""

    @abstractmethod
    def _score(self, scores: Scores, ranks: Ints, draws: Floats) -> Floats: ...

    @abstractmethod
    def _bounds(self, scores: Scores, level: float, draws: Floats) -> tuple[Ints, Ints]:
        """The least and the most names that each row can have with a score of at most `level`."""

    def _learn(self, scores: Scores, seed: int) -> Cut:
        label_scores = _label_scores(self, scores, seed)
        return Cut(
            conformal_quantile(label_scores, self.mean_error),
            seed=seed,
            notes=self._why_long(scores),
        )

    def _sets(self, scores: Scores, cut: Cut) -> Sets:
        # A bisection on the very score that was calibrated, so that rounding cannot lose a label.
        draws = scores.draws(cut.seed)
        low, high = self._bounds(scores, cut.threshold, draws)
        rows = np.flatnonzero(low < high)
        while len(rows):
            least, most = low[rows], high[rows]
            middle = (least + most + 1) >> 1
            kept = self._score(scores.take(rows), middle, draws[rows]) <= cut.threshold
            low[rows] = least = np.where(kept, middle, least)
            high[rows] = most = np.where(kept, most, middle - 1)
            rows = rows[least < most]
        return Sets.from_sizes(scores, low)


@dataclass(frozen=True)
class APS(_ByRank):
    """Guarantee the share of misses, and spread them more evenly over easy and hard samples.

    The conformal score is the mass down to a class, less a random share of that class. The lists
    are longer than those of `LAC`.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.

    Examples:
        >>> probs, labels = [[0.7, 0.2, 0.1]] * 100, [0] * 70 + [1] * 20 + [2] * 10
        >>> APS(0.15).fit(probs, labels).predict(probs).names(0)
        ['0', '1']
    """

    name = "aps"
    title = "APS"
    goal = "The guarantee, with misses spread more evenly over easy and hard samples."

    def _score(self, scores: Scores, ranks: Ints, draws: Floats) -> Floats:
        return scores.mass(ranks) - draws * scores.at_rank(ranks)

    def _bounds(self, scores: Scores, level: float, draws: Floats) -> tuple[Ints, Ints]:
        # The score lies between M(rank − 1) and M(rank).
        beyond = scores.size_beyond_mass(level)
        return beyond - 1, beyond


@dataclass(frozen=True)
class RAPS(APS):
    """`APS`, with a penalty that keeps very long lists rare.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.
        penalty: What each name after the first `k` adds to the conformal score.
        k: How many names are free of the penalty.

    Examples:
        >>> probs, labels = [[0.7, 0.2, 0.1]] * 100, [0] * 70 + [1] * 20 + [2] * 10
        >>> RAPS(0.15, penalty=0.1, k=1).fit(probs, labels).predict(probs)[0]
        array([0, 1])
    """

    penalty: float = 0.01
    k: int = 5

    name = "raps"
    title = "RAPS"
    goal = "APS, with a penalty that keeps very long lists rare."
    own_parameters = (
        replace(PARAMETERS["k"], label="Names free of the penalty", help="It starts after these."),
    )

    def _score(self, scores: Scores, ranks: Ints, draws: Floats) -> Floats:
        excess = np.maximum(0, ranks - min(self.k, scores.n_classes))
        return super()._score(scores, ranks, draws) + self.penalty * excess

    def _bounds(self, scores: Scores, level: float, draws: Floats) -> tuple[Ints, Ints]:
        k = min(self.k, scores.n_classes)
        low, high = np.empty((2, len(scores)), np.intp)
        penalised = scores.mass(k) <= level
        if len(short := np.flatnonzero(~penalised)):
            low[short], high[short] = super()._bounds(scores.take(short), level, draws[short])
        if len(long := np.flatnonzero(penalised)):
            rows = scores.take(long)

            def affordable(after: Ints | int, slack: float) -> Ints:
                extra = _penalties_in(level - rows.mass(after), self.penalty, slack, scores)
                return np.clip(k + extra, k, scores.n_classes)

            # What the mass of a shorter list leaves for penalties is too much, and the reverse.
            low[long] = least = affordable(affordable(k, _ROUNDING), -_ROUNDING)
            high[long] = np.maximum(least, affordable(least, _ROUNDING))
        return low, high


@dataclass(frozen=True)
class SAPS(_ByRank):
    """Guarantee the share of misses, trusting only the best class's probability and the order.

    With u a random draw, the conformal score is u·p(1) at rank 1, and p(1) + penalty·(rank − 2 + u)
    after it.

    Args:
        mean_error: The share of samples that may be missed, such as 0.05.
        penalty: What each further rank adds to the conformal score.

    Examples:
        >>> probs, labels = [[0.7, 0.2, 0.1]] * 100, [0] * 70 + [1] * 20 + [2] * 10
        >>> SAPS(0.15).fit(probs, labels).predict(probs)[0]
        array([0, 1])
    """

    penalty: float = 0.2

    name = "saps"
    title = "SAPS"
    goal = "The guarantee, trusting only the best name’s probability and the order of the rest."

    def _score(self, scores: Scores, ranks: Ints, draws: Floats) -> Floats:
        best = scores.ordered(1)
        return np.where(ranks == 1, draws * best, best + self.penalty * (ranks - 2 + draws))

    def _bounds(self, scores: Scores, level: float, draws: Floats) -> tuple[Ints, Ints]:
        best = scores.ordered(1)
        first, room = draws * best <= level, level - best - self.penalty * draws
        low, high = (
            np.clip(2 + _penalties_in(room, self.penalty, slack, scores), first, scores.n_classes)
            for slack in (-_ROUNDING, _ROUNDING)
        )
        return low * first, high * first


def _penalties_in(room: Floats, penalty: float, slack: float, scores: Scores) -> Ints:
    """⌊room / penalty⌋, erring to the side of `slack`, and within ± the number of classes."""
    with np.errstate(over="ignore"):
        times = (room + slack) / max(penalty, 1e-300) + slack
    most = scores.n_classes + 1
    whole: Ints = np.floor(np.clip(times, -most, most)).astype(np.intp)
    return whole


def conformal_curve(
    rule: Rule,
    mean_errors: Sequence[float],
    calibration: ScoresLike,
    test: ScoresLike,
    *,
    seed: int = 0,
) -> tuple[Floats, Floats]:
    """Measure a conformal rule at many error levels at once, far faster than one by one.

    Args:
        rule: `LAC`, `APS`, `RAPS` or `SAPS`. Its own `mean_error` is not used.
        mean_errors: The error levels to try.
        calibration: Labelled scores to fit on.
        test: Labelled scores to measure on.
        seed: Fixes the random draws.

    Returns:
        Two arrays with an entry for each level: the mean list length, and the share of misses.

    Examples:
        >>> scores = Scores([[0.9, 0.1], [0.6, 0.4], [0.8, 0.2]], labels=[0, 1, 1])
        >>> conformal_curve(LAC(0.1), [0.25, 0.75], scores, scores)[0].round(2)
        array([1.67, 0.33])
    """
    calibration, test = as_scores(calibration), as_scores(test)
    if not isinstance(rule, LAC | _ByRank) or calibration.labels is None or test.labels is None:
        raise InputError("A curve takes lac, aps, raps or saps, and labels in both sets of scores.")
    if rule.cut_by:
        raise InputError("A curve has one cut for all samples. Leave out cut_by.")
    errors = [replace(rule, mean_error=error).mean_error for error in mean_errors]
    longest = replace(rule, mean_error=min(errors)).fit(calibration, seed=seed).predict(test)
    known = np.append(np.sort(_label_scores(rule, calibration, seed)), np.inf)
    levels = known[[count_to_cover(len(known), error) - 1 for error in errors]]
    found = np.sort(_label_scores(rule, longest.scores, seed))
    covered = np.searchsorted(found[np.isfinite(found)], levels, side="right")
    return _kept_at(levels, rule, longest, seed) / len(longest), 1 - covered / len(found)


def _label_scores(rule: LAC | _ByRank, scores: Scores, seed: int) -> Floats:
    return _scored_labels(
        scores, replace(rule, mean_error=0.5, cut_by=""), seed
    )  # The same at any level.


@remembered(4)
def _scored_labels(scores: Scores, rule: LAC | _ByRank, seed: int) -> Floats:
    ranks = np.minimum(scores.label_rank, scores.n_classes)
    row_scores = rule._score(scores, ranks, _draws_for(rule, scores, seed))
    # No threshold brings in a label that its candidate list leaves out.
    return frozen(np.where(ranks < scores.label_rank, np.inf, row_scores)[scores.labelled])


def _draws_for(rule: LAC | _ByRank, scores: Scores, seed: int) -> Floats:
    """LAC uses none, and keying them can take a pass over the whole matrix."""
    return np.zeros(len(scores)) if isinstance(rule, LAC) else scores.draws(seed)


def _kept_at(levels: Floats, rule: LAC | _ByRank, sets: Sets, seed: int) -> Ints:
    """How many of the classes in these sets have a score of at most each level."""
    scores, draws = sets.scores, _draws_for(rule, sets.scores, seed)

    def count(block: slice) -> Ints:
        sizes = sets.sizes[block]
        rows = np.repeat(np.arange(block.start, block.stop), sizes)
        if not len(rows):
            return np.zeros(len(levels), np.intp)
        ranks = np.arange(1, len(rows) + 1) - np.repeat(sizes.cumsum() - sizes, sizes)
        rising = np.sort(rule._score(scores.take(rows), ranks, draws[rows]))
        return np.searchsorted(rising, levels, side="right")

    # Blocks so small stay in the processor's cache.
    counts: Ints = np.sum(map_blocks(count, len(sets), 64 * (int(sets.sizes.mean()) + 1)), axis=0)
    return counts
