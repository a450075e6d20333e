"""Verdicts for photos or specimens, and how often the same verdict was wrong on held-out ones."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from shortlist.core import Pooling, Scores
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.numerics.intervals import Interval, share, share_interval
from shortlist.core.rejection.familiarity import is_strange, is_unusual
from shortlist.core.rejection.verdicts import Verdict, members_disagree, verdicts
from shortlist.core.steps.pooling import distinct_photos, specimens_of

ONE_STRANGER_IN = 4
"""The batch for which a card gives its second figure."""


@dataclass(frozen=True)
class TrackRecord:
    """How often “one likely species” was wrong on the calibration photos or specimens."""

    n: int
    error: float
    interval: Interval
    pooled: bool
    error_with_strangers: float | None
    """If one in `ONE_STRANGER_IN` were of a species that the model lacks."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Photos or specimens, with all that a verdict needs beside their scores."""

    scores: Scores
    disagree: Bools
    """Kept here, because a scaling loses the members."""
    familiarity: Floats
    well_learnt: Bools
    """For each class."""

    @staticmethod
    def of_photos(scores: Scores, familiarity: Floats, well_learnt: Bools) -> Samples:
        return Samples(scores, members_disagree(scores), familiarity, well_learnt)

    def pooled(self) -> Samples:
        pooled = Pooling().apply(self.scores)
        unscaled = self.scores.unscaled
        members = pooled if unscaled is self.scores else Pooling().apply(unscaled)
        photos = (distinct_photos(self.scores, rows) for rows in specimens_of(self.scores))
        familiarity = np.array([self.familiarity[rows].mean() for rows in photos])
        return Samples(pooled, members_disagree(members), familiarity, self.well_learnt)

    def take(self, rows: Bools) -> Samples:
        return Samples(
            self.scores.take(rows), self.disagree[rows], self.familiarity[rows], self.well_learnt
        )

    def verdicts(self, cost: float, wariness: float, other_kind: Bools | bool = False) -> Ints:
        best_is_well_learnt = self.well_learnt[self.scores.best]
        return verdicts(
            self.scores,
            cost,
            disagree=self.disagree,
            unfamiliar=other_kind | is_strange(self.familiarity, wariness),
            unproven=is_unusual(self.familiarity, wariness) | ~best_is_well_learnt,
        )

    def track_record(
        self, cost: float, wariness: float, strangers_passed: float | None, *, pooled: bool
    ) -> TrackRecord | None:
        labelled = self.scores.labelled
        answered = labelled & (self.verdicts(cost, wariness) == Verdict.ONE)
        wrong = (self.scores.label_rank > 1)[answered]
        error, interval = share(wrong), share_interval(wrong)
        if error is None or interval is None:
            return None
        mixed = None
        # That none passed in a small trial is no reason to tell anyone that none will.
        if strangers_passed:
            known_passed = (ONE_STRANGER_IN - 1) * len(wrong) / int(labelled.sum())
            mixed = (known_passed * error + strangers_passed) / (known_passed + strangers_passed)
        return TrackRecord(len(wrong), error, interval, pooled, mixed)
