"""Which pictures are one picture: resized, brightened, flipped, turned or cropped.

Broad shading proposes a few partners for each. Each pair is then laid one on the other, and its
fine detail decides. Detail is what tells apart two dark leaves in the middle of a white sheet.
"""

from itertools import product

import numpy as np

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import OnStep, map_blocks, unheard
from shortlist.core.numerics.regions import regions

SIDE = 64
_WAVES, _GRID, _BLUR = 6, 32, 0.55
_PLANE_DIMENSIONS, _CANDIDATES, _ALIGNED, _ALIGNING_STEPS = 16, 64, 6, 3
_LEAST_SHADING = 0.98
_SEARCHED_WHOLE, _IN_A_REGION, _PICTURES_PROBED, _WINDOWS_SKIPPED = 10_000, 16, 800, 7
# Turning and stretching give two different pictures many more chances to match.
_LEAST_DETAIL, _LEAST_DETAIL_IF_MOVED = 0.96, 0.99
_PLACES_FOR_SIDE = {1: 1, 0.95: 3, 0.9: 5, 0.85: 7, 0.8: 9}
_SHAPES = [(side, side) for side in _PLACES_FOR_SIDE] + [(1, 0.9), (1, 0.8), (0.9, 1), (0.8, 1)]
# Left, top, width and height, as shares of the picture. Aligning finds the crops between these.
_WINDOWS = np.array(
    [
        (left, top, width, height)
        for width, height in _SHAPES
        for left in np.linspace(0, 1 - width, _PLACES_FOR_SIDE[width])
        for top in np.linspace(0, 1 - height, _PLACES_FOR_SIDE[height])
    ]
)
# Transposed or not, and then the direction of the rows and of the columns.
_TURNS = list(product((False, True), (1, -1), (1, -1)))
_PIXELS = (np.arange(SIDE, dtype=np.float32) + 0.5) / SIDE


def same_pictures(greys: np.ndarray, on_step: OnStep = unheard) -> list[tuple[int, int]]:
    """Pairs among these grey squares, each of `SIDE` pixels a side."""
    if len(greys) < 2:
        return []
    width = 4 * SIDE**2
    shading = np.concatenate(
        map_blocks(lambda rows: _shading(greys[rows], _WINDOWS[:1])[:, 0], len(greys), width)
    )
    search = _Search(_signless(shading))

    def among(rows: slice) -> list[tuple[int, int]]:
        on_step("Comparing them", rows.start, len(greys))
        parts = _shading(greys[rows], _WINDOWS)
        near = search.candidates(_signless(parts), rows)
        own, crops, windows, turns = _best_fits(parts, near, shading)
        if not len(own):
            return []
        wholes = own + rows.start
        turned = np.stack([_turned(greys[at], turn) for at, turn in zip(crops, turns, strict=True)])
        least = np.where(windows + turns > 0, _LEAST_DETAIL_IF_MOVED, _LEAST_DETAIL)
        same = _aligned_likeness(greys[wholes], turned, _WINDOWS[windows]) >= least
        return list(zip(wholes[same].tolist(), crops[same].tolist(), strict=True))

    return [pair for pairs in map_blocks(among, len(greys), width) for pair in pairs]


def _shading(greys: np.ndarray, windows: Floats) -> Floats:
    """The strengths of each window's slowest cosine waves, scaled to a length of 1."""

    def waves(start: Floats, length: Floats) -> Floats:
        within = (_PIXELS - start[:, None]) / length[:, None]
        covered = np.clip(np.minimum(within, 1 - within) * length[:, None] * SIDE + 0.5, 0, 1)
        cosines = np.cos(np.pi * np.arange(_WAVES)[:, None] * within[:, None]) * covered[:, None]
        # Whole pixels do not cancel exactly, and a plain sheet must have no waves.
        flat = cosines[:, :1] / cosines[:, :1].sum(axis=2, keepdims=True)
        cosines[:, 1:] -= flat * cosines[:, 1:].sum(axis=2, keepdims=True)
        return np.asarray(cosines, np.float32)

    left, top, width, height = windows.T
    found = waves(top, height) @ greys[:, None].astype(np.float32) @ waves(left, width).mT
    found[..., 0, 0] = 0
    return _unit(found)


def _signless(shading: Floats) -> Floats:
    """What no flip or quarter turn changes."""
    size, mirrored = np.abs(shading), np.abs(shading.mT)
    below = np.tri(_WAVES, dtype=bool)
    ordered = np.where(below, np.maximum(size, mirrored), np.minimum(size, mirrored))
    return ordered.reshape(*shading.shape[:-2], -1)


