"""How much of the host's disk a classroom's visitors may fill."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from shortlist.core import InputError
from shortlist.data import limits


def check_share(folder: Path, n_bytes: int) -> None:
    """`folder` is one visitor's, and those beside it are the others'."""
    each, together = limits.VISITORS_DISK
    if (used := _size_of(folder)) + n_bytes > each:
        raise InputError(
            f"That takes {n_bytes / 1e6:,.0f} MB, and you have used {used / 1e6:,.0f} of the "
            f"{each / 1e6:,.0f} MB that a classroom keeps for each visitor. Add less, or delete a "
            "survey or a dataset."
        )
    free = shutil.disk_usage(folder.parent).free - limits.DISK_LEFT_TO_THE_HOST
    if n_bytes > min(free, together - _size_of(folder.parent)):
        raise InputError(
            "The classroom has no room left for that. Delete a survey or a dataset, or tell your "
            "teacher."
        )


def _size_of(folder: Path) -> int:
    total = 0
    for parent, _, files in os.walk(folder):
        for name in files:
            with suppress(FileNotFoundError):  # Another visit is deleting it.
                total += Path(parent, name).stat().st_size
    return total
