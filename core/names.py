"""When two spellings are the same name."""

import unicodedata
from collections.abc import Iterable


def name_key(name: str) -> str:
    """The name without case, underscores, extra spaces or a choice of how to encode accents.

    >>> name_key(" Acer_RUBRUM")
    'acer rubrum'
    """
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").casefold().split())


class ClassNames:
    """Finds columns by name: by exact spelling if there is one, and otherwise by `name_key`."""

    def __init__(self, classes: Iterable[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for column, name in enumerate(classes):
            self._exact.setdefault(name, []).append(column)
            self._loose.setdefault(name_key(name), []).append(column)

    def columns(self, name: str) -> list[int]:
        return self._exact.get(name) or self._loose.get(name_key(name), [])
