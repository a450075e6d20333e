"""The one name matcher, for classes, labels, checklists, taxonomies and folders."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from shortlist.core.errors import InputError
from shortlist.core.names.class_names import loose_key, name_key
from shortlist.core.names.species import SpeciesName, are_scientific

_Key = Callable[[str], str]


def _without_authority(name: str) -> str:
    return SpeciesName.of(name).key


def _species(name: str) -> str:
    return SpeciesName.of(name).species_key


def _genus(name: str) -> str:
    return SpeciesName.of(name).genus_key


def _epithet(name: str) -> str:
    return loose_key(name).partition(" ")[2]


class NameIndex:
    """Finds a name's columns by the closest spelling that any class has.

    >>> index = NameIndex(["Acer_Rubrum", "Mentha ×piperita L.", "Ulmus.minor"])
    >>> [index.columns(name) for name in ("Acer rubrum L.", "Mentha x piperita", "ulmus minor.")]
    [[0], [1], [2]]
    """

    def __init__(self, classes: Iterable[str]) -> None:
        self._classes = tuple(classes)
        self._by_key: dict[_Key, dict[str, list[int]]] = {}

    def columns(self, name: str) -> list[int]:
        found = self._sharing(str, name) or self._sharing(name_key, name)
        if found or not any(map(str.isalpha, name)):
            return found
        return self._sharing(loose_key, name) or self._related(_without_authority, name)

    def within(self, name: str) -> list[int]:
        """The classes that a checklist's entry allows: itself, all below it, or its species.

        >>> index = NameIndex(["Acer rubrum L.", "Acer saccharum subsp. nigrum", "Ulmus minor"])
        >>> index.within("Acer rubrum var. trilobum"), index.within("Acer saccharum Marshall")
        ([0], [1])
        >>> index.within("Acer spp.")
        [0, 1]
        """
        parsed = SpeciesName.of(name)
        if parsed.is_misapplied:
            return self._sharing(loose_key, name)
        if parsed.is_genus:
            wider = self._related(_genus, name)
        elif parsed.key == parsed.species_key:
            wider = self._related(_species, name)
        else:
            wider = self._related(_without_authority, parsed.species_key)
        spelt = [*self._sharing(loose_key, name), *self._related(_without_authority, name)]
        return sorted({*spelt, *wider})

    def with_epithet(self, epithet: str) -> list[int]:
        """The classes that have this after their genus."""
        return self._sharing(_epithet, f"genus {epithet}") if epithet else []

    @cached_property
    def _are_scientific(self) -> bool:
        return are_scientific(tuple(map(_in_botanical_case, self._classes)))

    def _related(self, key: _Key, name: str) -> list[int]:
        # In common names, the first word is no genus and a third is no authority.
        return self._sharing(key, name) if self._are_scientific else []

    def _sharing(self, key: _Key, name: str) -> list[int]:
        if key not in self._by_key:
            columns: dict[str, list[int]] = {}
            for column, known in enumerate(self._classes):
                columns.setdefault(key(known), []).append(column)
            self._by_key[key] = columns
        return self._by_key[key].get(key(name), [])


def _in_botanical_case(name: str) -> str:
    return loose_key(name).capitalize()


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
    names = NameIndex(known)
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


def columns_by_name(known: Sequence[str], classes: Sequence[str]) -> list[int]:
    """For each of `classes`, its column among `known`, or −1. The two must mostly overlap.

    >>> columns_by_name(["ash", "elm", "oak"], ["Oak", "yew", "ash"])
    [2, -1, 0]
    """
    names = NameIndex(known)
    found = [names.columns(name) for name in classes]
    shared = [column for columns in found for column in columns]
    if len(shared) != len({*shared}) or any(len(columns) > 1 for columns in found):
        raise InputError("Two classes share a name, so they cannot be matched. Rename one.")
    if 2 * len(shared) <= min(len(known), len(classes)):
        raise InputError(
            f"Only {len(shared):,} of the {len(classes):,} classes are among the {len(known):,} "
            "that were expected. Use scores from the same model."
        )
    return [columns[0] if columns else -1 for columns in found]
