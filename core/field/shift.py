"""Whether a batch holds another mix of classes than the samples that a cut was set on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import row_blocks
from shortlist.core.results import Result, Results
from shortlist.core.scores.known_classes import columns_among
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores
from shortlist.core.steps.regrouping import input_classes

LEVEL = 0.01
_SHUFFLES = 999
_FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True, repr=False)
class Excess(Result):
    """A name that is the best one more often in a batch than in the calibration samples.

    Attributes:
        name: The class.
        share: How often it is the best name in the batch.
        calibration_share: How often it was the best name in the calibration samples.

    Examples:
        >>> usual, site = [[0.9, 0.1], [0.1, 0.9]] * 50, [[0.1, 0.9]] * 20
        >>> check_shift(usual, site).over_represented[0]
        Excess(name='1', share=1.0, calibration_share=0.5)
    """

    name: str
    share: float
    calibration_share: float

    _headline = ("name", "share", "calibration_share")


@dataclass(frozen=True, repr=False)
class Shift(Result):
    """Whether a batch's best names differ from the calibration's, as `check_shift` returns it.

    Attributes:
        n: The number of samples tested. A specimen counts once.
        n_calibration: The same for the calibration samples.
        p_value: How often chance alone gives so large a difference. It is never under 0.001.
        over_represented: If the batch is shifted, an `Excess` for each name that stands out, the
            largest first.

    Examples:
        >>> usual, site = [[0.9, 0.1], [0.1, 0.9]] * 50, [[0.1, 0.9]] * 20
        >>> check_shift(usual, site)
        Shift(n=20, p_value=0.001, shifted=True)
    """

    n: int
    n_calibration: int
    p_value: float
    over_represented: Results[Excess]

    _headline = ("n", "p_value", "shifted")
    _derived = ("shifted",)

    @property
    def shifted(self) -> bool:
        """Whether `p_value` is under 0.01. If so, a promise made on the calibration may fail."""
        return self.p_value < LEVEL


def check_shift(calibration: ScoresLike, batch: ScoresLike) -> Shift:
    """Test whether a batch holds another mix of classes than the calibration samples do.

    It compares how often each class is the best name, so the batch needs no labels. It cannot see
    photos that are harder in some other way.

    Args:
        calibration: The scores that a rule or a rejection is fitted on.
        batch: The scores that it is applied to.

    Returns:
        The test's result, with the names that are over-represented.

    Examples:
        >>> usual = [[0.9, 0.1], [0.1, 0.9]] * 50
        >>> check_shift(usual, usual[:20]).shifted, check_shift(usual, usual[::2]).shifted
        (False, True)
    """
    calibration = as_scores(calibration)
    batch = after_steps_of(calibration, batch)
    return shift_from(tally(calibration), columns_in(calibration, batch), batch)


def columns_in(calibration: Scores, batch: Scores) -> Ints:
    known, from_lists = calibration.classes, calibration.cut_short
    return columns_among(known, batch, need_names=False, from_lists=from_lists)


def after_steps_of(calibration: Scores, batch: ScoresLike) -> Scores:
    scores = as_scores(batch, classes=input_classes(calibration.steps, calibration.classes))
    return scores.through(calibration.steps) if calibration.steps else scores


def tally(scores: Scores, *, labelled_only: bool = False) -> tuple[int, ...]:
    """How often each class is the best name, with each specimen counted once."""
    scores = scores.labelled_part if labelled_only else scores
    best = scores.best[scores.independent]
    return tuple(np.bincount(best[best >= 0], minlength=scores.n_classes).tolist())


def saved_tally(learnt: dict[str, Any], classes: Sequence[str] | None) -> tuple[int, ...] | None:
    """A saved rule may lack it."""
    if learnt.get("best_names") is None:
        return None
    counts = tuple(map(int, learnt["best_names"]))
    if len(counts) != len(classes or ()) or min(counts) < 0 or sum(counts) >= 10**8:
        raise ValueError("its counts of best names do not match its classes")
    return counts


def shift_from(known: Sequence[int], order: Ints, batch: Scores) -> Shift:
    """`order` gives each of the batch's classes its place in `known`, or −1."""
    absent = np.delete(known, order[order >= 0])
    usual = np.concatenate([np.append(known, 0)[order], absent])
    found = np.pad(tally(batch), (0, len(absent)))
    p_value = _p_value(usual, found)
    columns = _standing_out(usual, found).tolist() if p_value < LEVEL else []
    n, n_usual = int(found.sum()), int(usual.sum())
    return Shift(
        n,
        n_usual,
        p_value,
        Results(
            Excess(batch.classes[at], float(found[at] / n), float(usual[at] / n_usual))
            for at in columns
        ),
    )


def _p_value(usual: Ints, found: Ints) -> float:
    """The G-test, by shuffling: its chi-square limit fails where most counts are 0 or 1."""
    smaller, totals = min(usual, found, key=np.sum), usual + found
    if (size := int(smaller.sum())) == 0:
        return 1.0
    # In order of size, so that the order of the classes plays no part.
    order = np.argsort(totals)[-np.count_nonzero(totals) :]
    smaller, totals = smaller[order], totals[order]
    whole = np.arange(totals.max() + 1)
    x_log_x = whole * np.log(np.maximum(whole, 1))

    def statistic(counts: Ints) -> Floats:
        sums: Floats = (x_log_x[counts] + x_log_x[totals - counts]).sum(axis=-1)
        return sums

    observed, rng, as_large = statistic(smaller) * (1 - 1e-12), np.random.default_rng(0), 0
    for block in row_blocks(_SHUFFLES, len(totals)):
        shuffled = rng.multivariate_hypergeometric(
            totals,
            size,
            block.stop - block.start,
            method="count" if size < 5 * len(totals) else "marginals",
        )
        as_large += int((statistic(shuffled) >= observed).sum())
    return (1 + as_large) / (1 + _SHUFFLES)


def _standing_out(usual: Ints, found: Ints) -> Ints:
    """The classes whose own excess is beyond chance or, if none is, the three with the most."""
    from scipy.special import bdtrc  # Slow to import, and most runs find no shift.

    excess = found / found.sum() - usual / usual.sum()
    totals = usual + found
    tails = bdtrc(found - 1, totals, found.sum() / totals.sum())
    rising = np.sort(tails)
    passing = rising[rising <= _FALSE_DISCOVERIES * np.arange(1, len(rising) + 1) / len(rising)]
    columns = np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > 0)]
    clear: Ints = columns[tails[columns] <= passing.max(initial=0)]
    return clear if len(clear) else columns[:3]
