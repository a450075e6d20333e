"""Temperature, vector and full-matrix scaling (Lorieul 2020, §4.6.1)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.names.matching import matching_columns
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import map_blocks, row_blocks
from shortlist.core.scores import validation
from shortlist.core.scores.fitted_rows import FittedRows
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores

SCALINGS = ("temperature", "vector", "matrix")
LEAST_PROBABILITY = 1e-30

_TEMPERATURES = (0.01, 100.0)
# A pull towards temperature scaling, worth a hundredth of one sample. It keeps the weights finite
# where a class is absent or perfectly separated, and otherwise does next to nothing.
_PRIOR = 0.01
_NEEDS_EVERY_CLASS = (
    "Scaling needs every class’s probability, and these candidate lists are cut short. Use them "
    "unscaled."
)


@dataclass(frozen=True, repr=False)
class Scaling:
    """A correction to probabilities that are too sure or too modest. `fit_scaling` finds one.

    With z the log of the probabilities, the new ones are softmax(z / temperature + z·weights +
    bias).

    Args:
        temperature: Above 1 it makes the model less sure, and below 1 more sure.
        weights: None, one for each class, or a classes × classes matrix, row by row.
        bias: None, or one for each class.
        classes: The classes that the weights are for.
        seen: Which samples it was fitted on. `fit_scaling` fills this in.
        notes: Sentences on anything doubtful about the fit.

    Examples:
        >>> Scaling(temperature=0.5).apply(Scores([[0.75, 0.25]])).to_dense().round(3)
        array([[0.9, 0.1]])
    """

    temperature: float
    weights: tuple[float, ...] = ()
    bias: tuple[float, ...] = ()
    classes: tuple[str, ...] | None = None
    seen: FittedRows | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < self.temperature < math.inf:
            raise InputError(f"A temperature must be a number above 0, not {self.temperature}.")
        width = len(self.classes or ()) if self.bias else 0
        fits = len(self.bias) == width and len(self.weights) in (width, width**2)
        if not fits or not np.isfinite([*self.weights, *self.bias]).all():
            raise InputError("The scaling's weights do not fit its classes. Fit it again.")

    def __repr__(self) -> str:
        return f"<Scaling: {self.method}, temperature {self.temperature:.4g}>"

    @property
    def method(self) -> str:
        """Which scaling it is: "temperature", "vector" or "matrix"."""
        if not self.bias:
            return "temperature"
        return "vector" if len(self.weights) == len(self.bias) else "matrix"

    def apply(self, scores: ScoresLike) -> Scores:
        """The same samples with scaled probabilities. Classes are matched by name."""
        scores = as_scores(scores, classes=self.classes)
        if scores.cut_short:
            raise InputError(_NEEDS_EVERY_CLASS)
        order = matching_columns(self.classes, scores.classes, need_names=bool(self.bias))
        weights, bias = self._weights, np.array(self.bias)
        if self.bias:
            weights = weights[order] if weights.ndim == 1 else weights[np.ix_(order, order)]
            bias = bias[order]
        scaled = np.empty((len(scores), scores.n_classes), scores.precision)

        def fill(rows: slice) -> None:
            z = _log_probs(scores.take(rows))
            logits = z / self.temperature
            if self.bias:
                logits += _times(z, weights) + bias
            scaled[rows] = validation.softmax(logits)

        map_blocks(fill, *_in_cache(scaled))
        return scores.after(self, scaled)

    @cached_property
    def _weights(self) -> Floats:
        shape = (len(self.bias),) * (2 if self.method == "matrix" else 1)
        return np.array(self.weights).reshape(shape)


def why_not(method: str, scores: Scores) -> str | None:
    """The reason that this scaling cannot be fitted on these scores, or None."""
    if method not in SCALINGS:
        return f"There is no scaling called “{method}”. Choose from {', '.join(SCALINGS)}."
    if scores.cut_short:
        return _NEEDS_EVERY_CLASS
    rows, width = int(scores.labelled.sum()), scores.n_classes
    if rows == 0:
        return "Scaling needs labels, and the scores it is fitted on have none. Add labels."
    if method == "matrix" and rows < width * (width + 1):
        return (
            f"Matrix scaling has {width * (width + 1):,} parameters for {width:,} classes, and "
            f"only {rows:,} labelled rows to fit them on, so it would learn noise. Use "
            "temperature or vector scaling."
        )
    return None


def fit_scaling(scores: ScoresLike, method: str = "temperature") -> Scaling:
    """Find the correction that makes the probabilities fit the labels best, by log loss.

    Args:
        scores: Scores with labels, or a table with a `label` column.
        method: "temperature" learns one number. "vector" learns two for each class, and "matrix"
            one for each pair, so they need many more labels.

    Returns:
        The scaling. Its `apply` corrects other scores.

    Examples:
        >>> right_three_times_in_four = Scores([[0.9, 0.1]] * 4, labels=[0, 0, 0, 1])
        >>> round(fit_scaling(right_three_times_in_four).temperature, 3)
        2.0
    """
    scores = as_scores(scores)
    if reason := why_not(method, scores):
        raise InputError(reason)
    labelled = scores.labelled_part
    labels = np.asarray(labelled.labels)
    z = np.empty((len(labelled), scores.n_classes), scores.precision)
    map_blocks(lambda rows: np.copyto(z[rows], _log_probs(labelled.take(rows))), *_in_cache(z))
    temperature = _best_temperature(z, labels)
    notes = []
    if not 1.01 * _TEMPERATURES[0] < temperature < _TEMPERATURES[1] / 1.01:
        notes.append(
            f"The temperature stopped at its limit of {temperature:.3g}, so do not trust it. Fit "
            "it on more samples, with both right and wrong answers among them."
        )
    weights: Floats = np.empty(0)
    bias: Floats = np.empty(0)
    if method != "temperature":
        weights, bias = _best_correction(z, labels, temperature, full=method == "matrix")
        if absent := scores.n_classes - len(np.unique(labels)):
            notes.append(
                f"{method.capitalize()} scaling saw no sample of {absent:,} of the classes, and "
                "makes those improbable. Temperature scaling does not."
            )
    return Scaling(
        temperature,
        tuple(weights.ravel().tolist()),
        tuple(bias.tolist()),
        scores.classes,
        scores.seen,
        tuple(notes),
    )


def scaled_to_fit_on(scores: Scores, method: str, *, apart: bool, seed: int = 0) -> Scores:
    """Scaled scores to fit a rule on. If `apart`, only the half that did not fit the scaling."""
    if not apart:
        return fit_scaling(scores, method).apply(scores)
    if scores.labelled.sum() < 2:
        raise InputError(
            "Scaling and a threshold need separate labelled samples, and there are fewer than "
            "two. Add labels, or do without scaling."
        )
    for_scaling, for_rule = scores.labelled_part.split(0.5, seed=seed)
    return fit_scaling(for_scaling, method).apply(for_rule)


def check_scaled_apart(scores: Scores) -> None:
    if scores.scaled_on_itself:
        raise InputError(
            "These rows also fitted the scaling, which voids the guarantee. Fit the two on "
            "separate rows, as fit(scores, scaling=...) does."
        )


def _in_cache(matrix: Floats) -> tuple[int, int]:
    """A shape whose blocks are so small that their float64 copies stay in the processor's cache."""
    return len(matrix), 16 * matrix.shape[1]


