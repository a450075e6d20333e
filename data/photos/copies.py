"""Copies among a dataset's pictures: the same file, or one resized, saved again or brightened."""

import hashlib
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image

from shortlist.core.heads.folds import linked
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import row_blocks
from shortlist.data.photos.pictures import Pictures

_COARSE, _FINE = 12, 24
_LEAST_COARSE_LIKENESS = 0.98
_LEAST_LIKENESS = 0.95
_MOST_CANDIDATES = 20


@dataclass(frozen=True)
class Copies:
    rows: tuple[int, ...]
    exact: bool
    conflicting: bool
    """Whether they have different labels."""


def find_copies(
    n_rows: int,
    digests: tuple[str, ...] | None,
    pictures: Pictures,
    labels: Ints | None,
) -> list[Copies]:
    """Those with conflicting labels first, and exact ones before near ones."""
    keys, rows, coarse, fine = list(digests or [""] * n_rows), [], [], []
    for row in range(n_rows if len(pictures) else 0):
        if (jpeg := pictures.get(row)) is not None:
            keys[row] = keys[row] or hashlib.sha256(jpeg).hexdigest()
            if sketches := _sketches(jpeg):
                rows.append(row)
                coarse.append(sketches[0])
                fine.append(sketches[1])
    alike = _alike(np.array(coarse), np.array(fine)) if rows else []
    pairs = [(rows[first], rows[second]) for first, second in alike]

    members: dict[int, list[int]] = {}
    for row, group in enumerate(linked(keys, pairs=pairs).tolist() if any(keys) else ()):
        members.setdefault(group, []).append(row)
    found = [
        Copies(
            tuple(group),
            exact=len({keys[row] for row in group}) == 1,
            conflicting=labels is not None and len(set(labels[group].tolist()) - {-1}) > 1,
        )
        for group in members.values()
        if len(group) > 1
    ]
    return sorted(found, key=lambda copies: (not copies.conflicting, not copies.exact))


def _sketches(jpeg: bytes) -> tuple[Floats, Floats] | None:
    """Its broad shading, which finds candidates, and its fine detail, which confirms them.

    Detail is what tells apart two dark leaves in the middle of a white sheet.
    """
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG", "PNG"]) as image:
            grey = image.convert("L").convert("F")
    except OSError:
        return None
    coarse, fine = (
        np.asarray(grey.resize((side, side), Image.Resampling.BICUBIC)) for side in (_COARSE, _FINE)
    )
    detail = (
        4 * fine[1:-1, 1:-1] - fine[:-2, 1:-1] - fine[2:, 1:-1] - fine[1:-1, :-2] - fine[1:-1, 2:]
    )
    return _standardised(coarse), _standardised(detail)


def _standardised(pixels: Floats) -> Floats:
    centred = (pixels - pixels.mean()).ravel()
    unit: Floats = centred / max(float(np.linalg.norm(centred)), 1.0)
    return unit


def _alike(coarse: Floats, fine: Floats) -> list[tuple[int, int]]:
    pairs = []
    for block in row_blocks(len(coarse), len(coarse) // 8):
        likeness = coarse[block] @ coarse[: block.stop].T
        for second, similarities in enumerate(likeness, start=block.start):
            candidates = np.flatnonzero(similarities[:second] >= _LEAST_COARSE_LIKENESS)
            candidates = candidates[np.argsort(-similarities[candidates])[:_MOST_CANDIDATES]]
            confirmed = candidates[fine[candidates] @ fine[second] >= _LEAST_LIKENESS]
            pairs += [(first, second) for first in confirmed.tolist()]
    return pairs
