"""Finding the name that a person means, from what they have typed of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from shortlist.core import Scores
from shortlist.core.names.class_names import name_key
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.taxon_names import TaxonName
from shortlist.workflows.records.common_names import NO_COMMON_NAMES, CommonNames


@dataclass(frozen=True)
class Found:
    matches: list[str]
    """The names that the text spells, or begins. The best is first."""
    similar: list[str]
    """Spelt almost alike. They may be other species, so none is taken without being chosen."""
    new: str
    """The text as a new name, unless it is a known one."""

    @property
    def meant(self) -> str:
        """What Enter saves. A new name must be chosen, unless it is whole and like no other."""
        if self.matches or self.similar or not self.new:
            return next(iter(self.matches), "")
        name = TaxonName.of(self.new)
        return self.new if name.epithet or name.is_above_species else ""


class NameSearch:
    """Finds names from a few typed letters. Of two equal matches, the earlier comes first.

    >>> search = NameSearch(["Quercus alba", "Quercus bicolor", "Acer saccharinum"])
    >>> search.find("Quercus bi").matches, search.find("q al").matches
    (['Quercus bicolor'], ['Quercus alba'])
    >>> search.find("quercus alba L.")
    Found(matches=['Quercus alba'], similar=[], new='')
    >>> search.find("Acer saccharum")
    Found(matches=[], similar=['Acer saccharinum'], new='Acer saccharum')
    """

    def __init__(
        self, names: Iterable[str], common: CommonNames = NO_COMMON_NAMES, *, genera: bool = True
    ) -> None:
        """Without `genera`, a genus alone is no answer."""
        self._genera = genera
        self.names, self.common = [name for name in dict.fromkeys(names) if name], common
        self._common_keys = {name: name_key(common.of(name)) for name in self.names}
        self._index = NameIndex(self.names)
        self._keys = {name: name_key(name) for name in self.names}

    def find(self, text: str) -> Found:
        text, key = " ".join(text.split()), name_key(text)
        if not key:
            return Found([], [], "")
        if (name := TaxonName.of(text)).qualifier and text not in self._keys:
            return self._with_doubt(name)
        same = [self.names[column] for column in self._index.columns(text)]
        same.sort(key=lambda name: name != text)
        if not same and name.rank == "genus" and name.taxon != text:
            return self._any_species(name)
        begun = [name for name, known in self._keys.items() if known.startswith(key)]
        abridged = [name for name, known in self._keys.items() if _abridges(key, known)]
        same += [name for name, known in self._common_keys.items() if known == key]
        called = [name for name, known in self._common_keys.items() if _abridges(key, known)]
        partly = sorted([*begun, *abridged, *called], key=_has_doubt)
        matches = list(dict.fromkeys([*same, *partly]))
        if not same and (whole := self._species_within(text, [*begun, *abridged])):
            return Found([whole, *matches], [], "") if self._genera else Found([], matches, text)
        if not same and (genus := self._genus_spelt(key, begun)):
            species = [name for name in matches if name != genus]
            return Found([genus, *species], [], "") if self._genera else Found([], species, text)
        close = [] if matches else get_close_matches(key, set(self._keys.values()), cutoff=0.75)
        similar = [name for near in close for name, known in self._keys.items() if known == near]
        return Found(matches, similar, "" if same else text)

    def _any_species(self, name: TaxonName) -> Found:
        """In “Prunus sp.”, the last word does not begin “spinosa”. In “Pr sp” it does."""
        key, genus = name_key(name.text), f"{name_key(name.genus)} "
        of_it = [each for each, known in self._keys.items() if known.startswith(genus)]
        abridged = [each for each, known in self._keys.items() if _abridges(key, known)]
        if not (of_it or name.text.endswith(".")):
            return Found(abridged, [], name.text)
        if not self._genera:
            return Found([], of_it, name.text)
        whole = name.text if name.text.endswith(")") else f"{name.genus} sp."
        return Found([*dict.fromkeys([whole, *of_it])], [], "")

    def _species_within(self, text: str, longer: list[str]) -> str:
        """A whole species means itself, and not a subspecies, hybrid or doubt that holds it."""
        typed = TaxonName.of(text[:1].upper() + text[1:])
        words = {typed.genus.casefold(), typed.epithet}
        is_within = any(words <= set(re.findall(r"[\w-]+", self._keys[name])) for name in longer)
        is_whole = typed.epithet and not typed.infraspecific_epithet and "." not in typed.text
        return typed.text if is_whole and is_within else ""

    def _genus_spelt(self, key: str, begun: list[str]) -> str:
        """A whole genus means that genus, and not the first of its species."""
        of_it = (name for name in begun if self._keys[name].partition(" ")[0] == key)
        genera = (TaxonName.of(name, tuple(begun)).genus for name in of_it)
        return next((f"{genus} sp." for genus in genera if genus), "")

    def _with_doubt(self, name: TaxonName) -> Found:
        """No match may drop the doubt that was typed."""
        if self._index.columns(name.taxon) and not name.is_above_species:
            return Found([name.text], [], "")
        return Found([], [], name.text)


def _has_doubt(name: str) -> bool:
    return bool(TaxonName.of(name).qualifier)


def _abridges(typed: str, name: str) -> bool:
    """Whether each typed word begins one of the name's, in order."""
    words = iter(name.split())
    return all(any(word.startswith(start.rstrip(".")) for word in words) for start in typed.split())


def likeliest_first(scores: Scores, row: int) -> list[str]:
    order = (-scores.take([row]).to_dense()[0]).argsort(kind="stable")
    return [scores.classes[column] for column in order]
