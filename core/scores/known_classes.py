"""Lining scores up with the classes that something was fitted on."""

from collections.abc import Sequence

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.names.matching import columns_by_name, matching_columns
from shortlist.core.numerics.arrays import Ints
from shortlist.core.scores.scores import Scores


def columns_among(
    known: Sequence[str] | None, scores: Scores, *, need_names: bool, from_lists: bool = False
) -> Ints:
    """Each class's column among `known`, or −1.

    Candidate lists name only the classes that came up, so they may lack some. `from_lists` says
    that the known classes came from such lists.
    """
    try:
        return np.array(matching_columns(known, scores.classes, need_names=need_names))
    except InputError:
        if known is None or not (from_lists or scores.cut_short):
            raise
    columns = np.array(columns_by_name(known, scores.classes))
    if not from_lists:  # A class that is only ever a label may be one that the model lacks.
        listed = scores.to_lists()[1]
        for stranger in listed[columns[listed] < 0][:1]:
            raise InputError(
                f"The candidate “{scores.classes[stranger]}” is not among the expected classes. "
                "Use scores from the same model."
            )
    return columns
