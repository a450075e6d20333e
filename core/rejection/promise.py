"""The loosest cut at which few enough answers are wrong, with some confidence.

It follows Learn then Test (Angelopoulos et al. 2021): cuts are tested from strict to loose.
"""

import math

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints


def answers_needed(error: float, confidence: float) -> int:
    """The fewest answers, all of them right, that can show the error to be so low.

    >>> answers_needed(0.02, 0.9)
    114
    """
    return math.ceil(math.log1p(-confidence) / math.log1p(-error) - 1e-9)


def tested_cut(doubt: Floats, wrong: Bools, error: float, confidence: float) -> float:
    """Minus infinity, which answers nothing, if no cut passes.

    From a single start, one wrong answer among the surest would end the search. So there are
    several, each with a share of the risk, and a cut that passes hands its share on to the next.
    """
    from scipy.special import bdtr  # Slow to import, and most runs never need it.

    levels, answered, mistakes = _cuts(doubt, wrong)
    starts = _starts(len(doubt), error, confidence)
    p_values, best, risk = bdtr(mistakes, answered, error), -math.inf, 0.0
    firsts = np.searchsorted(answered, starts).tolist()
    for first, end in zip(firsts, [*firsts[1:], len(levels)], strict=False):
        risk += (1 - confidence) / len(starts)
        failed = np.flatnonzero(p_values[first:end] > risk * (1 + 1e-9))
        if (stop := first + int(failed[0]) if len(failed) else end) > first:
            best = float(levels[stop - 1])
        risk *= not len(failed)
    return best


def _cuts(doubt: Floats, wrong: Bools) -> tuple[Floats, Ints, Ints]:
    """Each distinct doubt, with how many samples a cut there answers and how many wrongly."""
    levels, level, counts = np.unique(doubt, return_inverse=True, return_counts=True)
    return levels, counts.cumsum(), np.bincount(level[wrong], minlength=len(levels)).cumsum()


def _starts(n: int, error: float, confidence: float) -> list[int]:
    """Numbers of answers that double, from the first at which a pass is possible."""

    def spaced(count: int) -> list[int]:
        first = answers_needed(error, 1 - (1 - confidence) / count)
        return [first * 2**step for step in range(count)]

    count = 1
    while spaced(count + 1)[-1] <= 0.8 * n:
        count += 1
    return spaced(count)


def why_no_cut(doubt: Floats, wrong: Bools, error: float, confidence: float) -> str:
    """Why no cut keeps the promise, and how many labelled samples would do."""
    from scipy.special import bdtr

    n, least = len(doubt), answers_needed(error, confidence)
    promise = f"at most {error * 100:g}% wrong with {confidence * 100:g}% confidence"
    if n < least:
        return (
            f"Nothing is answered: to promise {promise} takes at least {least:,} labelled "
            f"samples, and there {'is' if n == 1 else 'are'} {n:,}. It takes more if any of them "
            "is named wrongly. Label more, or allow more wrong answers."
        )
    _, answered, mistakes = _cuts(doubt, wrong)
    opening = f"Nothing is answered: these {n:,} labelled samples cannot show {promise}."
    for times in (2, 3, 5, 10, 20, 50, 100):
        # A few lucky answers must not pass for a cut that more labels would confirm.
        if (bdtr((mistakes + 0.5) * times, answered * times, error) < (1 - confidence) / 4).any():
            return (
                f"{opening} About {n * times:,} would do, if the model is as often right on "
                "them. Label more, or allow more wrong answers."
            )
    return (
        f"{opening} Even the surest answers are wrong too often, so more labels are unlikely to "
        "help. Allow more wrong answers, or use a better model."
    )
