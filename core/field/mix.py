"""The share of each class in a batch, estimated by EM (Saerens, Latinne and Decaestecker 2002)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.memo import remembered
from shortlist.core.names.matching import matching_columns
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.scores.scores import Scores
from shortlist.core.steps.scaling import Scaling, fit_scaling

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_LABELS_FOR_A_TEMPERATURE = 30
_SPREAD_OF_BIAS = (0.01, 4.0)
"""The least and the most variance that the logarithms of the class factors are taken to have."""
_NEGLIGIBLE = 1e-4
"""A probability under this share of its row's best is dropped, which makes the rows sparse."""
_MOST_ROUNDS = 300
_SETTLED = 0.01
"""EM stops once no class's count moves by more than this."""


def why_no_mix(calibration: Scores | None, batch: Scores, job: str) -> str | None:
    if calibration is None or calibration.labels is None:
        return f"{job} needs calibration samples with labels, and there are none. Add labels."
    if calibration.cut_short or batch.cut_short:
        return (
            f"{job} needs every class’s probability, and these candidate lists are cut short. "
            "Export the full scores from the model."
        )
    return None


@dataclass(frozen=True)
class Reweighting:
    """The step that gives a batch's own mix to its probabilities."""

    temperature: float
    weights: tuple[float, ...]

    seen: ClassVar[None] = None
    notes: ClassVar[tuple[str, ...]] = ()

    def apply(self, scores: Scores, usable: Bools | bool = True) -> Scores:
        """Rows that are not `usable` stay as they are."""
        probs = Scaling(self.temperature).apply(scores).to_dense()
        probs *= np.array(self.weights, probs.dtype)
        probs /= probs.sum(axis=1, keepdims=True)
        if not np.all(usable):
            probs = np.where(np.asarray(usable)[:, None], probs, scores.to_dense())
        return scores.after(self, probs)


class Mix:
    """A batch beside the labelled calibration samples, with all columns in the batch's order."""

    def __init__(self, calibration: Scores, batch: Scores, job: str) -> None:
        if reason := why_no_mix(calibration, batch, job):
            raise InputError(reason)
        order = matching_columns(calibration.classes, batch.classes, need_names=False)
        self._temperature, favour, known = _calibrated(calibration)
        self._favour = favour[list(order)]
        self.known: csr_array = known[:, list(order)]
        self.labels = labels_as(batch, calibration)
        self.batch = reweighted(_sparse(Scaling(self._temperature).apply(batch)), self._favour)
        self.usual = self.usual_shares(np.ones((len(self.labels), 1)))
        self.shares = self.settled(self.usual, self.usual, np.ones((len(batch), 1)), _MOST_ROUNDS)
        self.weights: Floats = (self.shares / self.usual)[:, 0]

    @property
    def step(self) -> Reweighting:
        return Reweighting(self._temperature, tuple((self._favour * self.weights).tolist()))

    # The arrays below have a column for each way of weighting the rows, so that resampled
    # estimates are worked out side by side.

    def usual_shares(self, row_weights: Floats) -> Floats:
        """With one more sample of each class, or one that calibration lacks would swallow all."""
        sums: Floats = self.known.T @ row_weights + 1
        sums /= sums.sum(axis=0)
        return sums

    def settled(self, shares: Floats, usual: Floats, row_weights: Floats, rounds: int) -> Floats:
        """One sample of the usual mix is added, so that no class is ruled out."""
        total = row_weights.sum(axis=0) + 1
        for _ in range(rounds):
            before = shares
            shares = (class_sums(self.batch, shares / usual, row_weights) + usual) / total
            if (np.abs(shares - before) * total).max() < _SETTLED:
                break
        return shares


def class_sums(probs: csr_array, weights: Floats, row_weights: Floats | float = 1.0) -> Floats:
    """The sum over rows of the probabilities, once they are reweighted and renormalised."""
    sums: Floats = weights * (probs.T @ (row_weights / (probs @ weights)))
    return sums


def labels_as(batch: Scores, calibration: Scores) -> Ints:
    """The labelled calibration samples' labels, as columns of the batch."""
    order = matching_columns(calibration.classes, batch.classes, need_names=False)
    labels: Ints = np.argsort(order)[np.asarray(calibration.labels)[calibration.labelled]]
    return labels


@remembered(1)
def _calibrated(calibration: Scores) -> tuple[float, Floats, csr_array]:
    """EM takes the probabilities for true, so a temperature and class factors correct them."""
    labelled = calibration.labelled_part
    fitted = fit_scaling(labelled)
    sound = len(labelled) >= _LABELS_FOR_A_TEMPERATURE and not fitted.notes
    temperature = fitted.temperature if sound else 1.0
    sharpening, favour = _unbiased(Scaling(temperature).apply(labelled), may_sharpen=sound)
    temperature /= sharpening
    return temperature, favour, reweighted(_sparse(Scaling(temperature).apply(labelled)), favour)


def _unbiased(labelled: Scores, *, may_sharpen: bool) -> tuple[float, Floats]:
    """A power and class factors that make up for a model that names some classes too readily.

    The factors are pulled towards 1, the more so the better chance explains the model's totals.
    The power undoes what a temperature alone took for too much confidence.
    """
    from scipy.optimize import minimize

    probs, counts = _sparse(labelled), labelled.label_counts
    noise = probs.sum(axis=0) - probs.power(2).sum(axis=0) + 1e-9
    unexplained = ((counts - probs.sum(axis=0)) ** 2 - noise).sum() / (noise @ noise)
    spread, logs = np.clip(unexplained, *_SPREAD_OF_BIAS), np.log(probs.data)
    at_labels = np.log(np.maximum(labelled.label_prob, _NEGLIGIBLE)).sum()

    def loss(values: Floats) -> tuple[float, Floats]:
        power, bias = values[0], values[1:]
        odds = np.exp(power * logs + bias[probs.indices])
        totals = np.add.reduceat(odds, probs.indptr[:-1])
        chances = odds / np.repeat(totals, np.diff(probs.indptr))
        value = np.log(totals).sum() - power * at_labels - (counts - bias / (2 * spread)) @ bias
        of_bias = np.bincount(probs.indices, chances, len(bias)) - counts + bias / spread
        return value, np.append(chances @ logs - at_labels, of_bias)

    limits = [(0.5, 2) if may_sharpen else (1, 1)] + [(-20, 20)] * len(counts)
    best = minimize(loss, np.append(1, np.zeros(len(counts))), jac=True, bounds=limits).x
    return float(best[0]), np.exp(best[1:])


def _sparse(scores: Scores) -> csr_array:
    from scipy.sparse import csr_array, vstack  # Slow to import, and most runs never need it.

    blocks = [
        csr_array(block * (block >= _NEGLIGIBLE * block.max(axis=1, keepdims=True)), dtype=float)
        for block in scores.blocks()
    ]
    return csr_array(vstack(blocks))


def reweighted(probs: csr_array, weights: Floats) -> csr_array:
    rows: csr_array = probs.multiply(weights).multiply(1 / (probs @ weights)[:, None]).tocsr()
    return rows
