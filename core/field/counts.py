"""How many samples of each class a batch holds, allowing for the model's confusions."""

from dataclasses import dataclass, replace

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.field.mix import Mix, class_sums, reweighted
from shortlist.core.field.shift import after_steps_of
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.rejection.verdicts import LIKELY_SOMETHING_ELSE
from shortlist.core.results import Result, Results
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores

_DOUBTFUL = 0.05
_RESAMPLES = 60
_ROUNDS = 30
"""For each resample, which starts from the estimate itself."""
_T = 2.0
"""Student's 97.5% point for that many resamples."""
_UNSEEN_ERRORS = 0.5
"""A class's calibration samples may all be right by luck. So many errors are allowed for."""


@dataclass(frozen=True, repr=False)
class Count(Result):
    """How many samples of one class a batch holds, as `count_classes` returns it.

    Attributes:
        name: The class.
        named: How often it is the best name.
        count: The estimate, after correcting for confusions.
        count_interval: Its 95% interval.
        n_calibration: How many calibration samples have this label. With none, the estimate rests
            on the model's word alone, and the interval is wide.

    Examples:
        >>> usual = Scores([[0.9, 0.1], [0.1, 0.9]] * 5, labels=[0, 1] * 5)
        >>> count_classes(usual, [[0.9, 0.1]] * 8)[0].named
        8
    """

    name: str
    named: int
    count: float
    count_interval: tuple[int, int]
    n_calibration: int

    _headline = ("name", "named", "count", "count_interval")


def count_classes(calibration: ScoresLike, batch: ScoresLike) -> Results[Count]:
    """Estimate how many samples of each class a batch holds.

    Counting best names favours the classes that others are mistaken for. This corrects that. It
    takes every sample to be of a class that the model knows.

    Args:
        calibration: Scores with labels.
        batch: The scores to count. They need no labels.

    Returns:
        A list with a `Count` for each class, in column order. It also has `to_frame()`.

    Examples:
        >>> probs, labels = [[0.8, 0.2]] * 50 + [[0.2, 0.8]] * 50, [0, 0, 0, 0, 1] * 10
        >>> usual = Scores(probs, labels=labels + [1 - label for label in labels])
        >>> counts = count_classes(usual, [[0.8, 0.2]] * 35 + [[0.2, 0.8]] * 65)
        >>> [(each.named, round(each.count)) for each in counts]
        [(35, 26), (65, 74)]
    """
    calibration = as_scores(calibration)
    return counts_from(calibration, after_steps_of(calibration, batch))


def counts_from(calibration: Scores, batch: Scores) -> Results[Count]:
    """For a batch that has had its steps, which may end in a pooling that the calibration lacks."""
    mix = Mix(calibration, batch, "Correcting counts")
    counts = class_sums(mix.batch, mix.weights)
    labelled = np.bincount(mix.labels, minlength=batch.n_classes)
    low, high = _interval(mix, counts, labelled)
    # Counts are whole, and rounding outwards at a quarter keeps the level for very small ones.
    low = np.clip(np.floor(np.minimum(low + 0.25, counts)), 0, len(batch)).astype(int)
    high = np.clip(np.ceil(np.maximum(high - 0.25, counts.round(1))), 0, len(batch)).astype(int)
    named = np.bincount(batch.best, minlength=batch.n_classes)
    columns = (named, counts.round(1), low, high, labelled)
    return Results(
        Count(name, n, count, (least, most), known)
        for name, n, count, least, most, known in zip(
            batch.classes, *(column.tolist() for column in columns), strict=True
        )
    )


def _interval(mix: Mix, counts: Floats, class_sizes: Ints) -> tuple[Floats, Floats]:
    """For the batch's own counts, and not for the shares of the place that it came from.

    So the resampled batch moves only the estimated mix, and the batch itself is then counted.
    """
    rng = np.random.default_rng(0)
    of_known = rng.exponential(size=(len(mix.labels), _RESAMPLES))
    of_batch = rng.exponential(size=(mix.batch.shape[0], _RESAMPLES))
    usual = mix.usual_shares(of_known)
    resampled = class_sums(mix.batch, mix.settled(mix.shares, usual, of_batch, _ROUNDS) / usual)
    by_confusions = _by_confusions(mix, counts, of_known)
    unknown_labels = counts - reweighted(mix.batch, mix.weights).power(2).sum(axis=0)
    variance = (
        resampled.var(axis=1, ddof=1)
        + by_confusions.var(axis=1, ddof=1)
        + np.maximum(unknown_labels, 0)
        + _UNSEEN_ERRORS * (counts / (class_sizes + 1)) ** 2
    )
    other, reach = by_confusions.mean(axis=1), _T * np.sqrt(variance)
    return np.minimum(counts, other) - reach, np.maximum(counts, other) + reach


def _by_confusions(mix: Mix, counts: Floats, row_weights: Floats) -> Floats:
    """The counts at which the calibration samples would add up as the batch does.

    This is noisier than EM, but it does not take the model's probabilities for true. Each
    class gets one more sample that is named rightly, since some have none.
    """
    probs, sizes = reweighted(mix.known, mix.weights), np.ones((len(counts), _RESAMPLES))
    np.add.at(sizes, mix.labels, row_weights)
    found = np.tile(counts[:, None], _RESAMPLES)
    for _ in range(_ROUNDS):
        each = found / sizes
        found *= counts[:, None] / (probs.T @ (row_weights * each[mix.labels]) + each + 1e-12)
    return found


def counts_without_strangers(calibration: Scores, batch: Scores, lacking: Floats) -> Results[Count]:
    """`lacking` is each sample's chance of being of none of the classes.

    The likely ones are left out. The photos of one such class tend to pass or fail together, so an
    interval reaches down as if all the doubtful ones were strangers too.
    """
    kept = lacking < LIKELY_SOMETHING_ELSE
    if not kept.any():
        raise InputError("Every specimen is unfamiliar, so there is nothing to count.")
    probs, counts = batch.to_dense(), counts_from(calibration, batch.take(kept))
    too_many, doubtful, left_out = (
        (weights @ probs).tolist()
        for weights in (lacking * kept, kept & (lacking > _DOUBTFUL), (1 - lacking) * ~kept)
    )

    def corrected(at: int, found: Count) -> Count:
        low, high = found.count_interval
        count = round(max(found.count - too_many[at], 0), 1)
        low = min(max(low - round(doubtful[at]), 0), int(count))
        return replace(found, count=count, count_interval=(low, high + round(left_out[at])))

    return Results(corrected(at, found) for at, found in enumerate(counts))
