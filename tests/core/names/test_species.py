import json

import pytest

from shortlist.core.names.matching import NameIndex
from shortlist.core.names.species import SpeciesName, are_scientific


@pytest.mark.parametrize(
    ("text", "bare", "authority", "rank"),
    [
        ("Acer rubrum", "Acer rubrum", "", "species"),
        ("Cirsium vulgare (Savi) Ten.", "Cirsium vulgare", "(Savi) Ten.", "species"),
        ("Tagetes minuta L. f.", "Tagetes minuta", "L. f.", "species"),
        (
            "Hebe salicifolia Hook. f. ex Pennell",
            "Hebe salicifolia",
            "Hook. f. ex Pennell",
            "species",
        ),
        (
            "Fagus sylvatica f. purpurea (Aiton) Schelle",
            "Fagus sylvatica f. purpurea",
            "(Aiton) Schelle",
            "form",
        ),
        (
            "Pinus nigra J.F.Arnold ssp. laricio Maire",
            "Pinus nigra ssp. laricio",
            "Maire",
            "subspecies",
        ),
        ("Mentha ×piperita L.", "Mentha × piperita", "L.", "species"),
        (
            "Capsella bursa-pastoris (L.) Medik.",
            "Capsella bursa-pastoris",
            "(L.) Medik.",
            "species",
        ),
        ("Musa acuminata de Wild.", "Musa acuminata", "de Wild.", "species"),
        ("Acer palmatum 'Crimson Queen'", "Acer palmatum 'Crimson Queen'", "", "species"),
        (
            "Canis lupus familiaris Linnaeus, 1758",
            "Canis lupus familiaris",
            "Linnaeus, 1758",
            "subspecies",
        ),
        ("Quercus sp. 2", "Quercus sp. 2", "", "genus"),
        ("Acer palmatum cv. Bloodgood", "Acer palmatum cv. Bloodgood", "", "species"),
        ("Acer rubrum (juvenile)", "Acer rubrum (juvenile)", "", "species"),
        ("Poa annua Subsp. alpina", "Poa annua Subsp. alpina", "", "subspecies"),
        ("Quercus alba x robur", "Quercus alba x robur", "", ""),
        ("", "", "", ""),
    ],
)
def test_a_name_is_told_from_its_authority(text, bare, authority, rank):
    name = SpeciesName.of(text)
    assert (name.bare, name.authority, name.rank) == (bare, authority, rank)


@pytest.mark.parametrize(
    "spelling",
    ["mentha x piperita", "Mentha piperita", "MENTHA_PIPERITA L.", "Mentha × piperita Huds."],
)
def test_spellings_of_one_name_match(spelling):
    assert NameIndex(["Mentha spicata", "Mentha ×piperita L."]).columns(spelling) == [1]


def test_a_cross_is_neither_of_its_parents():
    assert NameIndex(["Acer saccharum", "Acer nigrum"]).within("Acer saccharum x Acer nigrum") == []


def test_common_names_lose_no_words():
    assert NameIndex(["Red oak Adult", "Red oak Seedling"]).columns("Red oak") == []


def test_every_plantnet_name_is_found_by_its_first_words(real_data):
    text = (real_data / "taxonomies/plantnet300K_species_id_2_name.json").read_text()
    names = list(json.loads(text).values())
    index = NameIndex(names)
    assert are_scientific(tuple(names))
    for column, name in enumerate(names):
        words = name.split()
        assert column in index.within(" ".join(words[: 3 if words[1] in "x×" else 2])), name
