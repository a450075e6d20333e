"""Which labels are too improbable to put down to ambiguity."""

from dataclasses import dataclass

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import how_many, map_blocks, map_rows
from shortlist.core.numerics.exact import TOLERANCE
from shortlist.core.parameters import PARAMETERS
from shortlist.core.results import Result
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores

_TEMPERATURES = (0.05, 20.0)
# Two numbers need no more rows than these. Every row is then scaled and ranked.
_LEAST_ROWS_FITTED, _ENTRIES_FITTED = 5000, 5_000_000
_NOISE_RATES = (1e-9, 0.99)
# A label's own entry must count as at most its probability, whatever float32 makes of the two.
_SLACK = 1 + 1e-4


@dataclass(frozen=True, eq=False, repr=False)
class LabelCheck(Result):
    """Every labelled sample, least probable label first, as `check_labels` returns them.

    Attributes:
        rows: The row numbers.
        label_probs: Each label's probability, after the temperature.
        false_alarms: The expected share of right labels among those flagged, were the line drawn
            after each.
        temperature: The correction that was fitted to the model's confidence.
        noise_rate: The share of labels that the fit takes to be drawn at random. People's mistakes
            are seldom random, so far more may be wrong. `SpotCheck` estimates how many.

    Examples:
        >>> scores = Scores([[1, 0]] * 50 + [[0, 1]] * 50, labels=[0] * 50 + [1] * 49 + [0])
        >>> check = check_labels(scores)
        >>> check.rows[:1], check.n_impossible
        (array([99]), 1)
    """

    rows: Ints
    label_probs: Floats
    false_alarms: Floats
    temperature: float
    noise_rate: float

    _headline = ("rows", "temperature", "noise_rate")

    @property
    def n_impossible(self) -> int:
        """Labels of probability zero. They are always flagged, and no rate holds for them."""
        return int((self.label_probs == 0).sum())

    def flagged(self, false_alarms: float = 0.2) -> Ints:
        """The rows over the line, worst first."""
        within = np.flatnonzero(
            self.false_alarms <= PARAMETERS["false_alarms"].checked(false_alarms)
        )
        return self.rows[: within.max(initial=-1) + 1]


