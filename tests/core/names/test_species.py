import json

import pytest

from shortlist.core.names.matching import NameIndex
from shortlist.core.names.species import SpeciesName, are_scientific


@pytest.mark.parametrize(
    ("text", "bare"),
    [
        ("Acer rubrum", "Acer rubrum"),
        ("Cirsium vulgare (Savi) Ten.", "Cirsium vulgare"),
        ("Tagetes minuta L. f.", "Tagetes minuta"),
        ("Hebe salicifolia Hook. f. ex Pennell", "Hebe salicifolia"),
        ("Fagus sylvatica f. purpurea (Aiton) Schelle", "Fagus sylvatica f. purpurea"),
        ("Pinus nigra J.F.Arnold ssp. laricio Maire", "Pinus nigra subsp. laricio"),
        ("Mentha ×piperita L.", "Mentha × piperita"),
        ("Capsella bursa-pastoris (L.) Medik.", "Capsella bursa-pastoris"),
        ("Musa acuminata de Wild.", "Musa acuminata"),
        ("Acer palmatum 'Crimson Queen'", "Acer palmatum 'Crimson Queen'"),
        ("Canis lupus familiaris Linnaeus, 1758", "Canis lupus familiaris"),
        ("Quercus sp. 2", "Quercus sp. 2"),
        ("Acer palmatum cv. Bloodgood", "Acer palmatum 'Bloodgood'"),
        ("Acer rubrum (juvenile)", "Acer rubrum (juvenile)"),
        ("Poa annua Subsp. alpina", "Poa annua subsp. alpina"),
        ("Quercus alba x robur", "Quercus alba × Quercus robur"),
        ("", ""),
    ],
)
def test_a_name_is_told_from_its_authority(text, bare):
    assert SpeciesName.of(text).bare == bare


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
