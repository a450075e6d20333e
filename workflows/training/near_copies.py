"""Which labelled photos must be held out together, since one would give the other away."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from shortlist.core.heads.bursts import burst_pairs
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.photos.copies import find_copies
from shortlist.data.photos.pictures import Pictures
from shortlist.workflows.runtime.progress import Progress


def copy_pairs(
    digests: Sequence[str], pictures: Pictures, progress: Progress
) -> list[tuple[int, int]]:
    copies = find_copies(
        digests,
        digests,
        pictures,
        None,
        lambda _, *so_far: progress.step("Finding copies", *so_far),
    )
    return [pair for each in copies for pair in pairwise(each.rows)]


def bursts_among(
    features: Floats, n_layers: int, labels: Ints, specimens: Sequence[str]
) -> list[tuple[int, int]]:
    """Going by the last layer. Photos that a person has sorted into specimens stay as they are."""
    sizes = Counter(filter(None, specimens))
    pairs = burst_pairs(features[:, -(features.shape[1] // n_layers) :], labels)
    return [pair for pair in pairs if min(sizes[specimens[row]] for row in pair) < 2]
