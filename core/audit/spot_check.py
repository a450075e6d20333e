"""Which labels to show a person, and what their answers say about all the others."""

import copy
import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from shortlist.core.audit import wrong_chances
from shortlist.core.errors import InputError
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.intervals import Interval
from shortlist.core.results import Result
from shortlist.core.scores.scores import ScoresLike, as_scores

CHECKED_AT_ONCE = 100
DRAWN_FOR_A_LINE = 30
# Beyond these odds a model is just sure, and one such sample must not decide a fit.
_MOST_LOG_ODDS = 14.0
_SKIPS_THAT_END_THE_DRAW = 8
_LEAST_DRAWN_AMONG_PICKED = 10


class Draw(NamedTuple):
    """The order of a spot check. Each row comes up after a random wait, shorter if it is heavy."""

    weights: Floats
    arrivals: Floats


@dataclass(frozen=True, eq=False, repr=False)
class WrongLabels(Result):
    """What some reviews say about all the labels, as `SpotCheck.learn` returns it.

    Attributes:
        queue: Every labelled row, from the likeliest to be wrong to the least likely.
        chances: The chance that each of those is wrong, by the fit alone.
        reviewed: Whether each of those has been reviewed.
        flagged: Whether each was found wrong or, if it is unreviewed, lies over a firm line.
        n_drawn: How many of the reviews belong to the random draw.
        wrong_rate: The estimated share of wrong labels, from those reviews. None without any.
        wrong_rate_interval: Its 95% interval.

    Examples:
        >>> check = SpotCheck(Scores([[0.9, 0.1]] * 4, labels=[0, 0, 0, 1]))
        >>> check.learn({0: False, 1: False, 2: False, 3: True}).wrong_rate
        0.25
    """

    queue: Ints
    chances: Floats
    reviewed: Bools
    flagged: Bools
    n_drawn: int
    wrong_rate: float | None
    wrong_rate_interval: Interval | None

    _headline = ("likely_wrong", "n_drawn", "wrong_rate")

    @property
    def is_firm(self) -> bool:
        """Whether there is a line yet. That takes thirty reviews from the draw."""
        return self.n_drawn >= min(DRAWN_FOR_A_LINE, len(self.queue))

    @property
    def likely_wrong(self) -> Ints:
        """The rows that were found wrong, and the unreviewed ones over the line."""
        return self.queue[self.flagged]

    @property
    def expected_finds(self) -> float:
        """How many wrong labels the next hundred reviews, from the top of the queue, would find."""
        return float(self.chances[~self.reviewed][:CHECKED_AT_ONCE].sum())


