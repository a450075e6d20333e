"""A survey from its photos to its names: storing, sorting, naming and learning."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from field_day import a_visit, give, sheets_in, start_survey, updated, uploads
from media import FLORA, picture, plant, zipped

from shortlist.core import InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.data.photos.images import load_image
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import Settings
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.uses import uses_of
from shortlist.workflows.identify.from_files import identify_photos
from shortlist.workflows.photos import features
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.tables import record_rows
from shortlist.workflows.runtime.progress import Cancelled, Progress
from shortlist.workflows.surveys import intake, learning, suggesting
from shortlist.workflows.surveys.close_look import CloseLook
from shortlist.workflows.surveys.intake import NewPhotos, add_files
from shortlist.workflows.surveys.sheets import warning_of_changes
from shortlist.workflows.surveys.sites import sites_of
from shortlist.workflows.surveys.suggesting import bring_up_to_date, is_up_to_date
from shortlist.workflows.training.retraining import change_sentence, changes_of

FIRST, SECOND, THIRD = FLORA


def of_species(survey, name):
    return [record for record in survey.records if name in record.specimen]


def moved(survey):
    return survey.store.photos.missing(survey.specimen_of)


@pytest.mark.parametrize("listed", [(), (FIRST, SECOND)])
def test_it_suggests_what_identify_says(survey, day, tmp_path, listed):
    checklist = None
    if listed:
        (checklist := tmp_path / "list.txt").write_text("\n".join(listed))
        survey.store.surveys.change(
            survey.id, checklist=survey.workspace.add_checklist("l", listed)
        )
        survey = updated(survey)
    named = identify_photos(
        survey.workspace, day, survey.model, rule=None, cost=float(PARAMETERS["cost"].start),
        wariness=0, grouping="photo", checklist=checklist, scaling=None, taxonomy=None,
        keep_top=True, adapt=False, plants_only=False, device="auto",
    )  # fmt: skip
    keys = ("id", "best_name", "verdict", "date", "latitude", "longitude", "occurrence_id")
    ours, theirs = (
        [[row[key] for key in keys] for row in record_rows(records)]
        for records in (survey.records, named.records)
    )
    assert ours == theirs
    assert ours[0][3:6] == ["2026-05-14", 52.31, 0.29]
    assert (survey.sites, survey.progress) == (["Fen", "Old wood", "Río"], "0 of 18 done")
    assert any(record.is_sure for record in of_species(survey, THIRD)) == (not listed)


@pytest.mark.parametrize(
    ("names", "sites"),
    [
        (["a.jpg", "b.jpg"], ["Zip", "Zip"]),
        (["Fen/a.jpg", "Fen/b.jpg"], ["Fen", "Fen"]),
        (["Fen/a.jpg", "Fen 2/b.jpg", "notes.txt"], ["Fen", "Fen 2", "Zip"]),
        (["2026/May/Fen/1/a.jpg", "2026/May/Wood/a.jpg"], ["Fen", "Wood"]),
        (["a.jpg", "close-ups/b.jpg"], ["Zip", "Zip"]),
        (["Fen/a.jpg", "Fen/Nahaufnahmen/b.jpg", "Fen/Nahaufnahmen/c.jpg"], ["Fen"] * 3),
        (["Fen/leaves/a.jpg", "Fen/Flowers/b.jpg"], ["Fen", "Fen"]),
        (["Fen/close-ups/a.jpg", "Wood/b.jpg"], ["Fen", "Wood"]),
        (["DCIM/100CANON/a.jpg", "DCIM/101CANON/b.jpg"], ["Zip", "Zip"]),
        (["Fen/a.jpg", "notes.txt"], ["Fen", "Fen"]),
    ],
)
def test_sites_come_from_folders(names, sites):
    assert sites_of(names, "Zip") == sites


def test_each_open_photo_is_on_one_sheet_with_the_least_sure_last(survey):
    sheets = sheets_in(survey)
    assert sorted(file for sheet in sheets for file in sheet.photos) == [
        p.file for p in survey.photos
    ]
    for sheet in sheets:
        probabilities = [record.suggestion.probability for record in sheet.records]
        assert probabilities == sorted(probabilities, reverse=True)
        assert {record.is_sure for record in sheet.records} == {bool(sheet.name)}
    *ticked, odd = sheets[0].records
    survey = give(survey, ticked, sheets[0].name, refused=[odd])
    (left,) = [sheet for sheet in sheets_in(survey) if odd.specimen in sheet.photos]
    assert left.name is None


def test_a_specimen_gets_one_suggestion_from_all_of_its_photos(survey):
    sure = [next(r for r in of_species(survey, name) if r.is_sure) for name in (FIRST, SECOND)]
    a_visit(survey).pool(survey, sure, "K1")
    survey = survey.reopened()
    assert survey.record_with[sure[0].digests[0]].suggestion is None
    assert not is_up_to_date(survey)
    pooled = updated(survey).record_with[sure[0].digests[0]]
    assert (pooled.specimen, pooled.is_sure) == ("K1", False)
    assert pooled.suggestion.probability == pytest.approx(0.5, abs=0.05)


def test_it_says_when_sure_names_keep_being_changed(survey):
    green = [record for record in survey.records if record.is_sure]
    for record in green[3:]:
        survey = give(survey, [record], record.best_name)
    assert warning_of_changes(give(survey, green[:2], "Zea mays")) == ""
    sentence = f"You changed 3 of {len(green)}. The model may lack a species here."
    assert warning_of_changes(give(survey, green[2:3], "Zea mays")).startswith(sentence)


class TestFiles:
    def test_later_photos_join_and_bad_ones_are_named(self, survey, day):
        survey = give(survey, survey.records[:4], FIRST)
        files = {"Heath/new.jpg": plant(FIRST, 300), "Heath/cut.jpg": b"\xff\xd8"}
        files["Heath/twin.jpg"] = files["Heath/new.jpg"]
        files["Heath/2.jpg"] = (day / survey.photos[0].file).read_bytes()
        batches = [NewPhotos.uploaded("more.zip", zipped(files)), NewPhotos.at(day)]
        add_files(survey.store, survey.id, batches)
        assert not is_up_to_date(survey.reopened())
        added, survey = bring_up_to_date(survey), survey.reopened()
        assert str(added) == "Added 1 photo. The survey had 19 already. Left out 2 files."
        assert is_up_to_date(survey)
        assert (survey.progress, len(survey.sites)) == ("4 of 19 done", 4)
        cut, copy = survey.left_out
        assert copy == "“Heath/twin.jpg”. It is the same photo as “Heath/new.jpg”."
        assert cut.startswith("“Heath/cut.jpg”. It is not a picture")

    def test_moved_photos_are_named_can_be_confirmed_and_are_found_again(self, survey, day):
        elsewhere, photo = day.rename(day.with_name("elsewhere")), survey.photos[0]
        assert len(moved(survey)) == 18
        look = CloseLook(survey, photo)
        assert photo.file in look.problem
        assert load_image(look.picture(sharp=True)).width > 0
        survey = give(survey, survey.records[:1], FIRST)
        add_files(survey.store, survey.id, [NewPhotos.at(elsewhere)])
        survey = updated(survey)
        assert (moved(survey), survey.left_out, survey.progress) == (set(), [], "1 of 18 done")

    def test_a_file_that_was_replaced_is_not_shown_as_the_photo(self, survey, day):
        (day / survey.photos[0].file).write_bytes(picture())
        assert "moved or changed" in CloseLook(survey, survey.photos[0]).problem

    def test_photos_in_a_zip_stay_there(self, store, tmp_path):
        (tmp_path / "Río.zip").write_bytes(zipped({"é/a.jpg": picture(1), "é/b.jpg": picture(2)}))
        survey = start_survey(store, NewPhotos.at(tmp_path / "Río.zip"))
        assert store.photos.original(survey.photos[1].digest) == picture(2)
        assert not store.photos.uploads.exists()

    @pytest.mark.parametrize("stop_at", ["Reading photo 9 of", "Looking at photo 10 of"])
    def test_a_stop_keeps_what_was_done(self, store, flora_model, day, monkeypatch, stop_at):
        for module in (intake, suggesting):
            monkeypatch.setattr(module, "SAVED_EVERY", 4)
        add_files(store, "may", [NewPhotos.at(day)], if_new=Settings("May", flora_model))
        survey, seen = StoredSurvey(store, "may"), []
        progress = Progress(lambda text, _: seen.append(text), lambda: stop_at in "".join(seen))
        with pytest.raises(Cancelled):
            bring_up_to_date(survey, progress)
        n_looked_at = store.database.select("count(*) FROM features")[0][0]
        wanted = (12, 0) if stop_at.startswith("Reading") else (18, 8)
        assert (len(survey.reopened().photos), n_looked_at) == wanted
        assert updated(survey).progress == "0 of 18 done"
        assert is_up_to_date(survey.reopened())

    def test_what_is_removed_or_forgotten_leaves_the_disk_unless_it_is_needed(
        self, store, flora_model
    ):
        files = {f"{n}.jpg": plant(FIRST, 400 + n) for n in range(3)} | {"bad.jpg": b"no photo"}
        survey = start_survey(store, uploads(files), flora_model)
        start_survey(store, uploads({"also.jpg": files["1.jpg"]}), name="June")
        survey = give(survey, survey.records[:1], FIRST)
        (small_copy,) = store.photos.pictures([survey.photos[2].digest])
        a_visit(survey).remove(survey, list(survey.specimen_of))
        intake.forget_left_out(store, survey.id)
        kept = {path.read_bytes() for path in store.photos.uploads.iterdir()}
        assert kept == {files["0.jpg"], files["1.jpg"]}
        stored = b"".join(p.read_bytes() for p in store.workspace.root.rglob("*") if p.is_file())
        assert small_copy[-100:] not in stored


_NAMING_FOR_EVER = """
import itertools, sys, shortlist
survey = shortlist.Survey.open(sys.argv[1])
photos = survey.to_frame().id
for turn in itertools.count():
    survey.name(photos, str(turn))
    print(turn, flush=True)
