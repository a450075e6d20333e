"""Scientific names: which words are the name, and when two names match, by GBIF's parser."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import nameparser

from shortlist.core.names.class_names import MERGED_BY, TIDYMODELS_PREFIX, name_key

_EITHER = re.compile(r"\s*/\s*|\s+or\s+")
_CROSS = re.compile(r"\s*×\s*|\s+[xX]\s+")
_ANY_SPECIES = ("sp.", "spp.", "sp", "spp")
_MISAPPLIED = re.compile(r"\b(auct|auctt|non|nec|misappl\w*)\b")
_LATIN_ENDING = re.compile(r"(a|ae|ale|ans|ens|ense|es|i|is|or|os|um|ur|us|x)$")
# Words in the names of folders and plants that only end like epithets.
_ENGLISH = {
    "photos", "images", "pictures", "files", "leaves", "trees", "species", "samples", "series",
    "data", "extra", "camera", "area", "flora", "herbarium", "branches", "cones", "female", "male",
}  # fmt: skip
_LATIN_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True)
class SpeciesName:
    """
    >>> name = SpeciesName.of("Acer_rubrum L. var. trilobum Torr. & A.Gray")
    >>> name.bare, name.latin
    ('Acer rubrum var. trilobum', ('Acer', 'rubrum', 'trilobum'))
    """

    text: str
    bare: str
    """Without its authority."""
    latin: tuple[str, ...] = ()
    """The genus and the epithets. A subgenus is left out, since a species is the same without."""
    rest: str = ""
    """What else tells it from other names, such as a cultivar, a section or “agg.”."""
    is_cross: bool = False
    """A hybrid given by its parents, as in Quercus alba × robur, which is neither of them."""
    is_misapplied: bool = False
    """As “Quercus rubra auct. non L.”, which is some other oak."""

    @staticmethod
    @lru_cache(maxsize=100_000)
    def of(text: str) -> "SpeciesName":
        text = _spaced(text)
        if MERGED_BY in text or len(alternatives(text)) > 1:  # Several, and so none of them.
            return SpeciesName(text, text, rest=text)
        first, *others = _CROSS.split(text)
        if others and len((mother := SpeciesName.of(first)).latin) > 1:
            genus = mother.latin[0]
            parents = [mother, *(SpeciesName.of(_in_genus(genus, each)) for each in others)]
            latin = [word for parent in parents for word in parent.latin if word != genus]
            bare = " × ".join(parent.bare for parent in parents)
            return SpeciesName(text, bare, (genus, *latin), "×", is_cross=True)
        return _read(text)

    @cached_property
    def key(self) -> str:
        """Equal for two spellings of one name, with or without authority, rank or hybrid sign."""
        return _folded(" ".join([*self.latin, self.rest]))

    @property
    def species_key(self) -> str:
        is_apart = self.is_cross or len(self.latin) < 2
        return self.key if is_apart else _folded(" ".join(self.latin[:2]))

    @property
    def genus_key(self) -> str:
        return _folded(" ".join(self.latin[:1]))

    @property
    def is_genus(self) -> bool:
        """Alone, with its authority, or with “sp.”, but not a section, a cultivar or “sp. 2”."""
        return len(self.latin) == 1 and self.rest in ("", *_ANY_SPECIES)

    @property
    def is_binomial(self) -> bool:
        """Whether it is written as one. So are some common names: see `are_scientific`."""
        words = [word for word in re.split(r"[\s×]+", self.text) if word]
        return len(self.latin) >= 2 and words[0][0].isupper() and self.latin[1] in words

    @property
    def is_scientific(self) -> bool:
        """A binomial whose epithet ends as Latin ones do. That misses a few, such as `negundo`."""
        epithet = self.latin[1] if self.is_binomial else ""
        return len(epithet) > 3 and epithet not in _ENGLISH and bool(_LATIN_ENDING.search(epithet))


def alternatives(text: str) -> list[str]:
    """The parser would keep the first species, and take the rest for its author.

    >>> alternatives("Quercus alba/bicolor"), alternatives("Quercus alba or Q. rubra L.")
    (['Quercus alba', 'Quercus bicolor'], ['Quercus alba', 'Quercus rubra L.'])
    """
    first, *others = _EITHER.split(text.strip())
    genus, _, epithet = first.partition(" ")
    return [first, *(_in_genus(genus, each) if epithet else each for each in others)]


def _in_genus(genus: str, text: str) -> str:
    text = text.removeprefix(f"{genus[:1]}.").strip()
    return f"{genus} {text}" if text[:1].islower() else text


def parse(text: str) -> nameparser.ParsedName | nameparser.Informal:
    """Raises the parser's `UnparsableNameError`."""
    text = re.sub(r"\bcv\.? (.+)", r"'\1'", text.encode(errors="replace").decode())
    return nameparser.parse(text, code="BOTANICAL")


