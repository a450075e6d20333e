"""What is said of a species that the model lacks, or has seen little of."""

import json

import numpy as np
import pytest
from drawn_leaves import SHAPES, drawn_leaf
from media import picture, write_files

import shortlist
from shortlist.cli.main import main
from shortlist.core import RULES
from shortlist.data.photos.finding import find_photos
from shortlist.models.catalogue import QUICKER_BACKBONE
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.training.train import Material, train_model

*KNOWN, RARE, LACKING = SHAPES


def leaves(species, seeds):
    return {f"{name}/{seed}.jpg": drawn_leaf(name, seed) for name in species for seed in seeds}


@pytest.fixture(scope="module")
def model(downloadable, tmp_path_factory):
    folder = tmp_path_factory.mktemp("missing")
    photos = write_files(folder / "photos", leaves(KNOWN, range(20)) | leaves([RARE], range(3)))
    train_model(
        Material(find_photos(photos)), folder / "model", backbone=downloadable(QUICKER_BACKBONE.id)
    )
    return folder / "model"


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    files = leaves(SHAPES, range(100, 108)) | {"other/0.jpg": picture()}
    return write_files(tmp_path_factory.mktemp("batch"), files)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """One cache for all these tests, so that each photo is looked at once."""
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path_factory.getbasetemp() / "missing-home"))


def table(batch, model, **options):
    frame = shortlist.identify(batch, model, **options).to_frame()
    return frame.assign(species=frame["id"].str.split("/").str[0])


def test_a_missing_species_is_less_familiar_and_is_told_from_another_kind_of_photo(model, batch):
    found = table(batch, model)
    familiarity = found.groupby("species")["familiarity"].mean()
    assert familiarity[LACKING] < familiarity[KNOWN].min()
    unfamiliar = found[found["verdict"] == "unfamiliar"].set_index("species")["next_step"]
    assert unfamiliar["other"].startswith("Another kind of photo")
    assert unfamiliar.str.startswith("Perhaps a species that the model lacks").any()
    assert found[found["verdict"] == "one likely species"]["group"].isna().all()
    assert (found["group"].value_counts() > 1).all()
    largest = found[found["species"] == LACKING]["group"].mode()[0]
    assert found[found["group"] == largest]["species"].mode()[0] == LACKING


def test_more_wariness_only_takes_green_cards_away(model, batch):
    green = [
        set(found[found["verdict"] == "one likely species"]["id"])
        for found in (table(batch, model, wariness=wariness) for wariness in (0, 0.25, 0.6))
    ]
    assert green[0] > green[1] > green[2]


def test_a_name_learnt_from_three_photos_gets_no_green_card(model, tmp_path):
    found = table(write_files(tmp_path, leaves([RARE], range(8))), model, cost=0.9)
    rare = found[found["best_name"] == RARE]
    assert "one likely species" not in set(rare["verdict"])
    assert rare["next_step"].str.contains("learnt from only 3 photos").any()


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("specimens", ["photo", "folder"])
def test_something_else_is_a_candidate_under_every_rule(model, batch, name, specimens):
    rule = rule_with(RULES[name], {"mean_error": 0.1}, 6)
    found = shortlist.identify(batch, model, rule=rule, specimens=specimens, cost=0.9)
    np.testing.assert_allclose(
        found.sets.scores.to_dense().sum(1), 1 - found.something_else, atol=1e-5
    )
    assert found.sets.scores.classes == tuple(sorted([*KNOWN, RARE]))
    sizes = found.sets.sizes + found.set_has_something_else
    is_lacking = found.something_else >= min(0.9, found.something_else.max())
    assert sizes.min() >= 1
    assert name != "top-k" or (sizes == 2).all()
    assert found.set_has_something_else[is_lacking].all()
    assert {*np.array(found.verdicts)[is_lacking]} == {"unfamiliar"}
    assert "one" not in np.array(found.verdicts)[found.something_else > 0.2]
    assert not [note for note in found.notes if "taxonomy" in note]


def test_a_green_card_needs_a_name_that_is_likely_after_something_else(model, batch):
    for options in {}, {"scaling": "temperature"}, {"adapt": True}:
        found = table(batch, model, **options)
        green = found[found["verdict"] == "one likely species"]
        assert len(green) > 20
        assert green["best_probability"].min() >= 0.8
        assert (found["best_probability"] + found["something_else"]).max() <= 1 + 1e-5
        assert found[found["species"] == LACKING]["something_else"].median() > 0.5


def test_counts_claim_no_species_that_the_site_lacks(model, tmp_path):
    site = leaves(KNOWN[:1], range(200, 220)) | leaves([LACKING], range(200, 220))
    found = shortlist.identify(write_files(tmp_path, site), model)
    assert found.missing_share == pytest.approx(0.5, abs=0.15)
    for count in found.counts():
        low, high = count.count_interval
        assert low <= 20 * (count.name == KNOWN[0]) <= high


def test_the_command_gives_what_the_library_does(model, batch, capsys):
    assert main(["identify", str(batch), "--model", str(model), "--wariness=0.4", "--json"]) == 0
    specimens = json.loads(capsys.readouterr().out)["specimens"]
    found = shortlist.identify(batch, model, wariness=0.4)
    assert [s["familiarity"] for s in specimens] == pytest.approx(found.familiarity, abs=1e-6)
    assert [(s["group"], s["verdict"]) for s in specimens] == list(
        zip(found.groups, found.verdicts, strict=True)
    )
    for key, values in {
        "probability": found.probabilities,
        "something_else": found.something_else,
    }.items():
        assert [each[key] for each in specimens] == pytest.approx(values)
    assert [each["set_has_something_else"] for each in specimens] == [*found.set_has_something_else]
    assert {name for each in specimens for name in each["set"]} <= {*KNOWN, RARE}
