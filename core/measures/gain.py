"""Adaptive gain: how much less average-K misses than top-K (Lorieul 2020, chapter 4)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.measures.evaluation import Basis, evaluate
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import map_blocks
from shortlist.core.numerics.intervals import Interval, paired_interval
from shortlist.core.parameters import PARAMETERS
from shortlist.core.results import Result
from shortlist.core.rules.size import AverageK, TopK
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores

_SORTED_AT_ONCE, _BANDS = 4_000_000, 8


@dataclass(frozen=True, repr=False)
class Gain(Result):
    """Top-K against average-K at one K, as `adaptive_gain` returns it.

    Measured figures are None without labels. Each measured rate has a 95% interval beside it, under
    its own name with `_interval` added. The interval of the gain is paired, since both rules are
    measured on the same samples.

    Attributes:
        k: The list length.
        n: The number of samples.
        top_k_error: How often lists of exactly K names miss.
        average_k_error: How often lists of K names on average miss.
        expected_top_k_error: Top-K's error if the probabilities were true.
        expected_average_k_error: Average-K's error if they were true.
        mean_size: What average-K spent. It is under K where all other probabilities are zero.
        basis: "held_out" if measured on samples that set no cut, "in_sample" if some did, and
            "expected" if there are no labels.

    Examples:
        >>> scores = Scores([[1, 0, 0], [0.4, 0.3, 0.3]], labels=[0, 2])
        >>> gain = adaptive_gain(scores, k=2)
        >>> gain.top_k_error, gain.average_k_error, gain.gain
        (0.5, 0.0, 0.5)
    """

    k: int
    n: int
    top_k_error: float | None
    average_k_error: float | None
    top_k_error_interval: Interval | None
    average_k_error_interval: Interval | None
    gain_interval: Interval | None
    """Paired: both rules are measured on the same samples."""
    expected_top_k_error: float
    expected_average_k_error: float
    mean_size: float
    basis: Basis

    _headline = ("k", "top_k_error", "average_k_error", "expected_gain", "basis")
    _derived = ("gain", "relative_gain", "expected_gain", "expected_relative_gain")

    @property
    def gain(self) -> float | None:
        """Measured, so it can be negative."""
        if self.top_k_error is None or self.average_k_error is None:
            return None
        return self.top_k_error - self.average_k_error

    @property
    def expected_gain(self) -> float:
        return max(0.0, self.expected_top_k_error - self.expected_average_k_error)

    @property
    def relative_gain(self) -> float | None:
        """The share of top-K's misses that average-K avoids; None if there are none."""
        return self.gain / self.top_k_error if self.gain is not None and self.top_k_error else None

    @property
    def expected_relative_gain(self) -> float | None:
        return self.expected_gain / self.expected_top_k_error if self.expected_top_k_error else None


@dataclass(frozen=True, eq=False, repr=False)
class GainCurve(Result):
    """Both rules' errors for every K, as `gain_curve` returns them. Entry 0 is for K = 1.

    Attributes:
        top_k_error: How often top-K misses, or None without labels.
        average_k_error: How often average-K misses, or None without labels.
        expected_top_k_error: Top-K's error if the probabilities were true.
        expected_average_k_error: Average-K's error if they were true.

    Examples:
        >>> scores = Scores([[1, 0, 0], [0.4, 0.3, 0.3]], labels=[0, 2])
        >>> gain_curve(scores).to_frame()[["k", "top_k_error"]].head(2)
           k  top_k_error
        0  1          0.5
        1  2          0.5
    """

    top_k_error: Floats | None
    average_k_error: Floats | None
    expected_top_k_error: Floats
    expected_average_k_error: Floats

    _headline = ("top_k_error", "expected_top_k_error")
    _derived = ("k",)

    @property
    def k(self) -> Ints:
        """The K that each entry is for: 1, 2 and so on."""
        return np.arange(1, len(self.expected_top_k_error) + 1)


def checked_k(scores: Scores, k: int) -> int:
    k = int(PARAMETERS["k"].checked(k))
    if k > scores.n_classes:
        raise InputError(f"K is {k}, but there are only {scores.n_classes} classes. Lower it.")
    return k


