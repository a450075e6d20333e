"""How much Shortlist takes in. Each is checked before the memory is asked for."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from shortlist.core import InputError

PHOTO_BYTES = 500_000_000
PIXELS = 250_000_000
LONG_TO_SHORT_SIDE = 100
ZIP_UNPACKED_BYTES = 100_000_000_000
ZIP_MEMBERS = 2_000_000
RULE_BYTES = 50_000_000
TYPED_CHARACTERS = 200
SMALLER_TABLE = "Split it, or save the scores as .npz."


@dataclass(frozen=True)
class ScoreLimits:
    array_bytes: int = 8_000_000_000
    """Of an .npy or .npz, unpacked."""
    array_entries: int = 1_000_000_000
    table_bytes: int = 1_000_000_000
    """Of a table or JSON file, unpacked."""
    table_cells: int = 100_000_000
    name_characters: float = 1_000
    """Of an id, a specimen or a class. NumPy stores each as long as the longest."""


PERSONAL = ScoreLimits()
STORED = ScoreLimits(name_characters=math.inf)
CLASSROOM = ScoreLimits(500_000_000, 50_000_000, 100_000_000, 10_000_000)


class Share(NamedTuple):
    """The bytes that one visitor to a classroom may take, and that all of them may."""

    each: int
    together: int


VISITORS = 300
VISITORS_DISK = Share(500_000_000, 20_000_000_000)
VISITORS_UPLOADS = Share(300_000_000, 3_000_000_000)
DISK_LEFT_TO_THE_HOST = 1_000_000_000
STORED_FOR_A_PHOTO = 50_000
"""Its small picture and what a model saw in it, apart from the file itself."""


def check(amount: int, limit: float, what: str, remedy: str) -> None:
    if amount > limit:
        raise InputError(f"It has {amount:,} {what}, and the limit is {limit:,}. {remedy}")


def readable(name: str | Path) -> str:
    """A file's name or a command's argument may hold bytes that are no UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def checked_name(typed: str) -> str:
    if not 0 < len(name := readable(typed).strip()) <= TYPED_CHARACTERS:
        raise InputError(f"Give a name of 1 to {TYPED_CHARACTERS} characters.")
    return name
