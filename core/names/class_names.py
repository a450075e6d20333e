"""Class names: when two spellings are the same."""

import re
import unicodedata
from collections.abc import Sequence

MERGED_BY = " + "
"""What stands between the names of merged classes."""
TIDYMODELS_PREFIX = ".pred_"
# Beside a digit, a dot or a hyphen may be part of a number.
_PUNCTUATION = re.compile(r"(?<!\d)\.(?!\d)|(?<=[^\W\d])[-'](?=[^\W\d])")


def name_key(name: str) -> str:
    """The name without case, underscores, extra spaces or a choice of how to encode accents.

    >>> name_key(" Acer_RUBRUM")
    'acer rubrum'
    """
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").casefold().split())


def loose_key(name: str) -> str:
    """As `name_key`, and without the marks that R changes in a header or that a typist adds.

    >>> loose_key(".pred_Capsella.bursa.pastoris"), loose_key("Capsella bursa-pastoris.")
    ('capsella bursa pastoris', 'capsella bursa pastoris')
    """
    name = re.sub('[‘’“”"]', "'", name)
    return name_key(_PUNCTUATION.sub(" ", name.removeprefix(TIDYMODELS_PREFIX))) or name


def some_of(items: Sequence[object], most: int = 5) -> str:
    """The first few names, for a message.

    >>> some_of("abc", most=2)
    'a, b and 1 more'
    """
    shown = ", ".join(map(str, items[:most]))
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown
