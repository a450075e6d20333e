"""Whether the groups that came with some scores can be specimens."""

from dataclasses import replace

import numpy as np

from shortlist.core.scores.sample_data import SampleData

# The fewest rows that show a group to be mixed, and the share under which its commonest name is.
_BY_LABELS, _BY_BEST_NAMES = (5, 0.8), (20, 0.7)
_MOST_PHOTOS = 100


def without_false_specimens(data: SampleData) -> SampleData:
    """Sites or folds that were taken for specimens would be split, pooled and counted as one."""
    if not (data.groups and any(data.groups)):
        return data
    rows = np.flatnonzero(np.array(data.groups) != "")
    _, group, sizes = np.unique(
        np.array(data.groups)[rows], return_inverse=True, return_counts=True
    )
    if data.labels is not None and (data.labels[rows] >= 0).mean() > 0.5:
        names, (fewest, least_share) = data.labels[rows], _BY_LABELS
    else:
        names, (fewest, least_share) = data.storage.top_columns(rows, 1)[:, 0], _BY_BEST_NAMES
    width, named = len(data.classes), names >= 0
    pairs, counts = np.unique_counts(group[named] * width + names[named])
    commonest, n_named = np.zeros(len(sizes), int), np.bincount(group[named], minlength=len(sizes))
    np.maximum.at(commonest, pairs // width, counts)
    is_mixed = (n_named >= fewest) & (commonest < least_share * n_named)
    if sizes[is_mixed | (sizes > _MOST_PHOTOS)].sum() <= len(rows) / 2:
        return data
    mixed = ", of several classes" * bool(is_mixed.any())
    notice = (
        f"The groups are not taken for specimens, since they hold up to {sizes.max():,} samples "
        f"each{mixed}. To keep each one together all the same, call its column “specimen”."
    )
    return replace(data, groups=None, notices=(*data.notices, notice))