def adaptive_gain(scores: ScoresLike, k: int) -> Gain:
    """Measure how much less lists miss when they may vary in length.

    The gain is the error of top-K less that of average-K. The cut is set without labels, so all the
    samples are used for both fitting and measuring.

    Args:
        scores: The scores, or an array or table of probabilities.
        k: The list length.

    Returns:
        Both errors and their difference, measured and expected.

    Examples:
        >>> round(adaptive_gain(Scores([[1, 0, 0], [0.4, 0.3, 0.3]]), k=2).expected_gain, 6)
        0.15
    """
    scores = as_scores(scores)
    k = checked_k(scores, k)
    fixed, adaptive = TopK(k).fit().predict(scores), AverageK(k).fit(scores).predict(scores)
    top, average = evaluate(fixed, scores), evaluate(adaptive, scores)
    return Gain(
        k=k,
        n=len(scores),
        top_k_error=top.error,
        average_k_error=average.error,
        top_k_error_interval=top.error_interval,
        average_k_error_interval=average.error_interval,
        gain_interval=paired_interval(
            fixed.missed[scores.labelled], adaptive.missed[scores.labelled]
        ),
        expected_top_k_error=top.expected_error,
        expected_average_k_error=average.expected_error,
        mean_size=average.mean_size,
        basis=average.basis,
    )


def gain_curve(scores: ScoresLike) -> GainCurve:
    """Work out the errors of `adaptive_gain` for every K at once.

    Args:
        scores: The scores, or an array or table of probabilities.

    Returns:
        An array for each of the four errors.

    Examples:
        >>> scores = Scores([[1, 0, 0], [0.4, 0.3, 0.3]], labels=[0, 2])
        >>> gain_curve(scores).average_k_error
        array([0.5, 0. , 0. ])
    """
    scores = as_scores(scores)
    n, width = len(scores), scores.n_classes
    added, thresholds = _added_at_each_k(scores)
    expected_average = np.maximum(0, 1 - added.cumsum() / n)
    expected_top = np.maximum(0, 1 - scores.mean_ordered.cumsum())
    if scores.labels is None:
        return GainCurve(None, None, expected_top, expected_average)

    ranks = scores.label_rank[scores.labelled]
    found = np.bincount(ranks, minlength=width + 1)[1 : width + 1].cumsum()
    label_probs = np.sort(scores.label_prob[scores.labelled])
    not_above = np.searchsorted(label_probs, thresholds, side="right")
    average = not_above / len(ranks)
    # A label that sits exactly on a threshold is in or out by the tie-break.
    on_threshold = (np.searchsorted(label_probs, thresholds) < not_above) & (thresholds > 0)
    for index in np.flatnonzero(on_threshold):
        sets = AverageK(int(index) + 1).fit(scores).predict(scores)
        average[index] = evaluate(sets, scores).error
    return GainCurve((len(ranks) - found) / len(ranks), average, expected_top, expected_average)


def _added_at_each_k(scores: Scores) -> tuple[Floats, Floats]:
    """The sum and the least of the n entries that average-K adds to average-(K − 1)."""
    n, done, (sums, least) = len(scores), 0, np.zeros((2, scores.n_classes))
    for falling in _falling_in_bands(scores):
        for at in range(done // n, -(-(done + len(falling)) // n)):
            part = falling[max(at * n - done, 0) : (at + 1) * n - done]
            sums[at] += part.sum(dtype=np.float64)
            if (at + 1) * n <= done + len(falling):
                least[at] = part[-1]
        done += len(falling)
    return sums, least


def _falling_in_bands(scores: Scores) -> Iterator[Floats]:
    """Every entry, from the greatest. All at once, they would take as much memory as the matrix."""
    n, width = len(scores), scores.n_classes
    if scores.cut_short or n * width <= _SORTED_AT_ONCE:
        yield scores.largest(n * width)
        return
    sample = scores.take(np.arange(0, n, -(-n // 500))).to_dense()
    edges = np.unique(np.quantile(sample, np.arange(1, _BANDS) / _BANDS, method="lower"))
    for high, low in pairwise([np.inf, *edges[edges > 0][::-1], 0]):
        band = np.concatenate(map_blocks(partial(_between, scores, low, high), n, 2 * width))
        band.sort()
        yield band[::-1]


def _between(scores: Scores, low: float, high: float, rows: slice) -> Floats:
    block = scores.take(rows).to_dense().ravel()
    return block.compress((block > low) & (block <= high))
