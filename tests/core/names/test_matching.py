import numpy as np
import pytest

from shortlist.core import APS, LAC, InputError, Scores, Taxonomy, combine
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.sample_ids import IdIndex
from shortlist.workflows.fitting.checklists import match_checklist

SPELLINGS = [
    ["Tilia cordata", "Salix × rubens", "Pinus nigra subsp. laricio", "Rosa canina"],
    [
        "Tilia cordata Mill.",
        "Salix ×rubens Schrank",
        "Pinus nigra ssp. laricio Maire",
        "Rosa canina L.",
    ],
    ["Tilia_Cordata", "Salix_x_Rubens", "Pinus_nigra_laricio", "Rosa_Canina"],
    ["Tilia.cordata", "Salix.x.rubens", "Pinus.nigra.subsp..laricio", "Rosa.canina.L."],
    [".pred_Tilia cordata", ".pred_Salix rubens", ".pred_Pinus nigra laricio", ".pred_Rosa canina"],
    ["tilia cordata.", "Salix x rubens.", "Pinus nigra subsp. laricio", "Rosa canina."],
]


@pytest.mark.parametrize("classes", SPELLINGS)
@pytest.mark.parametrize("names", SPELLINGS)
def test_every_spelling_finds_every_other_wherever_names_meet(classes, names):
    assert Scores(np.eye(4), classes=classes, labels=names[::-1]).labels.tolist() == [3, 2, 1, 0]
    assert match_checklist(classes, names[:2]).step.names == tuple(classes[:2])
    taxonomy = Taxonomy(names, ["family"], [["a"], ["b"], ["c"], ["d"]])
    assert taxonomy.over(classes).lineages == taxonomy.lineages
    both = combine(
        [Scores(np.eye(4), classes=classes), Scores(np.eye(4)[:, ::-1], classes=names[::-1])]
    )
    assert (both.to_dense() == np.eye(4)).all()


@pytest.mark.parametrize(
    ("classes", "name"),
    [
        (["1", "2"], "-1"),
        (["15", "1 5"], "1.5"),
        (["Tilia cordata", "Rosa canina"], "Tilia"),
        (["Tilia", "Rosa canina", "Pinus nigra"], "Tilia cordata."),
        (["Pinus nigra", "Rosa canina"], "Pinus nigra subsp. laricio"),
        (["Great Tit Adult", "Blue Tit Adult"], "Great Tit Juvenile"),
    ],
)
def test_different_names_stay_apart(classes, name):
    assert NameIndex(classes).columns(name) == []


def test_the_closest_spelling_wins():
    index = NameIndex(["Rosa canina L.", "Rosa canina Sol.", "Rosa_canina"])
    assert [index.columns(name) for name in ("Rosa canina Sol", "Rosa canina")] == [[1], [2]]


@pytest.mark.parametrize(
    ("names", "allowed"),
    [
        (["Salix", "Rosa canina"], [0, 1, 2]),
        (["Salix L.", "Rosa canina"], [0, 1, 2]),
        (["Salix", "Salix alba", "Rosa", "Rosa canina"], [0, 2]),
        (["Salix spp.", "Salix alba"], [0, 1]),
    ],
)
def test_a_genus_on_a_checklist_allows_its_species_unless_it_is_a_heading(names, allowed):
    classes = ["Salix alba", "Salix caprea", "Rosa canina", "Rosa gallica"]
    match = match_checklist(classes, names)
    assert (match.step.names, match.unmatched) == (tuple(classes[at] for at in allowed), [])


@pytest.mark.parametrize(
    ("ids", "known", "matches"),
    [
        (["b.jpg", "a.jpg"], ["../x/a.jpg", "../x/b.jpg"], {0: 1, 1: 0}),
        (["x/b.jpg", "x/a.jpg"], ["a", "b"], {0: 1, 1: 0}),
        (["b", "a"], ["x/a.jpg", "x/b.jpg"], {0: 1, 1: 0}),
        (["a.png"], ["a.jpg"], {}),
        (["A", "a"], ["a", "A"], {0: 1, 1: 0}),
        (["1.5"], ["1"], {}),
        (["x/a.jpg", "y/a.jpg"], ["a.jpg"], {}),
    ],
)
def test_ids_match_by_their_ending(ids, known, matches):
    assert IdIndex(known).match(ids) == matches


def members(*ids):
    return [Scores([[1, 0], [0, 1]], ids=names) for names in ids]


def test_a_second_model_is_paired_by_id_and_anything_less_is_said():
    exact = combine(members(["run/a.jpg", "run/b.jpg"], ["b", "a"]))
    assert (exact.to_dense().tolist(), exact.notices) == ([[0.5, 0.5]] * 2, ())
    moved = combine(members(["one/a.jpg", "one/b.jpg"], ["D:\\two\\b.jpg", "D:\\two\\a.jpg"]))
    assert moved.to_dense().tolist() == [[0.5, 0.5]] * 2
    assert "without those folders" in moved.notices[0]
    assert "paired by their order" in combine(members(["a", "b"], None)).notices[0]
    with pytest.raises(InputError, match="no one of them is “b”"):
        combine(members(["a", "b"], ["a", "c"]))


@pytest.mark.parametrize("rule", [APS, LAC])
def test_lists_of_every_class_are_explained(rule):
    probs, labels = np.eye(4)[np.arange(100) % 4], np.arange(100) % 4
    assert rule(0.1).fit(probs, labels).predict(probs).notes == ()
    labels[:20] = (labels[:20] + 1) % 4
    sets = rule(0.1).fit(probs, labels).predict(probs)
    assert sets.sizes.min() == 4
    assert "exactly 0 for 20 of 100" in sets.notes[0]
