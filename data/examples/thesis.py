"""Examples 1 to 4 of Lorieul (2020, chapter 4), and a photo to try. None needs a download."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from shortlist.core import Scores
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import Photo, find_photos

THESIS_EXAMPLES = {
    1: ("always two candidates", "Every sample is torn between two classes."),
    2: (
        "one, two or three",
        "A third of the samples are certain, a third are torn between two classes and a third "
        "between three.",
    ),
    3: ("few easy samples", "As example 2, but only 3% of the samples are certain."),
    4: ("no easy samples", "As example 2, but the easiest samples have a strong second class too."),
}

# The fewest rows in which every zone's weight and labels come out whole.
_ROWS = 1800
_CERTAIN = [1, 0, 0, 0, 0, 0]
_LEANING = [2 / 3 + 0.01, 1 / 3 - 0.01, 0, 0, 0, 0]
_PAIR = [0, 1 / 2, 1 / 2, 0, 0, 0]
_TRIPLE = [0, 0, 0, 1 / 3, 1 / 3, 1 / 3]
_ZONES: dict[int, list[tuple[int, Sequence[float]]]] = {
    2: [(600, _CERTAIN), (600, _PAIR), (600, _TRIPLE)],
    3: [(54, _CERTAIN), (1146, _PAIR), (600, _TRIPLE)],
    4: [(600, _LEANING), (600, _PAIR), (600, _TRIPLE)],
}


def thesis_example_id(number: int) -> str:
    return f"example-{number}"


def thesis_example_name(number: int) -> str:
    return f"Example {number}: {THESIS_EXAMPLES[number][0]}"


def thesis_example(number: int) -> Dataset:
    rng = np.random.default_rng(number)
    probs, labels = _pairs(rng) if number == 1 else _zones(number)
    order = rng.permutation(_ROWS)
    return Dataset(
        id=thesis_example_id(number),
        name=thesis_example_name(number),
        provenance=f"Simulated, after Lorieul (2020). {THESIS_EXAMPLES[number][1]}",
        scores=Scores(probs[order], classes=list("ABCDEF"), labels=labels[order]),
        exact=True,
    )


def _pairs(rng: np.random.Generator) -> tuple[Floats, Ints]:
    rows = np.arange(_ROWS)
    first, q = 2 * (rows % 3), rng.uniform(0.35, 0.65, _ROWS)
    probs = np.zeros((_ROWS, 6))
    probs[rows, first], probs[rows, first + 1] = q, 1 - q
    return probs, first + (rng.random(_ROWS) >= q)


def _zones(number: int) -> tuple[Floats, Ints]:
    """Each zone's labels are in the exact proportions of its probabilities."""
    probs = [np.tile(row, (count, 1)) for count, row in _ZONES[number]]
    labels = [
        np.repeat(np.arange(6), np.rint(np.multiply(row, count)).astype(int))
        for count, row in _ZONES[number]
    ]
    return np.concatenate(probs), np.concatenate(labels)


def sample_flower() -> Photo:
    """The photo that ships with scikit-learn, found without paying for that library's import."""
    package = find_spec("sklearn")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("scikit-learn is not installed")
    return find_photos(Path(package.origin).parent / "datasets" / "images" / "flower.jpg")[0]
