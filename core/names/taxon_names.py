"""A name as a person gave it, read into its taxon, rank and qualifier."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import nameparser

from shortlist.core.names.class_names import name_key
from shortlist.core.names.species import SpeciesName, alternatives, are_scientific, parse

_DOUBT = re.compile(
    r"(?i)(?<![^\s_])(cf|cfr|aff|nr)(?:\.|(?=[\s_]))[\s_]*"
    r"|\(?(?:\?+|\b(?:prob\.|poss\.|probably\b|possibly\b))\)?"
)
_ANY_SPECIES = re.compile(
    r"[\s_]+(s?spp?|spec|species|indet|seedling|sapling|hybrid)\.?( \(\D+\))?$"
)
_TITLED = re.compile(r"[A-Z][a-z]+ (?!Linnaeus)[A-Z][a-z]+")
SHORT_GENUS = re.compile(r"([A-Z][a-z]?)\. ?(?=([x×] ?)?(?!sensu )[a-z-]{4,}( |$))")
"""The start of “Q. alba”, and not of an authority such as “L. f.” or “L. sensu lato”."""
_NO_ANSWER = re.compile(r"(?i)(unknown|unidentified|undetermined|indet|not)\b")
_RANKS = {"unranked": "", "infraspecific name": "subspecies", "infrageneric name": "subgenus"}
_OLD_FAMILIES = {
    "Compositae", "Cruciferae", "Gramineae", "Guttiferae", "Labiatae", "Leguminosae", "Palmae",
    "Umbelliferae",
}  # fmt: skip
# The parser takes any words for Latin, “Sugar beet” too. These tell the two apart.
_GENUS_ENDING = re.compile(r"(a|um|us|is|es|as|os|ys|on|ix|ex|ago)$")
_GENERA_ENDING_OTHERWISE = {
    "Acer", "Agave", "Aloe", "Amelanchier", "Ammi", "Anemone", "Aster", "Cakile",
    "Cardamine", "Cicer", "Cotoneaster", "Crambe", "Cyclamen", "Daphne", "Hippophae", "Jasione",
    "Liquidambar", "Muscari", "Nuphar", "Oenanthe", "Orobanche", "Papaver", "Secale", "Senecio",
    "Seseli", "Silene", "Thlaspi",
}  # fmt: skip
_EPITHET_ENDING = re.compile(r"([aio]|ae|ale|nse|[aeinopuy]s|or|um|ur|x|me|re|on)$")
_ENGLISH = {
    "alder", "american", "apple", "ash", "aspen", "bean", "beech", "beet", "berry", "birch",
    "black", "blue", "bush", "cedar", "cherry", "clover", "common", "creeper", "daisy", "dandelion",
    "eastern", "elder", "elm", "european", "fern", "field", "fig", "fir", "flower", "giant",
    "grape", "grass", "great", "green", "gum", "holly", "ivy", "laurel", "leaf", "lesser", "lily",
    "lime", "maple", "marsh", "meadow", "mint", "moss", "northern", "oak", "orchid", "pacific",
    "palm", "pea", "pine", "plant", "plum", "poison", "poplar", "poppy", "red", "rose", "rush",
    "sage", "sea", "sedge", "southern", "spruce", "sweet", "thistle", "tree", "vine", "water",
    "weed", "western", "white", "wild", "willow", "wood", "woodland", "yellow",
}  # fmt: skip


@dataclass(frozen=True)
class TaxonName:
    """
    >>> name = TaxonName.of("Acer cf. rubrum L.")
    >>> name.taxon, name.qualifier, name.genus, name.rank
    ('Acer rubrum L.', 'cf. rubrum', 'Acer', 'species')
    """

    text: str
    taxon: str
    """The text without any sign of doubt, or “sp.”."""
    qualifier: str = ""
    rank: str = ""
    genus: str = ""
    epithet: str = ""
    infraspecific_epithet: str = ""
    authorship: str = ""
    is_above_species: bool = False

    @staticmethod
    def of(text: str, known: tuple[str, ...] = ()) -> "TaxonName":
        """`known` are the model's names, which help to tell Latin from another language."""
        taxon, qualifier = _without_doubt(text)
        if _TITLED.fullmatch(taxon) and _is_a_binomial(taxon.capitalize()):
            taxon = taxon.capitalize()  # Or the parser would take the epithet for an author.
        first, *others = alternatives(taxon)
        name = _parsed(first, known)
        if not (others and name.epithet):
            return replace(_parsed(taxon, known), text=text, qualifier=qualifier)
        if any(other[:1].isupper() and not other.startswith(name.genus) for other in others):
            return TaxonName(text, taxon, "?", is_above_species=True)
        either = taxon.removeprefix(name.genus).strip()
        return TaxonName(text, name.genus, either, "genus", name.genus, is_above_species=True)

    @property
    def is_firm(self) -> bool:
        """Whether it names one species, or part of one, without doubt.

        >>> [TaxonName.of(text).is_firm for text in ("Acer rubrum", "Acer rubrum ?", "Fagaceae")]
        [True, False, False]
        """
        return not (self.qualifier or self.is_above_species)

    @property
    def is_surely_latin(self) -> bool:
        """Both words end as Latin ones do, and the second is in lower case, unlike “Costa Rica”."""
        ends_so = _could_be_a_genus(self.genus) and _EPITHET_ENDING.search(self.epithet)
        return bool(ends_so) and self.epithet in self.text

    @property
    def names_nothing(self) -> bool:
        """As “Unknown grass” or “not Poa annua”, which no recording scheme would take."""
        return bool(_NO_ANSWER.match(self.taxon))

    @property
    def species_key(self) -> str:
        """Equal for a species and its subspecies, however they are spelt."""
        return name_key(f"{self.genus} {self.epithet}" if self.epithet else self.taxon)

    @property
    def with_doubt(self) -> str:
        """
        >>> TaxonName.of("Acer rubrum").with_doubt, TaxonName.of("Red oak").with_doubt
        ('Acer cf. rubrum', 'cf. Red oak')
        """
        if self.qualifier:
            return self.text
        if self.epithet and self.text.startswith(f"{self.genus} "):
            return self.text.replace(" ", " cf. ", 1)
        return f"cf. {self.text}"


