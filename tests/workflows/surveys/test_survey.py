"""A survey from its photos to its names: storing, sorting, naming and learning."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from field_day import give
from media import FLORA, picture, plant, zipped

from shortlist.core import InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rejection.familiarity import USUAL_WARINESS
from shortlist.data.photos.finding import Photo, uploaded_photos
from shortlist.data.photos.images import load_image
from shortlist.data.store.determinations import Determination
from shortlist.data.store.model_folders import read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.identify.whole_job import identify_photos
from shortlist.workflows.photos import features
from shortlist.workflows.runtime.progress import Cancelled, Progress
from shortlist.workflows.surveys import learning, suggesting
from shortlist.workflows.surveys.close_look import CloseLook
from shortlist.workflows.surveys.naming import take_back
from shortlist.workflows.surveys.originals import Originals, add_path, add_uploads, sites_of
from shortlist.workflows.surveys.records import Records
from shortlist.workflows.surveys.sheets import more_like, new_names, sheets_of
from shortlist.workflows.surveys.suggesting import bring_up_to_date, is_up_to_date
from shortlist.workflows.surveys.survey import GREEN, Survey, verdict_title

FIRST, SECOND, THIRD = FLORA
SAMPLE = Path(__file__).parents[2] / "data" / "store" / "survey_format_1"


def of_species(survey, name):
    return [entry for entry in survey.photos if name in entry.name]


def updated(survey):
    bring_up_to_date(survey)
    return survey.reopened()


def test_it_suggests_what_identify_says(survey, day):
    named = identify_photos(
        survey.workspace, day, survey.model, rule=None, cost=float(PARAMETERS["cost"].start),
        wariness=USUAL_WARINESS, grouping="photo", checklist=None, scaling=None, taxonomy=None,
        keep_top=True, adapt=False, plants_only=False, device="auto",
    )  # fmt: skip
    ours = [(e.name, e.best, verdict_title(e.verdict).lower()) for e in survey.photos]
    assert ours == [(row["id"], row["best_name"], row["verdict"]) for row in named.rows()]
    assert survey.sites == ["Fen", "Old wood", "Río"]
    assert survey.progress == "0 of 18 done"
    places = ("date", "latitude", "longitude", "occurrence_id")
    for record, row in zip(Records(survey).rows(unconfirmed=True), named.rows(), strict=True):
        assert [record[key] for key in places] == [row[key] for key in places]
    assert [named.rows()[0][key] for key in places[:3]] == ["2026-05-14", 52.31, 0.29]


@pytest.mark.parametrize(
    ("names", "sites"),
    [
        (["a.jpg", "b.jpg"], ["Zip", "Zip"]),
        (["Fen/a.jpg", "Fen/b.jpg"], ["Fen", "Fen"]),
        (["Fen/a.jpg", "Fen 2/b.jpg", "notes.txt"], ["Fen", "Fen 2", "Zip"]),
        (["2026/May/Fen/1/a.jpg", "2026/May/Wood/a.jpg"], ["Fen", "Wood"]),
    ],
)
def test_sites_come_from_folders(names, sites):
    assert sites_of(names, "", "Zip") == sites
    assert set(sites_of(names, " Heath ", "Zip")) == {"Heath"}


def test_each_open_photo_is_on_one_sheet_with_the_least_sure_last(survey):
    sheets = sheets_of(survey)
    assert sorted(entry.id for sheet in sheets for entry in sheet.photos) == list(range(1, 19))
    for sheet in sheets:
        probabilities = [entry.probability for entry in sheet.photos]
        assert probabilities == sorted(probabilities, reverse=True)
        assert {entry.verdict == GREEN for entry in sheet.photos} == {bool(sheet.name)}
    *ticked, odd = sheets[0].photos
    _, survey = give(survey, ticked, sheets[0].name, aside=[odd])
    (left,) = [sheet for sheet in sheets_of(survey) if odd.id in [e.id for e in sheet.photos]]
    assert (left.kind, left.name) == ("odd", "")


def test_every_step_can_be_taken_back_in_turn(survey):
    def state(now):
        return [(now.state_of(entry), entry.mark) for entry in now.photos]

    states, steps = [], []
    for count, name, mark in [
        (5, FIRST, ""),
        (3, "Zea mays", ""),
        (2, "", "unusable"),
        (1, SECOND, ""),
    ]:
        states.append(state(survey))
        step, survey = give(survey, survey.photos[:count], name, mark, survey.photos[-count:])
        steps.append(step)
    assert [name for name, _ in state(survey)[:6]] == [
        SECOND,
        "Unusable",
        "Zea mays",
        FIRST,
        FIRST,
        "",
    ]
    assert survey.progress == "5 of 18 done"
    for step, before in zip(steps[::-1], states[::-1], strict=True):
        take_back(survey, step)
        take_back(survey, step)
        assert state(survey.reopened()) == before


def test_a_name_given_on_identify_counts_and_keeps_its_original(survey, day):
    entry, store = survey.photos[0], survey.workspace.determinations
    original = (day / entry.file).read_bytes()
    store.save(Determination("K1", SECOND, "", "", "", ""), [Photo.of("a.jpg", original)])
    survey = survey.reopened()
    assert survey.state_of(entry) == SECOND
    give(survey, [entry], THIRD)
    (saved,) = store.all()
    assert (saved.determination.name, saved.photos[entry.digest].read()) == (THIRD, original)


def test_it_says_when_sure_names_keep_being_changed(survey):
    green = [entry for entry in survey.photos if entry.verdict == GREEN]
    for entry in green[3:]:
        _, survey = give(survey, [entry], entry.best)
    _, survey = give(survey, green[:2], "Zea mays")
    assert survey.warning_of_changes == ""
    _, survey = give(survey, green[2:3], "Zea mays")
    sentence = f"You changed 3 of {len(green)}. The model may lack a species here."
    assert survey.warning_of_changes.startswith(sentence)


def test_more_like_this_finds_the_same_species_first(survey):
    example, *others = of_species(survey, SECOND)
    _, survey = give(survey, [example], "Zea mays")
    sheet = more_like(survey, known_photos_of(survey.workspace, survey.model), "Zea mays")
    assert set(sheet.photos[:5]) == set(others)
    assert sheet.unticked >= {entry.id for entry in sheet.photos[5:]}
    assert new_names(survey) == ["Zea mays"]


class TestFiles:
    def test_later_photos_join_and_bad_ones_are_named(self, survey, day):
        _, survey = give(survey, survey.photos[:4], FIRST)
        again = (day / survey.photos[0].file).read_bytes()
        files = {
            "Heath/new.jpg": plant(FIRST, 300),
            "Heath/cut.jpg": b"\xff\xd8",
            "Heath/2.jpg": again,
        }
        add_uploads(survey.files, uploaded_photos("more.zip", zipped(files)))
        add_path(survey.files, day)
        assert not is_up_to_date(survey.reopened())
        survey = updated(survey)
        assert is_up_to_date(survey)
        assert (survey.progress, len(survey.sites)) == ("4 of 19 done", 4)
        copy, cut = survey.left_out
        assert f"“Heath/2.jpg”. It is the same photo as “{survey.photos[0].name}”" in copy
        assert cut.startswith("“Heath/cut.jpg”. It is not a picture")

    def test_moved_photos_are_named_can_be_confirmed_and_are_found_again(self, survey, day):
        moved = day.rename(day.with_name("elsewhere"))
        entry = survey.photos[0]
        assert len(Originals(survey.files).moved(survey.photos)) == 18
        look = CloseLook(survey, entry)
        assert entry.name in look.problem
        assert load_image(look.picture(sharp=True)).width > 0
        _, survey = give(survey, [entry], FIRST)
        add_path(survey.files, moved)
        survey = updated(survey)
        assert Originals(survey.files).moved(survey.photos) == survey.left_out == []
        assert survey.progress == "1 of 18 done"

    def test_a_file_that_was_replaced_is_not_shown_as_the_photo(self, survey, day):
        (day / survey.photos[0].file).write_bytes(picture())
        assert "has been changed" in CloseLook(survey, survey.photos[0]).problem

    def test_a_stop_keeps_what_was_looked_at(self, workspace, flora_model, day, monkeypatch):
        monkeypatch.setattr(suggesting, "_SAVED_EVERY", 4)
        survey, seen = Survey(workspace, workspace.add_survey("May", flora_model, "")), []
        add_path(survey.files, day)
        progress = Progress(
            lambda text, _: seen.append(text), lambda: "photo 10 of" in "".join(seen)
        )
        with pytest.raises(Cancelled):
            bring_up_to_date(survey, progress)
        assert sum(bool(entry.digest) for entry in survey.reopened().entries) == 8
        assert updated(survey).progress == "0 of 18 done"


_NAMING_FOR_EVER = """
import itertools, pathlib, sys
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.surveys.naming import Step, take
from shortlist.workflows.surveys.survey import Survey
survey = Survey(Workspace(pathlib.Path(sys.argv[1])), sys.argv[2])
for turn in itertools.count():
    take(survey, Step(survey.photos, str(turn)), "A")
    print(turn, flush=True)
