"""Class names: when two are the same, and how two lists of them line up."""

import unicodedata
from collections.abc import Iterable, Sequence

from shortlist.core.errors import InputError

MERGED_BY = " + "
"""What stands between the names of merged classes."""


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


def matching_columns(
    known: Sequence[str] | None, classes: Sequence[str], *, need_names: bool
) -> Sequence[int]:
    """For each of `classes`, its column among `known`; an error unless they are the same classes.

    Where one side has no names the columns go by position, unless `need_names` forbids it.

    >>> matching_columns(["ash", "elm"], ["Elm", "ash"], need_names=True)
    [1, 0]
    """
    in_place = range(len(classes))
    if known is None or tuple(known) == tuple(classes):
        return in_place
    remedy = "Use scores over the same classes."
    if len(known) != len(classes):
        raise InputError(f"Expected {len(known):,} classes, but found {len(classes):,}. {remedy}")
    if not need_names and tuple(map(str, in_place)) in (tuple(known), tuple(classes)):
        return in_place
    names = ClassNames(known)
    found = [names.columns(name) for name in classes]
    for name, columns in zip(classes, found, strict=True):
        if not columns:
            raise InputError(f"The class “{name}” is on one side and not the other. {remedy}")
    if sorted(columns[0] for columns in found) != list(in_place):
        raise InputError(
            "Two classes share a name, so they cannot be matched in another order. Put the "
            "columns in the same order."
        )
    return [columns[0] for columns in found]


def some_of(items: Sequence[object], most: int = 5) -> str:
    """The first few names, for a message.

    >>> some_of("abc", most=2)
    'a, b and 1 more'
    """
    shown = ", ".join(map(str, items[:most]))
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown
