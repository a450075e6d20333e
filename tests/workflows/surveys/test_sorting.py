"""Sheets from the photos alone, and what each name and each untick teaches."""

import json
import runpy

import installation
import numpy as np
import pytest
from field_day import give, sheets_in, start_survey, updated, uploads
from media import FLORA, plant, write_files

import shortlist
from shortlist.core.look_alikes import neighbourhood
from shortlist.core.look_alikes.neighbourhood import Neighbourhood
from shortlist.core.look_alikes.sorting import Sorting
from shortlist.data.records.survey_tables import Settings
from shortlist.workflows.records.likeness import Likeness
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.tables import record_rows
from shortlist.workflows.runtime.progress import Progress
from shortlist.workflows.surveys import learning, suggesting
from shortlist.workflows.surveys.intake import add_files
from shortlist.workflows.surveys.sheets import likeliest_name, sheets_of

NAMING = runpy.run_path(installation.ROOT / "benchmarks" / "naming_from_nothing.py")
FIRST, SECOND, THIRD = FLORA


def species_of(seed, sizes, noise=0.5):
    random, labels = np.random.default_rng(seed), np.repeat(range(len(sizes)), sizes)
    centres = random.normal(size=(len(sizes), 200))
    return centres[labels] + noise * random.normal(size=(len(labels), 200)), labels


@pytest.mark.parametrize("most_compared", [2500, 60])
def test_neighbours_are_the_nearest_and_a_large_batch_keeps_them(monkeypatch, most_compared):
    monkeypatch.setattr(neighbourhood, "_MOST_COMPARED", most_compared)
    features, labels = species_of(0, [25] * 8)
    near = Neighbourhood.of(features)
    assert (labels[near.neighbours[:, 0]] == labels).mean() > 0.97
    cosines = near.blended @ near.blended.T - 2 * np.eye(200)
    if most_compared > 200:
        assert near.cosines == pytest.approx(-np.sort(-cosines)[:, :16], abs=1e-5)


@pytest.mark.parametrize(
    "features", [np.ones((1, 5)), np.ones((3, 5)), np.zeros((2, 1)), np.eye(4)]
)
def test_tiny_and_blank_batches_are_sorted(features):
    labels = np.array([0] + [-1] * (len(features) - 1))
    sorting = Sorting(Neighbourhood.of(features), labels, np.zeros((len(labels), 1), bool))
    assert np.isfinite(sorting.chance).all()
    assert all(0 not in clump for clump in sorting.clumps(labels < 0, 24))


def test_clumps_hold_one_species_each_and_no_photo_twice():
    features, labels = species_of(1, [12, 8, 5, 2, 1, 1])
    nothing = np.full(len(labels), -1), np.zeros((len(labels), 0), bool)
    clumps = [*Sorting(Neighbourhood.of(features), *nothing).clumps(labels >= 0, 24)]
    assert sorted(labels[clump].tolist() for clump in clumps) == [
        [0] * 12,
        [1] * 8,
        [2] * 5,
        [3] * 2,
    ]


def test_no_photo_is_offered_a_name_that_it_was_refused():
    random = np.random.default_rng(2)
    features, labels = species_of(2, [10] * 3)
    refused, given = random.random((30, 3)) < 0.6, np.where(np.arange(30) % 10 < 2, labels, -1)
    sorting = Sorting(Neighbourhood.of(features), given, refused)
    assert (sorting.best < 0).tolist() == refused.all(axis=1).tolist()
    assert not refused[np.arange(30), sorting.best][sorting.best >= 0].any()


@pytest.fixture
def key(tmp_path):
    names = {f"{at}.jpg": list(FLORA)[at % 3] for at in range(36)}
    write_files(
        tmp_path / "day", {file: plant(names[file], 700 + at) for at, file in enumerate(names)}
    )
    return names