"""


@pytest.mark.parametrize("seconds", [0, 0.007, 0.031])
def test_a_kill_loses_no_confirmed_name_and_leaves_no_sheet_half_named(survey, seconds):
    command = [sys.executable, "-c", _NAMING_FOR_EVER, survey.workspace.root, survey.id]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as naming:
        told = [naming.stdout.readline()]
        time.sleep(seconds)
        naming.send_signal(signal.SIGKILL)
        told += naming.stdout.readlines()
    survey = survey.reopened()
    (name,) = {survey.state_of(entry) for entry in survey.photos}
    assert int(name) - int(told[-1]) in (0, 1)


def test_learning_takes_firm_species_only_and_looks_at_no_photo_again(survey, day, monkeypatch):
    first, third = of_species(survey, FIRST), of_species(survey, THIRD)
    for photos, name in [
        (first[:3], FIRST),
        (first[3:4], f"cf. {FIRST}"),
        (third[:1], "Fagaceae"),
        (third[1:2], "Acer sp."),
        (of_species(survey, SECOND)[:2], "Zea mays"),
    ]:
        _, survey = give(survey, photos, name)
    shutil.rmtree(day)
    monkeypatch.setattr(features, "load_image", None)
    report, after = learning.learn(survey), survey.reopened()
    taught = read_training_photos(Path(after.model))
    assert after.model != survey.model
    assert set(after.classes) == {*FLORA, "Zea mays"}
    assert len(taught.scores) == 72 + 5
    assert report.tables["Before and after"][0] == {
        "What": "Species that the model knows", "Before": 3, "After": 4
    }  # fmt: skip
    assert after.determined == survey.determined
    for suggestion in after.files.suggestions(after.open):
        assert (suggestion.model, len(suggestion.candidates)) == (after.model_title, 4)

    _, after = give(after, first[:1], f"cf. {FIRST}")
    learning.learn(after)
    assert len(read_training_photos(Path(after.reopened().model)).scores) == 72 + 4


def test_a_visitor_cannot_reach_the_survey_of_the_host(survey, tmp_path):
    visitor = Workspace(tmp_path / "visitor", host=survey.workspace)
    with pytest.raises(InputError, match="cannot be shared"):
        survey.workspace.share("survey", survey.id, True)
    assert visitor.items("survey") == {}
    with pytest.raises(InputError, match="no survey"):
        Survey(visitor, survey.id)


class TestFormat:
    @pytest.fixture
    def sample(self, tmp_path):
        workspace = Workspace(shutil.copytree(SAMPLE, tmp_path / "sample"))
        return Survey(workspace, *workspace.items("survey"))

    def test_format_1_opens_whole(self, sample):
        assert (sample.name, sample.progress, sample.sites) == ("May", "2 of 3 done", ["Fen"])
        (row,) = Records(sample).rows()
        keys = ("determination", "locality", "date", "latitude", "count", "comment", "recorded_by")
        assert [row[key] for key in keys] == [
            "Acer cf. rubrum", "Wicken Fen", "2026-05-14", 52.31, 4, "By the path", "A. Botanist",
        ]  # fmt: skip
        assert Originals(sample.files).moved(sample.photos) == []
        assert len(sample.for_an_expert) == len(sheets_of(sample)) == 1

    def test_a_newer_format_is_refused_and_left_alone(self, sample):
        path = sample.files.folder / "photos.sqlite"
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 2")
        before = path.read_bytes()
        with pytest.raises(InputError, match="Upgrade Shortlist"):
            sample.files.set_marks({1: "expert"})
        assert path.read_bytes() == before
