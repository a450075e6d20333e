"""How much Shortlist takes in. Each is checked before the memory is asked for."""

import math
from dataclasses import dataclass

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


def check(amount: int, limit: float, what: str, remedy: str) -> None:
    if amount > limit:
        raise InputError(f"It has {amount:,} {what}, and the limit is {limit:,}. {remedy}")


def checked_name(typed: str) -> str:
    if not 0 < len(name := typed.strip()) <= TYPED_CHARACTERS:
        raise InputError(f"Give a name of 1 to {TYPED_CHARACTERS} characters.")
    return name