def _read(text: str) -> SpeciesName:
    # In “Acer Rubrum” or “ACER RUBRUM”, the parser would take the epithet for an author.
    cased = re.sub(r"^[^\W\d_]+ ([x×] )?[^\W\d_]+(-\w+)?(?= |$)", lambda m: m[0].capitalize(), text)
    cased = re.sub(r" (Subsp|Ssp|Var)\. ", lambda marker: marker[0].lower(), cased)
    try:
        parts = parse(cased)
    except nameparser.UnparsableNameError:
        return SpeciesName(text, text, rest=text)
    if isinstance(parts, nameparser.Informal):
        genus, _, rest = cased.partition(" ")
        return SpeciesName(text, cased, (genus,), rest)
    # Of a variety within a subspecies, it keeps only the variety.
    between = [note.split()[-1] for note in parts.warnings if note.startswith("Removed: ")]
    epithets = [parts.specific_epithet, *between, parts.infraspecific_epithet]
    latin = tuple(filter(None, [parts.genus or parts.uninomial, *epithets]))
    note = parts.taxonomic_note or ""
    is_misapplied = bool(_MISAPPLIED.search(note))
    remarks = [parts.phrase, parts.unparsed, note if is_misapplied else _sense_in(note)]
    marks = [
        "" if parts.specific_epithet else parts.infrageneric_epithet,
        "agg." * (parts.rank == "SPECIES_AGGREGATE"),
        parts.cultivar_epithet and f"'{parts.cultivar_epithet}'",
        *(parts.epithet_qualifier or {}).values(),
    ]
    bare = parts.canonical_name_without_authorship() or text
    bare = " ".join([bare, *(each for each in remarks if each and each not in bare)])
    rest = " ".join(filter(None, marks + remarks))
    return SpeciesName(text, bare, latin, rest, is_misapplied=is_misapplied)


def _sense_in(note: str) -> str:
    found = re.match(r"s(?:\.|ensu) ?(l|s)", note)
    return f"s.{found[1]}." if found else ""


def _folded(text: str) -> str:
    """The Code has no accents: Isoëtes is Isoetes, and mülleri is muelleri."""
    letters = unicodedata.normalize("NFD", name_key(text).translate(_LATIN_LETTERS))
    return re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", letters)


def _spaced(text: str) -> str:
    """Without the dots that R puts for spaces, or a full stop after a name with no authority.

    >>> _spaced("Acer.rubrum.var..trilobum"), _spaced("Acer_rubrum."), _spaced("Acer sp.")
    ('Acer rubrum var. trilobum', 'Acer rubrum', 'Acer sp.')
    """
    words = text.removeprefix(TIDYMODELS_PREFIX).replace("_", " ").split()
    text = unicodedata.normalize("NFC", " ".join(words))
    if re.fullmatch(r"[A-Z][a-z]+\.[A-Za-z.]+", text):
        text = re.sub(r"\.(?=\w)", " ", text)
    return re.sub(r"^(\w+|\w+ (?:[x×] ?)?[a-z-]{4,})\.$", r"\1", text)


@lru_cache(maxsize=32)
def are_scientific(names: tuple[str, ...]) -> bool:
    """Whether most of these are binomials with a Latin ending.

    >>> are_scientific(("Acer rubrum", "Fagus sylvatica L.")), are_scientific(("Red oak", "Elm"))
    (True, False)
    """
    sample = names[:: len(names) // 200 + 1]
    return 2 * sum(SpeciesName.of(name).is_scientific for name in sample) > len(sample)


def differing_in_authority(classes: Sequence[str]) -> list[list[str]]:
    """Groups of classes that are one name, but for their authorities.

    >>> differing_in_authority(["Acer rubrum L.", "Fagus sylvatica", "Acer rubrum"])
    [['Acer rubrum L.', 'Acer rubrum']]
    """
    by_key: dict[str, list[str]] = {}
    for name in classes if are_scientific(tuple(classes)) else ():
        by_key.setdefault(SpeciesName.of(name).key, []).append(name)
    return [names for names in by_key.values() if len(names) > 1]