class _Search:
    """Among many pictures, it looks only in the small regions whose means are most alike."""

    def __init__(self, everyone: Floats) -> None:
        self._everyone, self._regions = everyone, None
        if len(everyone) > _SEARCHED_WHOLE:
            found = list(regions(everyone, _IN_A_REGION))
            self._regions = np.array([np.resize(it, max(map(len, found))) for it in found])
            means = everyone[self._regions].mean(axis=1)
            self._means = means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-6)

    def candidates(self, parts: Floats, rows: slice) -> Ints:
        """For each row, the pictures most like the whole of it, and those most like any window."""
        # A picture's windows lie close to a plane of a few dimensions, which is quicker to search.
        plane = np.linalg.eigh(parts.mT @ parts).eigenvectors[..., -_PLANE_DIMENSIONS:]
        own, found = np.arange(rows.start, rows.stop)[:, None], []
        pool, points = np.arange(len(self._everyone))[None], self._everyone[None]
        if self._regions is not None:
            count = _PICTURES_PROBED // self._regions.shape[1]
            fits = parts[:, ::_WINDOWS_SKIPPED].reshape(-1, _WAVES**2) @ self._means.T
            best_fits = fits.reshape(len(parts), -1, len(self._means)).max(axis=1)
            nearest = np.argpartition(-best_fits, count)[:, :count]
            pool = self._regions[nearest].reshape(len(parts), -1)
            points = self._everyone[pool]
        for axes in parts[:, :1], np.ascontiguousarray(plane.mT):
            along = axes @ points.mT
            likeness = np.where(pool == own, -1, np.einsum("ijk,ijk->ik", along, along))
            count = min(_CANDIDATES, pool.shape[1] - 1)
            best = np.argpartition(-likeness, count - 1)[:, :count]
            found.append(np.take_along_axis(np.broadcast_to(pool, likeness.shape), best, 1))
        return np.sort(np.hstack(found))


def _best_fits(parts: Floats, near: Ints, shading: Floats) -> tuple[Ints, Ints, Ints, Ints]:
    """A row of `parts`, a picture that may be a window of it, that window, and the turn."""
    others, powers = shading[near], np.arange(_WAVES, dtype=np.float32)
    others[:, 1:][np.diff(near) == 0] = 0  # It was a candidate on both counts.
    turned = np.stack(
        [
            (others.mT if transposed else others) * np.outer(down**powers, across**powers)
            for transposed, down, across in _TURNS
        ],
        axis=2,
    )
    as_vectors = len(parts), -1, _WAVES**2
    fits = turned.reshape(as_vectors) @ parts.reshape(as_vectors).mT
    best = fits.max(axis=2)
    leading = np.argsort(-best, axis=1)[:, :_ALIGNED]
    row, rank = np.nonzero(np.take_along_axis(best, leading, 1) >= _LEAST_SHADING)
    candidate, turn = np.divmod(leading[row, rank], len(_TURNS))
    return row, near[row, candidate], fits[row, leading[row, rank]].argmax(axis=1), turn


def _turned(square: np.ndarray, turn: int) -> np.ndarray:
    transposed, down, across = _TURNS[turn]
    return (square.T if transposed else square)[::down, ::across]


def _aligned_likeness(wholes: np.ndarray, crops: np.ndarray, windows: Floats) -> Floats:
    """The correlation of their detail, once each window is moved and stretched to fit its crop."""
    places = (np.arange(_GRID) + 1.5) / (_GRID + 2)
    wholes, boxes = wholes.astype(np.float32), windows.copy()
    target = _sampled(crops.astype(np.float32), np.array([[0.0, 0, 1, 1]]), places)
    down, across = np.gradient(target, places[1] - places[0], axis=(1, 2))
    slopes = np.stack([across, down, across * places, down * places[:, None]], axis=1)
    slopes = slopes.reshape(len(boxes), 4, -1)
    solver = np.linalg.inv(slopes @ slopes.mT + 1e-3 * np.eye(4)) @ slopes
    for _ in range(_ALIGNING_STEPS):  # Lucas and Kanade's method.
        gap = (target - _sampled(wholes, boxes, places)).reshape(len(boxes), -1, 1)
        boxes += (solver @ gap)[..., 0].clip(-0.05, 0.05) * boxes[:, [2, 3, 2, 3]]
        boxes[:, 2:] = boxes[:, 2:].clip(0.72, 1)
        boxes[:, :2] = boxes[:, :2].clip(0, 1 - boxes[:, 2:])
    likeness: Floats = (_detail(_sampled(wholes, boxes, places)) * _detail(target)).sum(axis=(1, 2))
    return likeness


def _sampled(greys: Floats, boxes: Floats, places: Floats) -> Floats:
    """Each box is blurred in proportion to its size, so that a crop looks like its window."""

    def weights(start: Floats, length: Floats) -> Floats:
        wanted = (start[:, None] + length[:, None] * places).astype(np.float32)[..., None]
        blur = (_BLUR * length / _GRID).astype(np.float32)[:, None, None]
        near: Floats = np.maximum(1 - ((wanted - _PIXELS) / blur) ** 2 / 8, 0) ** 3
        return np.asarray(near / near.sum(axis=2, keepdims=True))

    part = weights(boxes[:, 1], boxes[:, 3]) @ greys @ weights(boxes[:, 0], boxes[:, 2]).mT
    return _unit(part - part.mean(axis=(1, 2), keepdims=True))


def _detail(grey: Floats) -> Floats:
    around = grey[:, :-2, 1:-1] + grey[:, 2:, 1:-1] + grey[:, 1:-1, :-2] + grey[:, 1:-1, 2:]
    return _unit(4 * grey[:, 1:-1, 1:-1] - around, least_length=1e-6)


def _unit(squares: Floats, least_length: float = 1) -> Floats:
    """Under `least_length` there is only rounding, which must not be blown up."""
    lengths = np.linalg.norm(squares, axis=(-2, -1), keepdims=True)
    unit: Floats = squares / np.maximum(lengths, least_length)
    return unit