"""


@pytest.mark.parametrize("seconds", [0, 0.007, 0.031])
def test_a_kill_loses_no_confirmed_name_and_leaves_no_sheet_half_named(survey, seconds):
    command = [sys.executable, "-c", _NAMING_FOR_EVER, survey.id]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as naming:
        told = [naming.stdout.readline()]
        time.sleep(seconds)
        naming.send_signal(signal.SIGKILL)
        told += naming.stdout.readlines()
    (name,) = {record.name for record in survey.reopened().records}
    assert int(name) - int(told[-1]) in (0, 1)


def test_learning_takes_firm_species_only_and_looks_at_no_photo_again(survey, day, monkeypatch):
    first, third = of_species(survey, FIRST), of_species(survey, THIRD)
    for records, name in [
        (first[:2], FIRST),
        (first[2:3], f"{FIRST} var. trilobum"),
        (first[3:4], f"cf. {FIRST}"),
        (first[4:5], f"{FIRST} ?"),
        (third[:1], "Fagaceae"),
        (third[1:2], "Acer sp."),
        (of_species(survey, SECOND)[:2], "Zea mays"),
    ]:
        survey = give(survey, records, name)
    shutil.rmtree(day)
    monkeypatch.setattr(features, "load_image", None)
    taught = read_training_photos(Path(learning.make_model(survey).model)).scores
    assert (set(taught.classes), len(taught)) == ({*FLORA, "Zea mays"}, 72 + 5)
    after = survey.reopened()
    assert (after.model, after.facts.names) == (survey.model, survey.facts.names)

    again = learning.make_model(give(after, first[:1], f"cf. {FIRST}"))
    assert len(read_training_photos(Path(again.model)).scores) == 72 + 4
    changes = changes_of(Workspace(survey.workspace.root), again.model)
    assert change_sentence(changes) in again.summary


def test_a_visitor_cannot_reach_the_survey_of_the_host(survey, tmp_path):
    visitor = open_records(Workspace(tmp_path / "visitor", host=survey.workspace))
    assert visitor.surveys.settings() == {}
    with pytest.raises(InputError, match="no survey"):
        StoredSurvey(visitor, survey.id)


def test_what_uses_a_model_its_calibration_or_a_checklist_is_named(survey):
    workspace, model = survey.workspace, survey.model
    scores = read_training_photos(Path(model)).scores
    dataset, spare = (workspace.add_dataset(name, scores, "", model=model) for name in "ab")
    workspace.set_calibration(model, dataset)
    checklist = workspace.add_checklist("Fen", list(FLORA))
    survey.store.surveys.change(survey.id, checklist=checklist)
    for kind, item in [
        ("model", id_of_model(model)),
        ("dataset", dataset),
        ("checklist", checklist),
    ]:
        assert uses_of(workspace, kind, item)[-1].startswith("The survey “May” uses it.")
    assert uses_of(workspace, "dataset", dataset)[0].startswith("It calibrates “flora”")
    assert uses_of(workspace, "dataset", spare) == []
