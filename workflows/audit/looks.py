"""What a dataset's samples look like: the pictures that stand apart, and a map of them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shortlist.core.audit.atlas import CELLS, cells_on_map
from shortlist.core.audit.strays import strays
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.dataset import Dataset
from shortlist.data.photos.copies import Copies
from shortlist.data.photos.pictures import sketch
from shortlist.workflows.runtime.progress import Progress

Region = tuple[int, int, int, int]
"""The first and last column, and the first and last row, of some cells of the map."""
_SKETCH_SIDE, _PATCHES, _SHADES = 24, 4, 4


def stray_pictures(dataset: Dataset, copies: Sequence[Copies]) -> list[int]:
    """By the model's features or, without any, by colour and layout. Copies count as one."""
    if not (len(dataset.pictures) or dataset.features):
        return []
    spare = {row for group in copies for row in group.rows[1:]}
    rows = [row for row in range(len(dataset.scores)) if row not in spare]
    if dataset.features:
        vectors = dataset.features()[rows]
    else:
        found = {row: _colours(dataset.pictures.get(row)) for row in rows}
        rows = [row for row in rows if found[row] is not None]
        vectors = np.array([found[row] for row in rows], np.float32)
    return [rows[at] for at in strays(vectors)]


def _colours(jpeg: bytes | None) -> Floats | None:
    if jpeg is None or (pixels := sketch(jpeg, "RGB", _SKETCH_SIDE)) is None:
        return None
    shades = pixels.reshape(-1, 3) // (256 // _SHADES) @ _SHADES ** np.arange(3)
    mix = np.sqrt(np.bincount(shades, minlength=_SHADES**3) / len(shades))
    side = _SKETCH_SIDE // _PATCHES
    layout = pixels.reshape(_PATCHES, side, _PATCHES, side, 3).mean(axis=(1, 3)).ravel() / 255
    return np.concatenate([mix, layout / _PATCHES])


@dataclass(frozen=True, eq=False)
class Atlas:
    rows: Ints
    """The samples on it. A map that is zoomed in has only some, laid out afresh."""
    cells: Ints
    """Each sample's column and row."""
    classes: Ints
    """Each sample's label or, without one, its best name."""
    ambiguity: Floats
    """The probability that each sample's best name leaves to the others."""

    @staticmethod
    def of(dataset: Dataset, rows: Ints, progress: Progress) -> Atlas:
        scores, labels = (
            dataset.scores.take(rows),
            None if dataset.labels is None else dataset.labels[rows],
        )
        if dataset.features:
            cells = cells_on_map(len(scores), dataset.features()[rows].__getitem__, progress.step)
        else:  # The root brings out the small probabilities, which say what else a sample is like.
            cells = cells_on_map(
                len(scores), lambda some: scores.take(some).to_dense() ** 0.25, progress.step
            )
        classes = scores.best if labels is None else np.where(labels < 0, scores.best, labels)
        return Atlas(rows, cells, classes, 1 - scores.ordered(1).astype(float))

    def by_cell(self) -> dict[str, np.ndarray]:
        """For each cell that has samples: how many, their commonest class and mean ambiguity."""
        cells, cell_of, counts = np.unique(
            self.cells @ [CELLS, 1], return_inverse=True, return_counts=True
        )
        pairs, sizes = np.unique(np.c_[cell_of, self.classes], axis=0, return_counts=True)
        commonest = pairs[np.lexsort((sizes, pairs[:, 0]))]
        last = np.flatnonzero(np.diff(commonest[:, 0], append=len(cells)))
        return {
            "x": cells // CELLS,
            "y": cells % CELLS,
            "samples": counts,
            "column": commonest[last, 1],
            "ambiguity": np.bincount(cell_of, self.ambiguity) / counts,
        }

    @property
    def most_ambiguous(self) -> Region:
        cells = self.by_cell()
        at = (cells["ambiguity"] * np.sqrt(cells["samples"])).argmax()
        x, y = int(cells["x"][at]), int(cells["y"][at])
        return x - 1, x + 1, y - 1, y + 1

    def rows_in(self, region: Region) -> Ints:
        """The most ambiguous first."""
        inside = (self.cells >= region[::2]) & (self.cells <= region[1::2])
        places = np.flatnonzero(inside.all(axis=1))
        return self.rows[places[np.argsort(-self.ambiguity[places], kind="stable")]]
