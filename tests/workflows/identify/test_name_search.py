import pytest

from shortlist.workflows.identify.name_search import NameSearch

NAMES = [
    "Quercus alba",
    "Acer rubrum var. trilobum",
    "Acer rubrum L.",
    "Quercus bicolor",
    "Ulmus rubra",
]


@pytest.mark.parametrize(
    ("typed", "best", "is_new"),
    [
        ("Quercus bi", "Quercus bicolor", True),
        ("Quercus alba L.", "Quercus alba", False),
        ("  quercus_ALBA ", "Quercus alba", False),
        ("Acer rubrum", "Acer rubrum L.", False),
        ("Q. bicolor", "Quercus bicolor", True),
        ("rubra", "Ulmus rubra", True),
        ("Quercus rubra", None, True),
        ("Quercus alba × bicolor", None, True),
        ("Quercus alba subsp. nova", None, True),
        ("Quercus albba", None, True),
        (" ", None, False),
    ],
)
def test_the_best_match_is_never_a_guess_at_spelling(typed, best, is_new):
    found = NameSearch(NAMES).find(typed)
    assert (next(iter(found.matches), None), bool(found.new)) == (best, is_new)


def test_in_common_names_a_third_word_is_no_authority():
    assert NameSearch(["Red oak", "White oak"]).find("Red oak Hybrid").matches == []


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Chenopodium", "Chenopodium sp."),
        ("chenopodium ", "Chenopodium sp."),
        ("Chenopodium a", "Chenopodium album"),
        ("Geum urbanum", "Geum urbanum"),
        ("Rosaceae", "Rosaceae"),
        ("Chenopodium albun", ""),
        ("geu", ""),
    ],
)
def test_what_enter_saves(text, meant):
    names = ["Chenopodium album", "Capsella bursa-pastoris"]
    assert NameSearch(names).find(text).meant == meant
    assert NameSearch(names, genera=False).find("Chenopodium").meant == ""


@pytest.mark.parametrize(
    ("known", "text", "meant"),
    [
        ("Prunus spinosa", "Prunus sp.", "Prunus sp."),
        ("Prunus spinosa", "Prunus sp", "Prunus sp."),
        ("Prunus spinosa", "Prunus spp.", "Prunus sp."),
        ("Prunus spinosa", "Pr sp", "Prunus spinosa"),
        ("Prunus spinosa", "Prunus spi", "Prunus spinosa"),
        ("Carexia spicata", "Carex sp.", "Carex sp."),
        ("Viola cf. riviniana", "Viola riviniana", "Viola riviniana"),
        ("Salix alba × fragilis", "Salix fragilis", "Salix fragilis"),
        ("Pinus nigra subsp. laricio", "pinus nigra", "Pinus nigra"),
        ("Pinus nigra subsp. laricio", "Pinus nigra lar", "Pinus nigra subsp. laricio"),
        ("Quercus alba/bicolor", "Quercus alba", "Quercus alba"),
        ("Festuca rubra agg.", "Festuca rubra", "Festuca rubra"),
    ],
)
def test_a_whole_name_is_saved_as_it_was_typed(known, text, meant):
    assert NameSearch([known, "Poa annua"]).find(text).meant == meant
    assert NameSearch([known, "Poa annua"], genera=False).find(text).matches in ([], [known])


def test_a_few_letters_find_a_species_before_a_doubt():
    assert NameSearch(["Viola cf. canina", "Viola canina"]).find("vi ca").meant == "Viola canina"
