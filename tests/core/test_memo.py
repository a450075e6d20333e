import gc
import weakref

import numpy as np

from shortlist.core import Scores
from shortlist.core.memo import remembered


def test_the_results_used_last_are_kept_and_go_with_their_owner():
    asked = []

    @remembered(2)
    def study(scores, rank):
        asked.append(rank)
        return scores.ordered(rank)

    scores, other = Scores(np.eye(3)), Scores(np.full((3, 3), 1 / 3))
    for rank in (1, 2, 1, 3, 1, 2):
        study(scores, rank)
    assert asked == [1, 2, 3, 2]
    assert (study(scores, 1)[0], study(other, 1)[0]) == (1, 1 / 3)
    result = weakref.ref(study(scores, 1))
    del scores
    gc.collect()
    assert result() is None
