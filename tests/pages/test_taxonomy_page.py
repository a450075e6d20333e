import numpy as np
import pytest
from reading import AWKWARD, button, cards, control, headline

from shortlist.core import Scores, Taxonomy, TopK
from shortlist.ui.navigation import EXPLORE, GAIN, TAXONOMY

NAMES = ["Quercus alba", "Quercus robur", "Fagus crenata", "Acer rubrum", "Rosa canina"]
TABLE = b"family,genus,species\nFagaceae,Quercus,Quercus alba\nFagaceae,Quercus,Quercus robur\n"
TABLE += b"Fagaceae,Fagus,Fagus crenata\nSapindaceae,Acer,Acer rubrum"


@pytest.fixture
def trees(workspace):
    probs = np.tile([0.3, 0.2, 0.35, 0.1, 0.05], (4, 1))
    return workspace.add_dataset("trees", Scores(probs, classes=NAMES, labels=[0, 1, 2, 3]), "")


def test_the_default_data_gets_a_taxonomy_marked_as_learnt(visit):
    app = visit(TAXONOMY)
    assert "learnt from the model" in app.info[0].value
    assert app.get("plotly_chart")


def test_sliders_a_loaded_file_and_a_roll_up(visit, trees):
    app = visit(TAXONOMY, dataset=trees, nodes=1, k=3)
    assert "miss 50.0% of the time, and hold 2.0 species" in headline(app)
    app.file_uploader[0].set_value(("families.csv", TABLE, "text/csv")).run()
    assert "Fagaceae (3 species)" in cards(app)[0]
    assert "Rosa canina" in app.warning[0].value
    control(app, "nodes").set_value(2).run()
    assert "miss 0%" in headline(control(app, "k").set_value(4).run())
    rolled = button(app, "Roll the dataset up").click().run().sidebar.selectbox[0].value
    control(app, "k").set_value(2).run()
    assert "Fagaceae (2 classes)" in cards(control(app, "nodes").set_value(1).run())[0]
    assert "top-1 list misses 50.0%" in headline(visit(GAIN, dataset=rolled, k=1))


@pytest.mark.parametrize(
    "goal", ["hierarchical-error", "hierarchical-conformal", "hierarchical-utility"]
)
@pytest.mark.parametrize("kind", AWKWARD)
def test_every_goal_copes_with_awkward_data(visit, workspace, kind, goal):
    app = visit(TAXONOMY, dataset=workspace.add_dataset(kind, AWKWARD[kind], ""), goal=goal)
    assert not app.error
    assert headline(app).startswith("Answers that name at most 2 taxa")


def test_explore_writes_any_rules_list_in_its_fewest_nodes(visit, trees):
    card = " ".join(cards(visit(EXPLORE, dataset=trees, rule="top-k", k=3))[0].split())
    assert "Fagus crenata or Quercus (2 species)" in card


def test_a_taxonomy_of_other_classes_is_refused(visit):
    app = visit(TAXONOMY, dataset="example-2")
    app.file_uploader[0].set_value(("families.csv", TABLE, "text/csv")).run()
    assert "None of the classes is in the taxonomy" in app.error[0].value


def test_explore_filters_by_the_classes_of_a_rule_that_rolls_up(visit, workspace, trees):
    rolled = Taxonomy.from_names(NAMES).roll_up("genus").apply(workspace.open_dataset(trees).scores)
    saved = workspace.add_rule("genera", TopK(1).fit(rolled), "")
    app = visit(EXPLORE, dataset=trees, saved_rule=saved, **{"class": 1})
    assert control(app, "class").options == [
        "Any class",
        "Acer",
        "Fagus",
        "Quercus",
        "Rosa",
    ]
    assert ["Label: Fagus" in card for card in cards(app)] == [True]
