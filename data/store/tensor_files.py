"""Arrays in safetensors files, each with a checksum, since the format has none of its own."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.store.atomic import atomic_file


def write_tensors(path: Path, tensors: Mapping[str, Floats | Ints]) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
    with atomic_file(path) as file:
        file.write(save(arrays, {name: _checksum(array) for name, array in arrays.items()}))


def read_tensors(path: Path, *names: str) -> list[NDArray[Any]]:
    """Raises ValueError for an array that has changed since it was written."""
    with safe_open(path, "numpy") as file:
        checksums, arrays = file.metadata() or {}, [file.get_tensor(name) for name in names]
    for name, array in zip(names, arrays, strict=True):
        if name in checksums and checksums[name] != _checksum(array):
            raise ValueError(f"its {name} do not match their checksum")
    return arrays


def _checksum(array: NDArray[Any]) -> str:
    return hashlib.sha256(array.data).hexdigest()
