"""A flat map of a dataset, on which samples that are alike lie close together."""

from collections.abc import Callable

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import OnStep, row_blocks, unheard

CELLS = 48
_LANDMARKS, _DIMENSIONS, _PERPLEXITY, _STEPS = 1200, 40, 20, 450


def cells_on_map(n: int, vectors_of: Callable[[Ints], Floats], on_step: OnStep = unheard) -> Ints:
    """Each sample's column and row, on a square of `CELLS` a side.

    t-SNE is slow, so it lays out a fixed random part, and the others join the nearest of those.
    """
    from sklearn.manifold import TSNE
    from sklearn.metrics import pairwise_distances_argmin
    from sklearn.utils.extmath import randomized_svd

    if n < 3:
        return np.repeat(np.arange(1, n + 1)[:, None] * CELLS // 3, 2, axis=1)
    rng = np.random.default_rng(0)
    landmarks = vectors_of(np.sort(rng.permutation(n)[:_LANDMARKS]))
    centre = landmarks.mean(axis=0)
    axes = randomized_svd(landmarks - centre, _DIMENSIONS, random_state=0)[2].T
    reduced = (landmarks - centre) @ axes
    # t-SNE cannot start from points that are all the same, or that have one dimension.
    shaken = np.pad(reduced, [(0, 0), (0, max(0, 2 - reduced.shape[1]))])
    shaken = shaken + rng.normal(0, 1e-4 * reduced.std() + 1e-9, shaken.shape)
    perplexity = min(_PERPLEXITY, len(shaken) / 3)
    on_step(f"Laying out {len(shaken):,} samples", 1, 3)
    flat = TSNE(perplexity=perplexity, max_iter=_STEPS, random_state=0).fit_transform(shaken)
    shares = (flat - flat.min(axis=0)) / np.ptp(flat, axis=0).clip(1e-12)
    on_step("Placing the others", 2, 3)
    nearest = [
        pairwise_distances_argmin((vectors_of(np.arange(n)[rows]) - centre) @ axes, reduced)
        for rows in row_blocks(n, len(centre))
    ]
    return np.asarray(np.round(shares * (CELLS - 1)).astype(int)[np.concatenate(nearest)])
