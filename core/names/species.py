"""Scientific names: which words are the name, which the authority, and when two names match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from shortlist.core.names.class_names import MERGED_BY, TIDYMODELS_PREFIX, name_key

Part = Literal["latin", "marker", "authority"]

_RANKS = {
    "subsp": "subspecies", "ssp": "subspecies", "nothosubsp": "subspecies", "var": "variety",
    "subvar": "subvariety", "f": "form", "fo": "form", "forma": "form",
}  # fmt: skip
_HYBRID = ("×", "x")
_QUALIFIERS = ("sp.", "spp.", "sp", "spp", "cf.", "aff.", "agg.", "s.l.", "s.s.", "s.str.")
# Lower-case words that belong to an authority.
_PARTICLES = {"de", "del", "der", "den", "du", "la", "le", "van", "von", "ex", "et", "in", "sensu"}
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
# “(juvenile)” or “2” tells two labels apart, and is no authority.
_REMARK = re.compile(r"\([a-z]+\)|\d{1,3}")
_LATIN_ENDING = re.compile(r"(a|ae|ale|ans|ens|ense|es|i|is|or|os|um|ur|us|x)$")
# Words in the names of folders and plants that only end like epithets.
_ENGLISH = {
    "photos", "images", "pictures", "files", "leaves", "trees", "species", "samples", "series",
    "data", "extra", "camera", "area", "flora", "herbarium", "branches", "cones", "female", "male",
}  # fmt: skip


@dataclass(frozen=True)
class SpeciesName:
    """
    >>> name = SpeciesName.of("Acer_rubrum L. var. trilobum Torr. & A.Gray")
    >>> name.bare, name.authority, name.rank
    ('Acer rubrum var. trilobum', 'Torr. & A.Gray', 'variety')
    """

    words: tuple[tuple[str, Part], ...]

    @staticmethod
    @lru_cache(maxsize=100_000)
    def of(text: str) -> "SpeciesName":
        words = _spaced(text).replace("×", " × ").split()
        if MERGED_BY in text:  # Several species, and so none of them.
            return SpeciesName(tuple((word, "marker") for word in words))
        parts: list[Part] = []
        in_cultivar = False
        for at, word in enumerate(words):
            following = words[at + 1] if at + 1 < len(words) else ""
            in_cultivar |= (word[0] in "'‘\"“" and word != "'t") or word == "cv."
            parts.append("marker" if in_cultivar else _part(word, following, words[:at], parts))
            in_cultivar &= word[-1] not in "'’\"”"
        return SpeciesName(tuple(zip(words, parts, strict=True)))

    @property
    def latin(self) -> list[str]:
        return [word for word, part in self.words if part == "latin"]

    @property
    def bare(self) -> str:
        return " ".join(word for word, part in self.words if part != "authority")

    @property
    def authority(self) -> str:
        """Of the lowest rank named."""
        named = [at for at, (_, part) in enumerate(self.words) if part != "authority"]
        return " ".join(word for word, _ in self.words[max(named, default=-1) + 1 :])

    @property
    def is_cross(self) -> bool:
        """A hybrid given by its parents, as in Quercus alba × robur, which is neither of them."""
        signs = [at for at, (word, _) in enumerate(self.words) if word in _HYBRID]
        return any([part for _, part in self.words[:at]].count("latin") > 1 for at in signs)

    @property
    def rank(self) -> str:
        if self.is_cross:
            return ""
        markers = [word.rstrip(".").lower() for word, part in self.words if part == "marker"]
        by_length = {1: "genus", 2: "species", 3: "subspecies"}.get(len(self.latin), "")
        return next((_RANKS[word] for word in markers[::-1] if word in _RANKS), by_length)

    @property
    def key(self) -> str:
        """Equal for two spellings of one name, with or without authority, rank or hybrid sign."""
        words = [word for word in name_key(self.bare).split() if word.rstrip(".") not in _RANKS]
        sign = ["×"] if self.is_cross else []
        return " ".join([word for word in words if word not in _HYBRID] + sign)

    @property
    def species_key(self) -> str:
        return self.key if self.is_cross else name_key(" ".join(self.latin[:2]))

    @property
    def genus_key(self) -> str:
        return name_key(" ".join(self.latin[:1]))

    @property
    def is_genus(self) -> bool:
        """Alone, with its authority, or with “sp.” or “spp.”, but not a cultivar or “sp. 2”."""
        rest = self.bare.split()[1:]
        return len(self.latin) == 1 and all(word in _QUALIFIERS[:4] for word in rest)

    @property
    def is_binomial(self) -> bool:
        """Whether it is written as one. So are some common names: see `are_scientific`."""
        latin = self.latin
        return len(latin) >= 2 and latin[0][0].isupper() and latin[1].islower()

    @property
    def is_scientific(self) -> bool:
        """A binomial whose epithet ends as Latin ones do. That misses a few, such as `negundo`."""
        epithet = self.latin[1] if self.is_binomial else ""
        return len(epithet) > 3 and epithet not in _ENGLISH and bool(_LATIN_ENDING.search(epithet))


def _spaced(text: str) -> str:
    """Without the dots that R puts for spaces, or a full stop after a name with no authority.

    >>> _spaced("Acer.rubrum.var..trilobum"), _spaced("Acer_rubrum."), _spaced("Acer sp.")
    ('Acer rubrum var. trilobum', 'Acer rubrum', 'Acer sp.')
    """
    text = text.removeprefix(TIDYMODELS_PREFIX).replace("_", " ").strip()
    if re.fullmatch(r"[A-Z][a-z]+\.[A-Za-z.]+", text):
        text = re.sub(r"\.(?=\w)", " ", text)
    return re.sub(r"^(\w+|\w+ (?:[x×] ?)?[a-z-]{4,})\.$", r"\1", text)


def _part(word: str, following: str, earlier: list[str], parts: list[Part]) -> Part:
    n_latin = parts.count("latin")
    if word in _HYBRID or word in _QUALIFIERS or (earlier and earlier[-1] in _QUALIFIERS[:2]):
        return "marker"
    if n_latin == 0 or (n_latin == 1 and "authority" not in parts and _WORD.fullmatch(word)):
        return "latin"
    # "L. f." is Linnaeus the younger, unless an epithet follows.
    if word.rstrip(".").lower() in _RANKS and _is_epithet(following):
        return "marker"
    if _REMARK.fullmatch(word):
        return "marker"
    after_hybrid_sign = earlier[-1] in _HYBRID and bool(_WORD.fullmatch(word))
    if after_hybrid_sign or (parts[-1] != "authority" and _is_epithet(word)):
        return "latin"
    return "authority"


def _is_epithet(word: str) -> bool:
    return bool(_WORD.fullmatch(word)) and word.islower() and word not in _PARTICLES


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
