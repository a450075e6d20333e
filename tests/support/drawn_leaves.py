"""Drawings of leaves, for tests and for the manual's pictures. Neighbouring kinds look alike."""

import io

import numpy as np
from PIL import Image, ImageDraw

# Whether it is shaped like a hand; then its lobes, their depth, how pointed they are, its width.
SHAPES = {
    "Acer campestre": (True, 5, 0.36, 0.35, 1.0),
    "Acer rubrum": (True, 5, 0.40, 0.75, 0.9),
    "Betula pendula": (False, 16, 0.10, 0.9, 0.72),
    "Fagus sylvatica": (False, 7, 0.04, 0.3, 0.56),
    "Quercus petraea": (False, 6, 0.30, 0.1, 0.52),
    "Quercus robur": (False, 5, 0.40, 0.1, 0.52),
    "Salix alba": (False, 22, 0.06, 0.9, 0.18),
    "Ulmus minor": (False, 13, 0.09, 0.9, 0.56),
}
_SIDE, _DRAWN_LARGER = 224, 3


def drawn_leaf(species, seed):
    """A JPEG. No two seeds give the same leaf."""
    rng = np.random.default_rng([seed, list(SHAPES).index(species)])
    palmate, lobes, depth, pointed, width = SHAPES[species]
    depth, width = depth * rng.normal(1, 0.16), width * rng.normal(1, 0.08)
    pointed = np.clip(pointed + rng.normal(0, 0.2), 0, 1)

    def edge(phase):
        round_lobes, teeth = np.abs(np.sin(np.pi * phase)), 1 - np.abs(2 * (phase % 1) - 1)
        return 1 - depth * (1 - (1 - pointed) * round_lobes - pointed * teeth)

    along = np.linspace(0, 1, 400)
    if palmate:
        angle = (along - 0.5) * 5.2
        reach = edge(along * lobes) * (1 - 0.06 * angle**2) * 1.25
        outline = np.r_[reach * (width * np.sin(angle) + 1j * np.cos(angle)) - 0.3j, -0.45j]
        veins = [(-0.4j, outline[(2 * lobe + 1) * 200 // lobes]) for lobe in range(lobes)]
    else:
        lobes += rng.integers(-1, 2)
        half = width * np.sin(np.pi * along ** rng.normal(0.85, 0.08)) * edge(along * lobes)
        side = half + 1j * (2 * along - 1)
        outline = np.r_[side, -side[::-1].conj()]
        veins = [(-1j, 1j)] + [
            (1j * (side[at].imag - 0.2), sign * 0.85 * half[at] + 1j * side[at].imag)
            for at in range(70, 360, 50)
            for sign in (-1, 1)
        ]

    size = _SIDE * _DRAWN_LARGER
    turn = np.exp(1j * rng.normal(0, 0.6)) * size * rng.uniform(0.27, 0.35)
    centre = size * complex(*rng.uniform(0.45, 0.55, 2))

    def placed(points):
        return [(point.real, point.imag) for point in centre - turn * np.asarray(points)]

    green = np.array([70, 120, 45]) + rng.normal(0, 11, 3)
    image = Image.new("RGB", (size, size), tuple(rng.integers(228, 242, 3).tolist()))
    pen = ImageDraw.Draw(image)
    pen.line(placed([-0.4j, -1.3j]), fill=(105, 90, 50), width=7)
    pen.polygon(placed(outline), fill=tuple(green.astype(int).tolist()))
    for vein in veins:
        pen.line(placed(vein), fill=tuple((green + 45).astype(int).tolist()), width=3)
    jpeg = io.BytesIO()
    image.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS).save(jpeg, "JPEG", quality=70)
    return jpeg.getvalue()