def test_names_alone_sort_the_rest_and_become_a_model(key, tmp_path, workspace):
    survey = shortlist.Survey.create("May", tmp_path / "day")
    assert survey.next_sheet().name is None
    with pytest.raises(shortlist.core.InputError, match="two species"):
        survey.make_model()
    for name in FLORA:
        survey.name([file for file in key if key[file] == name][:7], name, common_name=name[:3])
    sheet = survey.next_sheet()
    assert [key[file] for file in sheet.photos] == [sheet.name] * 5
    assert NAMING["work_through"](survey, key) == (3, 0)
    assert workspace.items("model") == {}
    assert set(survey.to_frame().common_name) == {name[:3] for name in FLORA}
    new = write_files(tmp_path / "new", {"a.jpg": plant(SECOND, 999)})
    model = survey.make_model()
    assert shortlist.Survey.create("June", new, model).next_sheet().name == SECOND


def test_a_new_name_takes_its_look_alikes_from_the_models_sure_sheet(
    store, flora_model, key, tmp_path
):
    files = {file: (tmp_path / "day" / file).read_bytes() for file in key}
    survey = start_survey(store, uploads(files), flora_model)
    (sheet,) = (each for each in sheets_in(survey) if each.name == FIRST)
    after = sheets_in(give(survey, sheet.records[:6], "Zea mays"))
    (moved,) = (each for each in after if each.name == "Zea mays")
    assert {key[file] for file in moved.photos} == {FIRST}
    assert FIRST not in [each.name for each in after]


def test_a_no_sticks_under_any_model(survey):
    *ticked, odd = (sheet := sheets_in(survey)[0]).records
    survey = give(survey, ticked, sheet.name, refused=[odd])
    for _ in range(2):
        record = survey.record_with[odd.digests[0]]
        assert not record.is_sure
        assert sheet.name not in json.dumps(record_rows([record])[0] | {"id": "", "photos": ""})
        assert sheet.name not in Likeness(survey).names_like([record], 9)
        assert all(each.name != sheet.name for each in sheets_in(survey) if record in each.records)
        survey.store.surveys.change(survey.id, model=learning.make_model(survey).model)
        survey = updated(survey)


def test_a_slip_is_the_oddest_of_its_name(survey):
    of_first, (slip, *of_second) = (
        [r for r in survey.records if n in r.specimen] for n in (FIRST, SECOND)
    )
    survey = give(give(survey, [*of_first, slip], FIRST), of_second, SECOND)
    named = [record for record in survey.records if record.name == FIRST]
    assert Likeness(survey).oddest_first(named[::-1])[0].specimen == slip.specimen


def test_look_alikes_do_not_overrule_a_model_about_a_species_that_it_recognises(
    store, flora_model, monkeypatch
):
    photos = {"a.jpg": plant(FIRST, 50), "b.jpg": plant(SECOND, 51)}
    survey = start_survey(store, uploads(photos), str(flora_model))
    survey = give(survey, survey.records[:1], FIRST)
    monkeypatch.setattr("shortlist.core.look_alikes.sorting._chance", lambda c, _: np.ones(2))
    assert likeliest_name(survey.records[1], Likeness(survey)) == SECOND


@pytest.mark.parametrize("has_model", [True, False])
def test_sheets_come_while_the_rest_is_being_looked_at(store, flora_model, monkeypatch, has_model):
    monkeypatch.setattr(suggesting, "SAVED_EVERY", 4)
    photos = {f"{at}.jpg": plant(FIRST, 60 + at) for at in range(10)}
    add_files(store, "may", [uploads(photos)], if_new=Settings("May", flora_model * has_model))
    on_sheets = []

    def look(message, fraction):
        if message == "Looking at photo 6 of 10":
            now = StoredSurvey(store, "may")
            sheets = sheets_of(now, Likeness(now), suggesting.not_yet_sorted(now))
            on_sheets.extend(file for sheet in sheets for file in sheet.photos)
            assert not suggesting.is_up_to_date(now)

    suggesting.bring_up_to_date(StoredSurvey(store, "may"), Progress(look))
    assert sorted(on_sheets) == [*photos][:4]