def _log_probs(scores: Scores) -> Floats:
    z: Floats = np.log(np.maximum(scores.to_dense(), LEAST_PROBABILITY, dtype=np.float64))
    if scores.n_members == 1 and (logits := scores.logits) is not None:
        # A very confident model's logits still tell apart what its probabilities cannot.
        logits = logits.reshape(z.shape)
        exact = logits - logits.max(axis=1, keepdims=True) + z.max(axis=1, keepdims=True)
        z = np.where((z <= math.log(LEAST_PROBABILITY)) & np.isfinite(exact), exact, z)
    return z


def _times(z: Floats, weights: Floats) -> Floats:
    product: Floats = z * weights if weights.ndim == 1 else z @ weights
    return product


def _loss_and_gradient(logits: Floats, labels: Ints) -> tuple[float, Floats]:
    """The summed log loss, and its gradient in the logits. Overwrites them."""
    rows = np.arange(len(labels))
    logits -= logits.max(axis=1, keepdims=True)
    at_label = logits[rows, labels]
    np.exp(logits, out=logits)
    totals = logits.sum(axis=1, dtype=np.float64)
    logits /= totals[:, None].astype(logits.dtype)
    logits[rows, labels] -= 1
    return float((np.log(totals) - at_label).sum()), logits


def _best_temperature(z: Floats, labels: Ints) -> float:
    """The loss is convex in 1/T, so its slope has one root."""
    from scipy.optimize import brentq  # Slow to import, and most runs never scale.

    def slope(log_temperature: float) -> float:
        def in_block(rows: slice) -> float:
            _, gradient = _loss_and_gradient(z[rows] / math.exp(log_temperature), labels[rows])
            return float((gradient * z[rows]).sum(dtype=np.float64))

        return sum(map_blocks(in_block, *_in_cache(z)))

    coldest, hottest = map(math.log, _TEMPERATURES)
    at_one = slope(0)
    if abs(at_one) < 1e-9 * len(z):
        return 1.0
    limit = hottest if at_one > 0 else coldest
    if slope(limit) * at_one >= 0:
        return math.exp(limit)
    return math.exp(brentq(slope, 0, limit, xtol=1e-6))


def _best_correction(
    z: Floats, labels: Ints, temperature: float, *, full: bool
) -> tuple[Floats, Floats]:
    from scipy.optimize import minimize

    n, width = z.shape
    shape = (width, width) if full else (width,)
    # Standardised inputs let the optimiser converge in tens of steps, not thousands.
    mean, spread = z.mean(axis=0, dtype=np.float64), np.maximum(z.std(axis=0), 1.0)

    def objective(parameters: Floats) -> tuple[float, Floats]:
        bias, weights = parameters[:width], parameters[width:].reshape(shape)
        loss, gradient = _PRIOR * float(parameters @ parameters) / 2, _PRIOR * parameters
        for rows in row_blocks(n, width):
            inputs = (z[rows] - mean) / spread
            logits = z[rows] / temperature + _times(inputs, weights) + bias
            part, slopes = _loss_and_gradient(logits, labels[rows])
            loss += part
            gradient[:width] += slopes.sum(axis=0)
            gradient[width:] += (inputs.T @ slopes if full else (inputs * slopes).sum(0)).ravel()
        return loss, gradient

    start = np.zeros(width + math.prod(shape))
    best = minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 500}).x
    weights = best[width:].reshape(shape) / (spread[:, None] if full else spread)
    return weights, best[:width] - _times(mean, weights)
