"""From a few reviews: each label's chance of being wrong, a line, and the share that are wrong.

A label's doubt is the log odds of the best other name against it, in units of their usual size.
"""

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.intervals import Interval

# Of the intercept and the slope. They keep the first few reviews from giving a wild line.
_PRIOR_MEAN, _PRIOR_SPREAD = np.array([-1.0, 3.0]), np.array([2.5, 2.0])
_SPREAD_BETWEEN_CLASSES = 0.5
_REVIEWS_TO_TELL_CLASSES_APART = 30
_LEAST_SLOPE = 0.5  # Whatever the reviews, more doubt means more chance of being wrong.
_NEIGHBOURS, _THOROUGH = 10, 0.8
_MOST_STEPS = 100


def fitted(doubt: Floats, reviewed: Bools, wrong: Bools, drawn: Bools, *groupings: Ints) -> Floats:
    """A logistic regression on doubt, moved a little for each group by that group's reviews.

    The labels are in order of their doubt. Someone who picks labels may pick only wrong ones, so
    every review sets the order, but the size of the chances comes from those that were drawn, and
    from the others only where few were passed over.
    """
    everywhere, window = np.ones(len(doubt)), np.ones(2 * _NEIGHBOURS + 1)
    seen, near = (
        np.convolve(each, window)[_NEIGHBOURS:-_NEIGHBOURS] for each in (reviewed, everywhere)
    )
    level = _log_odds(doubt, drawn | (reviewed & (seen >= _THOROUGH * near)), wrong)
    if reviewed.sum() < _REVIEWS_TO_TELL_CLASSES_APART:
        return _logistic(level)
    log_odds = _log_odds(doubt, reviewed, wrong)
    level -= log_odds
    for groups in groupings:
        chances, width = _logistic(log_odds[reviewed]), groups.max() + 2
        surprise = np.bincount(groups[reviewed] + 1, wrong[reviewed] - chances, width)
        evidence = np.bincount(groups[reviewed] + 1, chances * (1 - chances), width)
        log_odds += (surprise / (evidence + _SPREAD_BETWEEN_CLASSES**-2)).clip(-3, 3)[groups + 1]
    return _logistic(np.sort(level + log_odds)[log_odds.argsort().argsort()])


def best_cut(falling: Floats) -> int:
    """How many to flag: the highest expected F1, among cuts that flag more wrong than right.

    >>> best_cut(np.array([0.9, 0.8, 0.1, 0.1])), best_cut(np.array([0.2, 0.1]))
    (2, 0)
    """
    found, flagged = np.r_[0, falling.cumsum()], np.arange(len(falling) + 1)
    f1 = 2 * found / np.maximum(flagged + found[-1], 1e-12)
    return int(np.where(2 * found >= flagged, f1, 0).argmax())


def wrong_rate(
    doubt: Floats, reviewed: Bools, wrong: Bools, inclusion: Floats
) -> tuple[float, Interval]:
    """The mean fitted chance, plus each drawn review's surprise divided by its chance of the draw.

    Errors that the model agrees with are seldom drawn and weigh much, so the reviews often
    understate their own variance. The interval therefore takes at least the variance that the fit
    expects, and its top allows for one more wrong label than was seen.
    """
    drawn, n = inclusion > 0, len(doubt)
    chances, came_up = _logistic(_log_odds(doubt, drawn, wrong)), inclusion[drawn]
    surprise, expected = wrong[drawn] - chances[drawn], chances[drawn] * (1 - chances[drawn])
    least, most = wrong.sum() / n, 1 - (reviewed & ~wrong).sum() / n
    rate = np.clip(chances.mean() + (surprise / came_up).sum() / n, least, most)
    scale = (1 - came_up) / (came_up * n) ** 2
    variance, one_more = float(max(scale @ surprise**2, scale @ expected)), 1 / drawn.sum() - 1 / n
    low = _beta_quantile(0.025, rate, variance) if wrong[drawn].any() else 0
    high = _beta_quantile(0.975, rate + one_more * (1 - rate), variance + one_more**2)
    return float(rate), (float(np.clip(low, least, rate)), float(np.clip(high, rate, most)))


def _beta_quantile(level: float, mean: float, variance: float) -> float:
    from scipy.special import betaincinv

    if variance <= 0:
        return mean
    size = mean * (1 - mean) / variance - 1
    return float(betaincinv(mean * size, (1 - mean) * size, level)) if size > 0 else round(level)


def _log_odds(doubt: Floats, reviewed: Bools, wrong: Bools) -> Floats:
    terms = np.stack([np.ones(reviewed.sum()), doubt[reviewed]])
    intercept, slope = _weights(terms, wrong[reviewed], 0)
    if slope < _LEAST_SLOPE:
        slope = _LEAST_SLOPE
        (intercept,) = _weights(terms[:1], wrong[reviewed], slope * terms[1])
    return np.asarray(intercept + slope * doubt)


def _weights(terms: Floats, wrong: Bools, offset: Floats | float) -> Floats:
    """By Newton's method, since importing scikit-learn would hold up a person's first review."""
    prior, firmness = _PRIOR_MEAN[: len(terms)], _PRIOR_SPREAD[: len(terms)] ** -2
    weights = prior.copy()
    for done in range(_MOST_STEPS):
        chances = _logistic(weights @ terms + offset)
        slope = terms @ (wrong - chances) - firmness * (weights - prior)
        step = np.linalg.solve(terms * chances * (1 - chances) @ terms.T + np.diag(firmness), slope)
        # A full step can overshoot for ever where the chances are near 0 or 1.
        weights += step / max(1, np.abs(step).max() * np.sqrt(1 + done))
        if np.abs(step).max() < 1e-8:
            break
    return weights


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-500, 500))))
