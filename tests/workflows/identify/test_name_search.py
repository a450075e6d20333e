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
