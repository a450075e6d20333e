"""The default dataset: scikit-learn's handwritten digits, scored by a small ensemble."""

import contextlib
import zipfile
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from shortlist.core import InputError, Scores
from shortlist.core.numerics.arrays import Ints
from shortlist.data.dataset import Dataset
from shortlist.data.photos.images import thumbnail
from shortlist.data.store.atomic import atomic_file
from shortlist.data.store.workspace import Workspace

NAME = "Handwritten digits"
_CLASSES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TRAINING_ROWS = 80
_MEMBERS = 5
_INK_LEVELS = 16
_CACHE = "digits-1.npz"  # Change the number with the recipe.


@dataclass(frozen=True, eq=False)
class _DigitPictures:
    ink: Ints

    def get(self, row: int, /) -> bytes:
        grey = (255 - self.ink[row] * (255 / _INK_LEVELS)).astype(np.uint8)
        return thumbnail(Image.fromarray(grey).resize((256, 256), Image.Resampling.NEAREST))

    def __len__(self) -> int:
        return len(self.ink)


def digits(workspace: Workspace) -> Dataset:
    path = workspace.cache_path(_CACHE)
    try:
        with np.load(path) as cached:
            arrays = dict(cached)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        arrays = _train_and_score()
        # Without a writable workspace the digits are simply scored at every start.
        with contextlib.suppress(InputError), atomic_file(path) as file:
            np.savez(file, **arrays)
    ids = [f"digit {row}" for row in arrays["rows"]]
    return Dataset(
        id="digits",
        name=NAME,
        provenance=(
            "Real handwriting, from scikit-learn’s copy of the UCI digits (Alpaydin and Kaynak). "
            f"{_MEMBERS} logistic regressions learnt from {_TRAINING_ROWS} digits and scored the "
            "rest, which they never saw."
        ),
        scores=Scores(arrays["probs"], classes=_CLASSES, labels=arrays["labels"], ids=ids),
        pictures=_DigitPictures(arrays["ink"]),
    )


def _train_and_score() -> dict[str, Any]:
    # Imported here because it takes a second, and a start with a warm cache does not need it.
    from sklearn.datasets import load_digits
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import train_test_split

    ink, labels = load_digits(return_X_y=True)
    features = ink / _INK_LEVELS
    train, rest = train_test_split(
        np.arange(len(labels)), train_size=_TRAINING_ROWS, stratify=labels, random_state=0
    )
    rest.sort()
    # Random row weights vary the members as a bootstrap would, without ever losing a class.
    # C = 100 makes the ensemble about as confident as it is accurate.
    weights = np.random.default_rng(0).exponential(size=(_MEMBERS, _TRAINING_ROWS))
    members = [
        LogisticRegression(C=100, max_iter=1000)
        .fit(features[train], labels[train], sample_weight=weight)
        .predict_proba(features[rest])
        for weight in weights
    ]
    return {
        "probs": np.array(members),
        "labels": labels[rest],
        "rows": rest,
        "ink": ink[rest].reshape(-1, 8, 8).astype(np.uint8),
    }
