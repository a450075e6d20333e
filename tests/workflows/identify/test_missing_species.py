"""What is said of a species that the model lacks, or has seen little of."""

import json

import numpy as np
import pytest
from drawn_leaves import SHAPES, drawn_leaf
from media import picture, write_files

import shortlist
from shortlist.cli.main import main
from shortlist.core import Scores
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.finding import find_photos
from shortlist.models.catalogue import BACKBONE
from shortlist.workflows.identify.judging import Samples
from shortlist.workflows.training.train import Material, train_model

*KNOWN, RARE, LACKING = SHAPES


def leaves(species, seeds):
    return {f"{name}/{seed}.jpg": drawn_leaf(name, seed) for name in species for seed in seeds}


@pytest.fixture(scope="module")
def model(downloadable, tmp_path_factory):
    folder = tmp_path_factory.mktemp("missing")
    photos = write_files(folder / "photos", leaves(KNOWN, range(20)) | leaves([RARE], range(3)))
    train_model(Material(find_photos(photos)), folder / "model", backbone=downloadable(BACKBONE.id))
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


def test_a_name_learnt_from_three_photos_gets_no_green_card(model, batch):
    found = table(batch, model, wariness=0, cost=0.9)
    rare = found[found["best_name"] == RARE]
    assert "one likely species" not in set(rare["verdict"])
    assert rare["next_step"].str.contains("learnt from only 3 photos").any()
    for step in found[found["verdict"] == "one likely species"]["next_step"]:
        assert step.startswith("Learnt from 20 photos. For species that the model knows")
        assert "If 1 plant in 4 is a species that it lacks, expect about" in step


def test_the_command_gives_what_the_library_does(model, batch, capsys):
    assert main(["identify", str(batch), "--model", str(model), "--wariness=0.4", "--json"]) == 0
    specimens = json.loads(capsys.readouterr().out)["specimens"]
    found = shortlist.identify(batch, model, wariness=0.4)
    assert [s["familiarity"] for s in specimens] == pytest.approx(found.familiarity, abs=1e-6)
    assert [(s["group"], s["verdict"]) for s in specimens] == list(
        zip(found.groups, found.verdicts, strict=True)
    )


def test_the_second_figure_mixes_three_known_plants_with_one_stranger():
    """Of 300 known plants 150 get a green card, 15 wrongly. So do 30 of 100 strangers."""
    probs = [[0.9, 0.1]] * 10 + [[0.6, 0.4]] * 5 + [[0.9, 0.1]] * 5
    scores = Scores(probs, labels=[1] + [0] * 19)
    familiarity = np.repeat([0.9, 0.2, 0.1], [15, 3, 2])
    samples = Samples.of_photos(scores, familiarity, np.ones(2, bool))
    assert np.bincount(samples.verdicts(0.2, 0.25), minlength=len(Verdict)).tolist() == [
        10,
        5,
        3,
        2,
    ]
    record = samples.track_record(0.2, 0.25, strangers_passed=0.3, pooled=False)
    assert (record.n, record.error) == (10, 0.1)
    assert record.error_with_strangers == pytest.approx((15 + 30) / (150 + 30))
    none_passed = samples.track_record(0.2, 0.25, strangers_passed=0, pooled=False)
    assert none_passed.error_with_strangers is None
