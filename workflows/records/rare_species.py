"""The workspace's rare species, under every name that a record may give them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from difflib import SequenceMatcher

from shortlist.core import InputError
from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.limits import checked_name
from shortlist.data.records.store import RecordStore
from shortlist.workflows.records.named_photos import determinations_in
from shortlist.workflows.records.phrases import Phrases, words_in

_GENDER = re.compile(r"(us|um|a|is|e)$")


def mark_rare(store: RecordStore, names: Iterable[str]) -> None:
    """No record says which family it is of, so a rare family would seem to be safe and not be."""
    names = [*map(checked_name, names)]
    for name in map(_read, names):
        if name.rank and not name.genus:
            raise InputError(
                f"{name.text} is wider than a genus. Mark each of its rare genera or species."
            )
    store.log.set_rare(names)


class RareSpecies(Phrases):
    """A slip of the pen, or a common name, counts as the species that was meant."""

    def __init__(self, store: RecordStore) -> None:
        marked = {*map(_species_in, store.log.rare_species())}
        if marked:
            given = {_species_in(each.name.text) for each in determinations_in(store).values()}
            marked |= {name for name in given for rare in marked if _is_a_slip(name, rare)}
            marked |= _also_called(marked, _common_names(store))
        super().__init__(marked)
        self._genera = {name.genus for name in map(_read, marked)} - {""}

    def may_include(self, name: TaxonName) -> bool:
        """Whether it is of a rare species' genus, which may be cut short as in “T. ovatum”."""
        if name.genus.endswith("."):
            return any(self.occur_in(f"{genus} {name.epithet}") for genus in self._genera)
        return any(genus.casefold() in words_in(name.text) for genus in self._genera)


def _is_a_slip(one: str, other: str) -> bool:
    """Whether they differ by one letter, by a swap of two, or by a Latin ending.

    >>> [_is_a_slip("Acer saccharum", it) for it in ("Acer sacharum", "Acer saccharinum")]
    [True, False]
    """
    if " " not in one or abs(len(one) - len(other)) > 1:  # Two genera may be that alike.
        return False
    n_alike = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return n_alike >= max(len(one), len(other)) - 1 or _GENDER.sub("", one) == _GENDER.sub(
        "", other
    )


def _common_names(store: RecordStore) -> list[tuple[str, str]]:
    pairs = [*store.log.common_names().items()]
    for checklist in store.workspace.items("checklist"):
        with suppress(InputError):
            pairs += store.workspace.record("checklist", checklist).get("common_names", {}).items()
    return pairs


def _also_called(marked: set[str], pairs: list[tuple[str, str]]) -> set[str]:
    rare, spelt = Phrases(marked), {*map(words_in, marked)}
    common = {called for name, called in pairs if rare.occur_in(name)}
    return common | {_species_in(name) for name, called in pairs if words_in(called) in spelt}


def _read(text: str) -> TaxonName:
    return TaxonName.of(text[:1].upper() + text[1:])


def _species_in(text: str) -> str:
    """Or else its genus, so that no author, doubt or subspecies keeps a name from matching."""
    name = _read(text)
    if name.epithet or name.rank == "genus":
        return f"{name.genus} {name.epithet}".strip()
    return name.taxon
