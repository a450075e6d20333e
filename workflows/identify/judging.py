"""Photos or specimens with all that their verdicts need."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from shortlist.core import Pooling, Scores
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.rejection.verdicts import members_disagree
from shortlist.core.steps.pooling import distinct_photos, specimens_of


@dataclass(frozen=True, eq=False)
class Samples:
    scores: Scores
    disagree: Bools
    """Kept here, because a scaling loses the members."""
    familiarity: Floats
    evidence: Floats
    """For a species that the model lacks, as a ratio of likelihoods."""

    @staticmethod
    def of_photos(scores: Scores, familiarity: Floats, evidence: Floats) -> Samples:
        return Samples(scores, members_disagree(scores), familiarity, evidence)

    def pooled(self) -> Samples:
        """A plant's photos are not independent, so their evidence is averaged, not multiplied."""
        pooled = Pooling().apply(self.scores)
        unscaled = self.scores.unscaled
        members = pooled if unscaled is self.scores else Pooling().apply(unscaled)
        photos = [distinct_photos(self.scores, rows) for rows in specimens_of(self.scores)]
        familiarity, logs = (
            means_over(photos, x) for x in (self.familiarity, np.log(self.evidence))
        )
        return Samples(pooled, members_disagree(members), familiarity, np.exp(logs))

    def take(self, rows: Bools) -> Samples:
        return Samples(
            self.scores.take(rows), self.disagree[rows], self.familiarity[rows], self.evidence[rows]
        )


def means_over(specimens: list[Ints], of_photos: Floats | Bools) -> Floats:
    return np.array([of_photos[rows].mean(axis=0) for rows in specimens])