class SpotCheck:
    """Draws labels for a person to check, and learns from the answers which others are wrong.

    Scores alone cannot tell a wrong label from a right one that the model disputes. A hundred
    reviews can. Doubtful labels are drawn more often, and the estimate allows for that.

    Args:
        scores: Scores with labels, or a table with a `label` column. The model must not have been
            trained on these samples.
        seed: Gives another draw. The same scores, labels and seed always give the same one.

    Examples:
        >>> check = SpotCheck(Scores([[0.9, 0.1]] * 200, labels=[0] * 180 + [1] * 20))
        >>> found = check.learn({row: row >= 180 for row in check.order[:100]})
        >>> len(check.disputed), len(found.likely_wrong), round(found.wrong_rate, 2)
        (20, 20, 0.1)
    """

    def __init__(self, scores: ScoresLike, seed: int = 0) -> None:
        self._scores, self._seed = as_scores(scores), seed
        if (labels := self._scores.labels) is None:
            raise InputError("There are no labels to check. Add labels.")
        columns, probs = self._scores.top(2)
        agrees, label_probs = columns[:, 0] == labels, self._scores.label_prob.astype(float)
        rival_probs = np.where(agrees, probs[:, 1], probs[:, 0]).astype(float)
        against = np.log(rival_probs + 1e-300) - np.log(label_probs + 1e-300)
        rows = np.flatnonzero(labels >= 0)
        self._rows = rows = rows[np.argsort(-against[rows], kind="stable")]
        self._labels = labels[rows]
        self._rivals = np.where(agrees, columns[:, 1], columns[:, 0])[rows]
        self._is_disputed = ~agrees[rows]
        self._weights = np.sqrt(1.002 - np.nan_to_num(label_probs).clip(max=1))
        against = against[rows].clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)
        # In units of the usual size, so that it does not matter how sure the model is.
        self._doubt = against / max(np.average(np.abs(against), weights=self._weights[rows]), 1e-6)
        self._place_of = np.full(len(labels), -1)
        self._place_of[rows] = np.arange(len(rows))

    @property
    def disputed(self) -> Ints:
        """The rows whose label is not the best name, the most doubtful first."""
        return np.asarray(self._rows[self._is_disputed])

    @cached_property
    def draw(self) -> Draw:
        """Each label's chance of coming up, and when it does."""
        # Corrected labels must get a new draw, or it would start with those just put right.
        labels = np.asarray(self._scores.labels, "<i8").tobytes()
        seed = self._seed + int.from_bytes(hashlib.blake2b(labels, digest_size=8).digest())
        return Draw(self._weights, -np.log1p(-self._scores.draws(seed)) / self._weights)

    def with_draw(self, draw: Draw) -> Self:
        """One that goes on with a draw of the same samples, as after a merge of their classes."""
        other = copy.copy(self)
        vars(other).pop("order", None)
        other.draw = draw
        return other

    @cached_property
    def order(self) -> Ints:
        """Every labelled row, in the order of the random draw. Review them from the first."""
        return self._rows[np.argsort(self.draw.arrivals[self._rows], kind="stable")]

    def learn(self, wrong: Mapping[int, bool], dealt: int | None = None) -> WrongLabels:
        """`wrong` says, for each reviewed row, whether its label was wrong.

        `dealt` is how many of `order` were shown, skips included. By default it is as far as the
        reviews follow that order. Those from outside the draw improve the queue, but not the rate.
        """
        rows = np.array([*wrong], int)
        known = (rows >= 0) & (rows < len(self._place_of))
        if not known.all() or (self._place_of[rows] < 0).any():
            raise InputError("A review is of a row that has no label. Review only labelled rows.")
        reviewed, is_wrong = np.zeros((2, len(self._rows)), bool)
        reviewed[self._place_of[rows]], is_wrong[self._place_of[rows]] = True, [*wrong.values()]
        inclusion = self._inclusion(reviewed, self.reach(wrong, wrong) if dealt is None else dealt)
        drawn, groupings = inclusion > 0, (self._labels, self._rivals)
        chances = wrong_chances.fitted(self._doubt, reviewed, is_wrong, drawn, *groupings)
        queue, rate, interval = np.argsort(-chances, kind="stable"), None, None
        if drawn.any():
            rate, interval = wrong_chances.wrong_rate(self._doubt, reviewed, is_wrong, inclusion)
        in_order = self._rows[queue], chances[queue], reviewed[queue], is_wrong[queue]
        found = WrongLabels(*in_order, int(drawn.sum()), rate, interval)
        if found.is_firm and is_wrong.any():
            still_open = np.flatnonzero(~found.reviewed)
            found.flagged[still_open[: wrong_chances.best_cut(found.chances[still_open])]] = True
        return found

    def _inclusion(self, reviewed: Bools, dealt: int) -> Floats:
        """For each review in the draw, the chance that it was drawn and answered; else zero."""
        inclusion, places = np.zeros(len(reviewed)), self._place_of[self.order]
        if reviewed[places[dealt:]].all():
            dealt = len(places)
        drawn, weights = places[:dealt], self.draw.weights[self._rows]
        waited = self.draw.arrivals[self.order[dealt]] if dealt < len(places) else np.inf
        for kind in drawn[self._is_disputed[drawn]], drawn[~self._is_disputed[drawn]]:
            answered = kind[reviewed[kind]]
            came_up = -np.expm1(-weights[answered] * waited)
            inclusion[answered] = came_up * len(answered) / max(len(kind), 1)
        return inclusion

    def reach(self, rows: Collection[int], decided: Collection[int], dealt: int = 0) -> int:
        """How far beyond the first `dealt` of `order` these rows go on with the draw.

        It ends at a long run of skips, among either the disputed labels or the others. Taking them
        apart matters, since someone who goes down the queue reviews only one kind. A row that is
        `decided` is no skip.
        """
        rest = self.order[dealt:]
        answered, is_new = np.isin(rest, list(decided)), np.isin(rest, list(rows))
        end, is_disputed = len(rest), self._is_disputed[self._place_of[rest]]
        for places in np.flatnonzero(is_disputed), np.flatnonzero(~is_disputed):
            marks = np.r_[-1, np.flatnonzero(answered[places]), len(places)]
            for gap in np.flatnonzero(np.diff(marks) > _SKIPS_THAT_END_THE_DRAW)[:1]:
                end = min(end, places[marks[gap] + 1])
        end, count = int(np.flatnonzero(is_new[:end]).max(initial=-1)) + 1, is_new[:end].sum()
        is_a_start = count == is_new.sum() and 2 * answered[:end].sum() >= end
        # Or else they were picked, and only happen to come early.
        return dealt + end * bool(count >= _LEAST_DRAWN_AMONG_PICKED or is_a_start)
