"""A matrix in an `.npy`, or in an uncompressed `.npz`, mapped into memory a window at a time."""

import struct
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.blocks import places_by

# Each window is unmapped after use, so neither resident memory nor address space builds up.
_WINDOW_BYTES = 1 << 24
_ZIP_HEADER = struct.Struct("<26xHH")


@dataclass(frozen=True)
class MappedMatrix:
    path: Path
    offset: int
    shape: tuple[int, int]
    dtype: np.dtype[Any]

    def read(self, rows: Ints) -> Floats:
        width = self.shape[1]
        values = np.empty((len(rows), width), np.float64 if self.dtype.itemsize > 4 else np.float32)
        row_bytes = width * self.dtype.itemsize
        for places in places_by(rows // max(1, _WINDOW_BYTES // row_bytes)):
            first, last = int(rows[places].min()), int(rows[places].max())
            start, shape = self.offset + first * row_bytes, (last - first + 1, width)
            values[places] = np.memmap(self.path, self.dtype, "r", start, shape)[
                rows[places] - first
            ]
        return values


def mapped(
    path: object, above: float | None, entry: zipfile.ZipInfo | None = None
) -> MappedMatrix | None:
    """The file's matrix, or that of one entry, if it has over `above` bytes and can be mapped."""
    if above is None or not isinstance(path, Path) or (entry and entry.compress_type):
        return None
    with path.open("rb") as file:
        if entry is not None:
            file.seek(entry.header_offset)
            file.seek(sum(_ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size))), 1)
        old = npy.read_magic(file) == (1, 0)
        shape, by_column, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
            file
        )
        offset = file.tell()
    if len(shape) != 2 or by_column or dtype.kind != "f" or shape[1] < 2:
        return None
    size = shape[0] * shape[1] * dtype.itemsize
    if size > above and offset + size > path.stat().st_size:
        raise InputError("The file is cut short. Copy or save it again.")
    return MappedMatrix(path, offset, (shape[0], shape[1]), dtype) if size > above else None
