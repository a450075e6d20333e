"""What a name that a person gave amounts to: how sure they were, and of which rank."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from shortlist.core.names.species import SpeciesName, are_scientific

_DOUBT = re.compile(r"(?<![^\s_])(cf|cfr|aff)(?:\.|(?=[\s_]))[\s_]*|\?", re.IGNORECASE)
# The endings that the codes of nomenclature fix. Plants and animals use the last two differently.
_RANK_ENDINGS = {
    "aceae": "family", "oideae": "subfamily", "eae": "tribe", "ales": "order", "opsida": "class",
    "phyta": "phylum", "idae": "", "inae": "",
}  # fmt: skip
_OLD_FAMILIES = {
    "Compositae", "Cruciferae", "Gramineae", "Guttiferae", "Labiatae", "Leguminosae", "Palmae",
    "Umbelliferae",
}  # fmt: skip
_GENUS_ENDING = re.compile(r"(a|um|us|is|es|as|os|ys|on|ix|ex|ago)$")
# With these, “Virginia creeper” is not taken for a genus and an epithet.
_ENGLISH_PLANTS = {
    "alder", "apple", "ash", "aspen", "bean", "beech", "berry", "birch", "bush", "cedar", "cherry",
    "clover", "creeper", "daisy", "elder", "elm", "fern", "fig", "fir", "flower", "grape", "grass",
    "gum", "holly", "ivy", "laurel", "leaf", "lily", "lime", "maple", "mint", "moss", "oak",
    "orchid", "palm", "pea", "pine", "plant", "plum", "poplar", "poppy", "rose", "rush", "sage",
    "sedge", "spruce", "thistle", "tree", "vine", "weed", "willow",
}  # fmt: skip


@dataclass(frozen=True)
class GivenName:
    """
    >>> given = GivenName.of("Acer cf. rubrum L.")
    >>> given.taxon, given.qualifier, given.genus, given.rank
    ('Acer rubrum L.', 'cf. rubrum', 'Acer', 'species')
    """

    taxon: str
    """Without any sign of doubt, or “sp.”."""
    qualifier: str = ""
    rank: str = ""
    genus: str = ""
    epithets: tuple[str, ...] = ()
    authority: str = ""
    is_above_species: bool = False

    @staticmethod
    def of(text: str, known: tuple[str, ...] = ()) -> "GivenName":
        """`known` are the model's names, which help to tell Latin from another language."""
        taxon, qualifier = _without_doubt(text)
        name = SpeciesName.of(taxon)
        latin, authority = name.latin, name.authority
        is_open = name.is_genus and name.bare != latin[0]
        if len(latin) == 1 and (rank := _rank_above_genus(latin[0])) is not None:
            taxon = latin[0] if is_open else taxon
            return GivenName(taxon, qualifier, rank, authority=authority, is_above_species=True)
        if not _is_latin(name, known):
            return GivenName(taxon, qualifier, is_above_species=is_open)
        if name.is_cross:
            genera = {word for word in latin if word[0].isupper()}
            return GivenName(taxon, qualifier, genus=latin[0] if len(genera) == 1 else "")
        taxon = latin[0] if is_open else taxon
        genus, *epithets = latin
        return GivenName(
            taxon, qualifier, name.rank, genus, tuple(epithets), authority, not epithets
        )


def is_firm(text: str, known: tuple[str, ...]) -> bool:
    """Whether it names one species without doubt. So does any name that the model has.

    >>> names = "Acer rubrum", "Acer cf. rubrum", "Acer", "Fagaceae"
    >>> [is_firm(name, ("Acer opalus",)) for name in names]
    [True, False, False, False]
    """
    given = GivenName.of(text, known)
    return not given.qualifier and (not given.is_above_species or text in known)


def doubted(name: str, known: tuple[str, ...] = ()) -> str:
    """
    >>> doubted("Acer rubrum"), doubted("Red oak"), doubted("Acer cf. rubrum")
    ('Acer cf. rubrum', 'cf. Red oak', 'Acer cf. rubrum')
    """
    given = GivenName.of(name, known)
    if given.qualifier:
        return name
    if given.epithets and name.startswith(f"{given.genus} "):
        return name.replace(" ", " cf. ", 1)
    return f"cf. {name}"


def genus_only(name: str, known: tuple[str, ...] = ()) -> str:
    """Empty if the name does not show its genus."""
    genus = GivenName.of(name, known).genus
    return genus and f"{genus} sp."


def _without_doubt(text: str) -> tuple[str, str]:
    if (sign := _DOUBT.search(text)) is None:
        return text, ""
    taxon, after = " ".join(_DOUBT.sub("", text).split()), text[sign.end() :]
    if sign[1] is None:
        return taxon, "?"
    bare = SpeciesName.of(taxon).bare.replace("_", " ").split()
    words = [word for word in after.replace("_", " ").split() if word in bare]
    return taxon, " ".join([f"{sign[1].lower()}.", *words])


def _rank_above_genus(word: str) -> str | None:
    if word in _OLD_FAMILIES:
        return "family"
    endings = _RANK_ENDINGS.items() if word[0].isupper() else ()
    return next((rank for ending, rank in endings if word.endswith(ending)), None)


def _is_latin(name: SpeciesName, known: tuple[str, ...]) -> bool:
    latin = name.latin
    if not latin or not latin[0][0].isupper():
        return False
    if name.is_scientific or latin[0] in _genera(known):
        return True
    if _ENGLISH_PLANTS.intersection(word.lower() for word in latin):
        return False
    ends_as_a_genus = bool(_GENUS_ENDING.search(latin[0]))
    if len(latin) == 1:
        said_so = name.is_genus and name.bare != latin[0]
        return said_so or (ends_as_a_genus and are_scientific(known))
    return name.is_binomial and (ends_as_a_genus or bool(name.authority))


@lru_cache(maxsize=32)
def _genera(names: Sequence[str]) -> frozenset[str]:
    scientific = names if are_scientific(tuple(names)) else ()
    return frozenset(word for name in scientific for word in SpeciesName.of(name).latin[:1])
