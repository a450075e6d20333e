"""Finding the name that a person means, from what they have typed of it."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from shortlist.core import Scores
from shortlist.core.names.class_names import name_key
from shortlist.core.names.matching import NameIndex
from shortlist.workflows.identify.common_names import NO_COMMON_NAMES, CommonNames


@dataclass(frozen=True)
class Found:
    matches: list[str]
    """The names that the text spells, or begins. The best is first."""
    similar: list[str]
    """Spelt almost alike. They may be other species, so none is taken without being chosen."""
    new: str
    """The text as a new name, unless it is a known one."""


class NameSearch:
    """Of two equally good matches, the one given earlier comes first.

    >>> search = NameSearch(["Quercus alba", "Quercus bicolor", "Acer saccharinum"])
    >>> search.find("Quercus bi").matches, search.find("q al").matches
    (['Quercus bicolor'], ['Quercus alba'])
    >>> search.find("quercus alba L.")
    Found(matches=['Quercus alba'], similar=[], new='')
    >>> search.find("Acer saccharum")
    Found(matches=[], similar=['Acer saccharinum'], new='Acer saccharum')
    """

    def __init__(self, names: Iterable[str], common: CommonNames = NO_COMMON_NAMES) -> None:
        self.names, self.common = [name for name in dict.fromkeys(names) if name], common
        self._common_keys = {name: name_key(common.of(name)) for name in self.names}
        self._index = NameIndex(self.names)
        self._keys = {name: name_key(name) for name in self.names}

    def find(self, text: str) -> Found:
        text, key = " ".join(text.split()), name_key(text)
        if not key:
            return Found([], [], "")
        same = [self.names[column] for column in self._index.columns(text)]
        same.sort(key=lambda name: name != text)
        begun = [name for name, known in self._keys.items() if known.startswith(key)]
        abridged = [name for name, known in self._keys.items() if _abridges(key, known)]
        same += [name for name, known in self._common_keys.items() if known == key]
        called = [name for name, known in self._common_keys.items() if _abridges(key, known)]
        matches = list(dict.fromkeys([*same, *begun, *abridged, *called]))
        close = [] if matches else get_close_matches(key, set(self._keys.values()), cutoff=0.75)
        similar = [name for near in close for name, known in self._keys.items() if known == near]
        return Found(matches, similar, "" if same else text)


def _abridges(typed: str, name: str) -> bool:
    """Whether each typed word begins one of the name's, in order."""
    words = iter(name.split())
    return all(any(word.startswith(start.rstrip(".")) for word in words) for start in typed.split())


def likeliest_first(scores: Scores, row: int) -> list[str]:
    order = (-scores.take([row]).to_dense()[0]).argsort(kind="stable")
    return [scores.classes[column] for column in order]
