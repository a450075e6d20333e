"""What kind of answer a sample gets."""

from enum import IntEnum

import numpy as np

from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.rejection.reject import Reject
from shortlist.core.scores.scores import Scores

MOST_SPREAD = 0.2
LARGE_SOMETHING_ELSE, LIKELY_SOMETHING_ELSE = 0.2, 0.5
ENOUGH_PHOTOS = 5
"""A name that was learnt from fewer is never the one likely species."""


class Verdict(IntEnum):
    ONE = 0
    AMBIGUOUS = 1
    UNSURE = 2
    UNFAMILIAR = 3

    @property
    def title(self) -> str:
        return ("One likely species", "Ambiguous", "Model unsure", "Unfamiliar")[self]


def members_disagree(scores: Scores) -> Bools:
    """Whether the typical member puts over a fifth of its probability elsewhere than the mean does.

    That is their mean total variation distance. Members that are all torn between the same two
    classes agree, whichever each puts first.

    >>> members_disagree(Scores([[[0.55, 0.45], [0.9, 0.1]], [[0.45, 0.55], [0.1, 0.9]]]))
    array([False,  True])
    """
    spread = [
        np.abs(members - members.mean(axis=0)).sum(axis=2).mean(axis=0) / 2
        for members in scores.unscaled.member_blocks()
    ]
    return np.concatenate(spread) > MOST_SPREAD if spread else np.zeros(len(scores), bool)


def verdicts(
    scores: Scores,
    cost: float,
    *,
    disagree: Bools,
    unfamiliar: Bools,
    unproven: Bools | bool = False,
    something_else: Floats | float = 0.0,
) -> Ints:
    """The gravest that applies. One class is likely where the rejection cost accepts it.

    `unproven` marks best names that are not to be trusted, however probable they seem. The scores
    are the names' alone, and lack the chance of `something_else`.
    """
    rejected = Reject(cost=cost).fit().predict(scores)
    gravest_first = [Verdict.UNFAMILIAR, Verdict.UNSURE, Verdict.AMBIGUOUS]
    unfamiliar = unfamiliar | (something_else >= LIKELY_SOMETHING_ELSE)
    unsure = disagree | (unproven & ~rejected) | is_chief_doubt(something_else, scores, rejected)
    return np.select([unfamiliar, unsure, rejected], gravest_first, Verdict.ONE)


def is_chief_doubt(something_else: Floats | float, scores: Scores, rejected: Bools | bool) -> Bools:
    """Whether something else is too large for a green card, or is what keeps a name from one."""
    rivals = 1 - something_else - scores.ordered(1)
    is_large = something_else > LARGE_SOMETHING_ELSE
    return np.asarray(is_large | (rejected & (something_else > np.maximum(rivals, 0))))