def check_labels(scores: ScoresLike) -> LabelCheck:
    """Rank the labels by how improbable they are, and tell mistakes from mere ambiguity.

    If all labels were right, the expected number with a probability of at most t would be the sum
    of all probabilities of at most t. Labels beyond that are suspect.

    Args:
        scores: Scores with labels, or a table with a `label` column. The model must not have been
            trained on these samples.

    Returns:
        The ranking. Its `flagged` draws the line.

    Examples:
        >>> labels = [0] * 50 + [1] * 49 + [0]
        >>> check_labels(Scores([[1, 0]] * 50 + [[0, 1]] * 50, labels=labels)).flagged()
        array([99])
    """
    scores = as_scores(scores)
    if scores.labels is None:
        raise InputError("There are no labels to check. Add labels.")
    rows = np.flatnonzero(scores.labelled)
    labelled = scores.labelled_part
    count = max(_LEAST_ROWS_FITTED, _ENTRIES_FITTED // scores.n_classes)
    sample = np.sort(np.random.default_rng(0).permutation(len(rows))[:count])
    temperature = _best_temperature(_Logs(labelled.take(sample), kept=True), scores.n_classes)
    scaled = _Scaled(_Logs(labelled, kept=False), temperature)
    label_probs = scaled.label_probs
    order = np.argsort(label_probs, kind="stable")
    rising = label_probs[order]
    expected = scaled.mass_up_to(rising * _SLACK)
    flagged = np.searchsorted(rising, rising, side="right")
    noise_rate = _best_noise_rate(label_probs, scores.n_classes)[0]
    return LabelCheck(rows[order], rising, expected / flagged, temperature, noise_rate)


class _Logs:
    """Log probabilities less each row's greatest, with a row's missing mass on its zero entries.

    The zero entries of a row are all alike, so they are kept as one value and a count.
    """

    def __init__(self, scores: Scores, *, kept: bool) -> None:
        """Unless they are `kept`, they are worked out a block at a time whenever they are used."""
        self._scores, self.zeros = scores, scores.n_classes - scores.support
        filler = np.zeros(len(scores))
        if self.zeros.any():
            total = scores.total_mass
            missing = np.where(total < 1 - TOLERANCE, 1 - total, 0)
            np.divide(missing, self.zeros, out=filler, where=self.zeros > 0)
        label_probs = np.where(scores.label_prob > 0, scores.label_prob, filler)
        depth = max(int(scores.support.max()), 1) if scores.cut_short else scores.n_classes
        self.shape = len(scores), depth
        with np.errstate(divide="ignore"):
            self.top = np.log(np.maximum(scores.ordered(1), filler))
            self.filler, self.label = np.log(filler) - self.top, np.log(label_probs) - self.top
        self._kept = map_rows(self._worked_out, *self.shape) if kept else None

    def probs(self, rows: slice) -> Floats:
        part = self._scores.take(rows)
        return part.top_probs(self.shape[1]) if part.cut_short else part.to_dense()

    def _worked_out(self, rows: slice) -> Floats:
        return _logs_less(self.probs(rows), self.top[rows, None].astype(np.float32))

    def block(self, rows: slice) -> Floats:
        return self._worked_out(rows) if self._kept is None else self._kept[rows].copy()


def _logs_less(probs: Floats, tops: Floats) -> Floats:
    """Overwrites the probabilities."""
    with np.errstate(divide="ignore"):
        logs: Floats = np.log(probs, out=probs).astype(np.float32, copy=False)
    logs -= tops
    return logs


class _Scaled:
    """The probabilities at a temperature, which are never all held at once."""

    def __init__(self, logs: _Logs, temperature: float) -> None:
        self._logs, self._temperature = logs, temperature
        listed = map_rows(
            lambda rows: self._weights(logs.block(rows)).sum(axis=1, dtype=np.float64), *logs.shape
        )
        filler = np.exp(logs.filler / temperature)
        self._totals = listed + filler * logs.zeros
        self._listed, self._filler = listed / self._totals, filler / self._totals
        self.label_probs: Floats = np.exp(logs.label / temperature) / self._totals

    def _weights(self, logs: Floats) -> Floats:
        logs *= np.float32(1 / self._temperature)
        weights: Floats = np.exp(logs, out=logs)
        return weights

    def mass_up_to(self, levels: Floats) -> Floats:
        """For each of these rising levels, the sum of all entries that are at most it."""
        logs, single = self._logs, levels.astype(np.float32)
        # Most entries are under every level that is not zero, so only their sum matters.
        least = single[single > 0].min(initial=1)
        floors = np.exp(logs.top + self._temperature * np.log(least * self._totals))

        def in_block(rows: slice) -> Floats:
            probs = logs.probs(rows)
            kept = probs > floors[rows, None].astype(probs.dtype)
            counts = how_many(kept)
            tops = logs.top[rows].astype(np.float32).repeat(counts)
            weights = self._weights(_logs_less(probs.compress(kept.ravel()), tops))
            above = self._totals[rows].repeat(counts)
            np.divide(weights, above, out=above)
            under = max(0, self._listed[rows].sum() - above.sum())
            entries = above.astype(np.float32)
            entries.sort()
            sums = np.r_[0, entries.cumsum(dtype=np.float64)] + under
            return np.where(single > 0, sums[np.searchsorted(entries, single, side="right")], 0)

        places = np.searchsorted(levels, self._filler)
        spread = np.bincount(places, self._filler * logs.zeros, len(levels) + 1).cumsum()[:-1]
        return np.asarray(sum(map_blocks(in_block, logs.shape[0], 2 * logs.shape[1]), spread))


def _best_noise_rate(label_probs: Floats, n_classes: int) -> tuple[float, float]:
    """The ρ that maximises the likelihood of (1 − ρ)·p + ρ/C, and the log loss there."""
    from scipy.optimize import minimize_scalar

    best = minimize_scalar(
        lambda rate: -np.log((1 - rate) * label_probs + rate / n_classes).sum(),
        bounds=_NOISE_RATES,
        options={"xatol": 1e-6},
    )
    return float(best.x), float(best.fun)


def _best_temperature(logs: _Logs, n_classes: int) -> float:
    """Fitted together with the noise rate, or wrong labels would pass for overconfidence."""
    from scipy.optimize import minimize_scalar

    best = minimize_scalar(
        lambda log: _best_noise_rate(_Scaled(logs, np.exp(log)).label_probs, n_classes)[1],
        bounds=tuple(np.log(_TEMPERATURES)),
        options={"xatol": 2e-3},
    )
    return float(np.exp(best.x))
