"""Evening out how photos vary within a species, so that what tells species apart stands out."""

import numpy as np

from shortlist.core.numerics.arrays import Floats

_PROBES = 64


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right` in float32, by SciPy's BLAS.

    NumPy has its own, whose waiting threads halve the speed of the SciPy calls that follow.
    """
    from scipy.linalg.blas import sgemm

    is_turned = not right.flags.c_contiguous
    result: Floats = sgemm(1, right if is_turned else right.T, left.T, trans_a=is_turned).T
    return result


class Whitening:
    """The covariance of some deviations, shrunk towards the identity.

    With fewer deviations than features, it works from their Gram matrix, which is smaller.
    """

    def __init__(self, deviations: Floats, shrinkage: float) -> None:
        from scipy.linalg import blas, cho_factor

        if not len(deviations):
            deviations = np.zeros((1, deviations.shape[1]), np.float32)
        self._shrinkage, self._weight = shrinkage, (1 - shrinkage) / len(deviations)
        self._rows = rows = deviations * np.float32(self._weight**0.5)
        self._is_wide = len(rows) < rows.shape[1]
        matrix = blas.ssyrk(1, rows.T, trans=self._is_wide)
        matrix[np.diag_indices_from(matrix)] += shrinkage
        self._factor = cho_factor(matrix, overwrite_a=True, check_finite=False)

    def solve(self, vectors: Floats) -> Floats:
        """Each row times the inverse of the covariance."""
        if not self._is_wide:
            return self._solved(vectors)
        explained = product(self._solved(product(vectors, self._rows.T)), self._rows)
        return (vectors - explained) / self._shrinkage

    def noise(self) -> float:
        """The squared whitened length of a new deviation, by leaving each of some out in turn."""
        probes = np.arange(0, len(self._rows), len(self._rows) // _PROBES + 1)
        if self._is_wide:
            picks = (probes[:, None] == np.arange(len(self._rows))).astype(np.float32)
            unexplained = self._shrinkage * (self._solved(picks) * picks).sum(axis=1)
        else:
            unexplained = 1 - (self._solved(self._rows[probes]) * self._rows[probes]).sum(axis=1)
        return float(np.median(1 / np.clip(unexplained, 1e-9, 1) - 1) / self._weight)

    def _solved(self, vectors: Floats) -> Floats:
        from scipy.linalg import cho_solve

        solved: Floats = cho_solve(self._factor, vectors.T, check_finite=False).T
        return solved
