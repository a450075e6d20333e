"""Forty JPEGs for each species."""

from drawn_leaves import SHAPES, drawn_leaf


def drawn_leaves():
    return {name: [drawn_leaf(name, seed) for seed in range(40)] for name in SHAPES}


def real_leaves(real_data):
    folders = sorted((real_data / "leaves").iterdir())
    return {f.name: [path.read_bytes() for path in sorted(f.iterdir())] for f in folders}