def with_whole_genera(names: list[str]) -> list[str]:
    """A flora shortens a genus that it has just named.

    >>> with_whole_genera(["Ranunculus acris", "Red clover", "R. repens L.", "Q. alba"])
    ['Ranunculus acris', 'Red clover', 'Ranunculus repens L.', 'Q. alba']
    """
    if not any(map(SHORT_GENUS.match, names)):
        return names
    whole, genera = list[str](), dict[str, str]()
    for name in names:
        if (short := SHORT_GENUS.match(name)) and short[1] in genera:
            name = f"{genera[short[1]]} {name[short.end() :]}"
        if not SHORT_GENUS.match(name) and (genus := TaxonName.of(name).genus):
            genera[genus[:1]] = genera[genus[:2]] = genus
        whole.append(name)
    return whole


def _is_a_binomial(text: str) -> bool:
    genus, epithet = text.split()
    is_latin = epithet not in _ENGLISH and SpeciesName.of(text).is_scientific
    return is_latin and _could_be_a_genus(genus)


def _could_be_a_genus(word: str) -> bool:
    return bool(_GENUS_ENDING.search(word)) or word in _GENERA_ENDING_OTHERWISE


def _without_doubt(text: str) -> tuple[str, str]:
    """The parser reads these signs in Latin names only, and gives no text without them."""
    if (sign := _DOUBT.search(text)) is None:
        return text, ""
    taxon, after = " ".join(_DOUBT.sub("", text).split()), text[sign.end() :]
    if sign[1] is None:
        return taxon, "?"
    bare = SpeciesName.of(taxon).bare.split()
    words = [word for word in after.replace("_", " ").split() if word in bare]
    return taxon, " ".join([f"{sign[1].lower()}.", *words])


def _parsed(text: str, known: tuple[str, ...]) -> TaxonName:
    taxon = _ANY_SPECIES.sub("", text)
    unread = TaxonName(text, taxon, is_above_species=taxon != text)
    if _NO_ANSWER.match(taxon):
        return replace(unread, is_above_species=True)
    try:
        parts = parse(taxon)
    except nameparser.UnparsableNameError as error:
        genera = {word for word in SpeciesName.of(taxon).latin if word[0].isupper()}
        is_cross = error.name_type == "FORMULA" and len(genera) == 1
        return replace(unread, genus=genera.pop()) if is_cross else unread
    if isinstance(parts, nameparser.Informal):  # “Carex sp. 2” is one species, as yet unnamed.
        return (
            replace(unread, rank="genus", genus=parts.taxon) if parts.rank == "SPECIES" else unread
        )
    first, epithet = parts.genus or parts.uninomial or "", parts.specific_epithet or ""
    rank, authorship = _rank_of(parts), parts.authorship_complete() or ""
    if not (first and taxon.lstrip("×x ").startswith(first)):
        return unread
    if parts.uninomial and (rank or first in _OLD_FAMILIES):
        rank = "family" if first in _OLD_FAMILIES else rank
        if first.endswith(("idae", "inae")):  # Plants and animals use these for different ranks.
            rank = ""
        return replace(unread, rank=rank, authorship=authorship, is_above_species=True)
    if not _is_latin(parts, first, known, said_so=taxon != text):
        return unread
    below, is_above = parts.infraspecific_epithet or "", not (epithet or parts.cultivar_epithet)
    return TaxonName(text, taxon, "", rank or "genus", first, epithet, below, authorship, is_above)


def _rank_of(parts: nameparser.ParsedName) -> str:
    rank = parts.rank.removesuffix("_BOTANY").lower().replace("_", " ")
    return _RANKS.get(rank, rank)


def _is_latin(
    parts: nameparser.ParsedName, genus: str, known: tuple[str, ...], *, said_so: bool
) -> bool:
    epithet = parts.specific_epithet or ""
    if genus in _genera(known):
        return True
    if _ENGLISH.intersection([genus.lower(), epithet, parts.infraspecific_epithet]):
        return False
    ends_as_a_genus = _could_be_a_genus(genus)
    if epithet:
        return ends_as_a_genus or bool(
            _EPITHET_ENDING.search(epithet) or parts.authorship_complete()
        )
    among_latin = not known or are_scientific(known)
    return said_so or not parts.uninomial or (ends_as_a_genus and among_latin)


@lru_cache(maxsize=32)
def _genera(names: Sequence[str]) -> frozenset[str]:
    scientific = names if are_scientific(tuple(names)) else ()
    return frozenset(word for name in scientific for word in SpeciesName.of(name).latin[:1])
