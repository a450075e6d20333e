"""`shortlist.Survey` and the survey command."""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile

import pandas as pd
import pytest
from field_day import every_byte, start_survey, uploads, wild_batch, with_exif
from media import FLORA, picture, plant, write_files, zipped

import shortlist
from shortlist import Survey
from shortlist.cli.main import main
from shortlist.core import InputError
from shortlist.data.photos.finding import find_photos
from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.new_datasets import add_photos
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.runtime.progress import SILENT

FIRST = "Fen/Acer rubrum 0.jpg"


def names(survey):
    frame = survey.to_frame().dropna(subset="name")
    return {
        photo: name
        for photos, name in zip(frame.photos, frame.name, strict=True)
        for photo in photos
    }


def records(survey, folder, **options):
    survey.export(folder / "records.csv", **options)
    return pd.read_csv(folder / "records.csv")


def test_150_wild_photos_are_named_undone_reopened_and_exported(
    real_data, quicker_backbone, tmp_path
):
    training, photos, key = wild_batch(real_data)
    model = tmp_path / "model"
    shortlist.train(write_files(tmp_path / "known", training), model)
    survey = Survey.create("May", write_files(tmp_path / "day", photos), model, "A. Smith")
    states = [{}]
    while sheet := survey.next_sheet():
        name = sheet.name or key[sheet.photos[0]]
        right = [photo for photo in sheet.photos if key[photo] == name]
        survey.name(right, name, refused=set(sheet.photos) - set(right))
        states.append(names(survey))
    assert states.pop() == key
    assert len(key) == 150

    survey = Survey.open(survey.id)
    exported = records(survey, tmp_path, format="darwin-core")
    assert dict(zip(exported.catalogNumber, exported.scientificName, strict=True)) == key
    assert set(exported.identifiedBy) == {"A. Smith"}
    while survey.undo():
        assert names(survey) == states.pop()
    assert states == []


def test_a_card_that_is_used_again_gives_new_photos_under_old_names(tmp_path):
    card = write_files(tmp_path / "card", {f"IMG_{n:04}.jpg": picture(n) for n in range(3)})
    survey = Survey.create("May", card)
    survey.name("IMG_0000.jpg", "Poa annua")
    write_files(card, {f"IMG_{n:04}.jpg": picture(10 + n) for n in range(5)})
    assert str(survey.add(card)).startswith("Added 5 photos. For 3 earlier photos, the file has")
    assert survey.to_frame().id.tolist()[2:5] == [
        "IMG_0002.jpg",
        "IMG_0000~2.jpg",
        "IMG_0001~2.jpg",
    ]
    assert (len(survey.to_frame()), names(survey)) == (8, {"IMG_0000.jpg": "Poa annua"})
    assert str(survey.add(card)).startswith("Added 0 photos. The survey had 5 already.")


def test_a_mark_in_one_survey_and_its_undo_leave_the_other_and_the_original(store, tmp_path):
    jpeg = with_exif(picture(size=(900, 600)), position=(52.31, 0.29))
    first, second = (start_survey(store, uploads({"a.jpg": jpeg}), name=name) for name in "AB")
    may, june = Survey.open(first.id), Survey.open(second.id)
    may.name("a.jpg", "Poa annua")
    june.mark("a.jpg", "unusable")
    june.export(tmp_path / "june.csv")
    assert "Poa" not in (tmp_path / "june.csv").read_text()
    assert records(may, tmp_path).determination.tolist() == ["Poa annua"]
    june.undo()
    assert records(june, tmp_path).latitude.tolist() == [52.31]
    assert store.photos.original(first.photos[0].digest) == jpeg


def test_undo_keeps_a_pool_together_and_never_erases_a_later_name(day):
    one = Survey.create("May", day, recorder="Åsa")
    other, pool = Survey.open(one.id), [FIRST, "Fen/Acer rubrum 1.jpg"]
    one.pool(pool)
    one.name(FIRST, "Poa annua")
    one.name(FIRST, "Zea mays")
    assert one.undo() == "2 photos as Zea mays"
    assert one.to_frame().loc[0, ["photos", "name"]].tolist() == [pool, "Poa annua"]
    other.person = "Bo"
    other.name(FIRST, "Carex nigra")
    for _ in ("the name", "the pooling"):
        with pytest.raises(InputError, match="Bo has since changed"):
            one.undo()
    assert one.to_frame().loc[0, ["photos", "name", "determined_by"]].tolist() == [
        pool,
        "Carex nigra",
        "Bo",
    ]


def test_a_photo_that_left_a_pool_is_no_second_record(day, tmp_path):
    survey = Survey.create("May", day / "Fen")
    first, *rest = survey.to_frame().id[:3]
    survey.pool([first, *rest], "K1")
    survey.name(first, "Poa annua")
    survey.remove(first)
    survey.name(rest, "Zea mays")
    assert records(survey, tmp_path)[["id", "determination"]].values.tolist() == [
        ["K1", "Zea mays"]
    ]


def test_file_names_that_are_not_utf_8(tmp_path, store, flora_model):
    folder = tmp_path / os.fsdecode(b"\xe4ng")
    write_files(folder, {os.fsdecode(b"bl%c.jpg" % n): picture(n) for n in (0xE5, 0xF6)})
    survey = Survey.create("May", folder, flora_model)
    survey.name(survey.to_frame().id, "Poa annua")
    assert len(records(survey, tmp_path)) == 2
    originals = [store.photos.original(p.digest) for p in StoredSurvey(store, survey.id).photos]
    assert sorted(originals) == sorted([picture(0xE5), picture(0xF6)])


def test_bad_input_is_explained_and_changes_nothing(day, tmp_path):
    empty = write_files(tmp_path / "text", {"a.txt": b"no photo"})
    for images, model, message in [
        (empty, None, "No photo could be read"),
        (day, empty, "config.json"),
        (day / "x", None, "no folder"),
    ]:
        with pytest.raises(InputError, match=message):
            Survey.create("May", images, model)
    assert Survey.stored().empty
    survey, before = Survey.create("May", day), (day / FIRST).read_bytes()
    for slip, message in [
        (lambda: survey.name([FIRST, "b.jpg"], "Poa annua"), "no photo “b.jpg”"),
        (lambda: survey.name(FIRST, " "), "Give a name"),
        (lambda: survey.name(FIRST, "Poa annua", refused=FIRST), "both named and refused"),
        (lambda: survey.mark(FIRST, "odd"), "no mark"),
        (lambda: survey.note(FIRST, count=0), "whole number"),
        (lambda: survey.export(tmp_path / "a", "pdf"), "no format"),
        (lambda: survey.export(day / FIRST), "would overwrite"),
        (lambda: Survey.open("gone"), "no survey"),
        (lambda: Survey.open(day / FIRST), "no survey that Shortlist exported"),
    ]:
        with pytest.raises(InputError, match=message):
            slip()
    assert (survey.undo(), (day / FIRST).read_bytes()) == (None, before)


def test_a_kill_leaves_no_empty_survey_and_no_files_for_good(store, home):
    program = """
import os
from shortlist.data.photos.finding import Photo
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import Settings
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.surveys.intake import NewPhotos, add_files
photos = [Photo.of("a.jpg", b"saved"), Photo("b.jpg", int, lambda: os._exit(9))]
add_files(open_records(Workspace.default()), "may", [NewPhotos(photos)], if_new=Settings("May"))
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 9
    drafts = ["photos/.draft-1", "own-models/.draft-2/heads", "datasets/.draft-3/scores.npz"]
    write_files(home, dict.fromkeys(drafts, b""))
    os.utime(home / "own-models/.draft-2", (0, time.time() - 7200))
    assert len(list(store.photos.uploads.iterdir())) == 2
    assert Survey.stored().empty
    assert list(store.photos.uploads.iterdir()) == []
    assert [path.name for path in home.rglob(".draft-*")] == [".draft-3"]  # It may be in hand.


def test_photos_on_identify_go_after_a_month_unless_they_were_named(store, monkeypatch):
    named, _ = (start_survey(store, uploads({"a.jpg": picture(n)}), name="") for n in range(2))
    Survey.open(named.id).name("a.jpg", "Poa annua")
    assert len(Survey.stored()) == 2
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + 31 * 24 * 3600)  # noqa: B008
    assert Survey.stored().id.tolist() == [named.id]
    assert len(list(store.photos.uploads.iterdir())) == 1


class TestHandingOver:
    @pytest.fixture
    def handed(self, workspace, flora_model, day, tmp_path):
        model = str(shutil.copytree(flora_model, tmp_path / "flora"))
        more = {f"{name}/{n}.jpg": plant(name, n) for name in FLORA for n in range(50, 62)}
        add_photos(
            workspace,
            "Seen",
            find_photos(write_files(tmp_path / "seen", more)),
            model,
            SILENT,
            calibrate=True,
        )
        survey = Survey.create("May", day, model, "Åsa")
        checklist = workspace.add_checklist("Fen", list(FLORA), {"Acer rubrum": "Red maple"})
        open_records(workspace).surveys.change(survey.id, checklist=checklist)
        survey.pool([FIRST, "Fen/Acer rubrum 1.jpg"], "K1")
        survey.next_sheet()
        survey.name(FIRST, "Acer rubrum")
        survey.note(FIRST, count=3, comment="By the gate")
        survey.move(FIRST, "Heath")
        survey.mark("Río/Acer rubrum 0.jpg", "expert")
        survey.mark_rare("Quercus alba")
        survey.export(tmp_path / "may.zip", "survey")
        return survey, tmp_path / "may.zip"

    @pytest.fixture
    def go_elsewhere(self, monkeypatch, tmp_path):
        return lambda: monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "elsewhere"))

    def test_it_opens_elsewhere_with_its_photos_names_and_model(
        self, handed, go_elsewhere, day, home, tmp_path
    ):
        (survey, file), originals = handed, {path.read_bytes() for path in day.rglob("*.jpg")}
        before = survey.to_frame()
        assert b"withholds nothing" in zipfile.ZipFile(file).read("README.txt")
        for folder in (home, day, tmp_path / "flora"):
            shutil.rmtree(folder)
        go_elsewhere()
        opened, store = Survey.open(file), open_records(Workspace.default())
        assert opened.to_frame().equals(before)
        assert {path.read_bytes() for path in store.photos.uploads.iterdir()} == originals
        opened.add(write_files(tmp_path / "more", {"new.jpg": plant("Acer rubrum", 900)}))
        after = opened.to_frame()
        assert after.verdict.tolist()[:-1] == before.verdict.tolist()
        assert after.best_name.tolist()[-1] == "Acer rubrum"
        assert (Survey.open(file).id, len(Survey.stored())) == (survey.id, 1)
        assert opened.undo() == "1 photo as waiting for an expert"

    def test_it_comes_back_with_new_names_and_overwrites_none(
        self, handed, go_elsewhere, monkeypatch, home
    ):
        (survey, file), (both, theirs) = (
            handed,
            ("Río/Quercus alba 0.jpg", "Río/Quercus alba 1.jpg"),
        )
        go_elsewhere()
        colleague = Survey.open(file)
        colleague.name([FIRST, both, theirs], "Zea mays")
        colleague.export(file, "survey")
        survey.name(both, "Poa annua")
        monkeypatch.setenv("SHORTLIST_HOME", str(home))
        with pytest.warns(UserWarning, match=f"given here: {both}"):
            merged = names(Survey.open(file))
        assert [merged[photo] for photo in (FIRST, both, theirs)] == [
            "Zea mays",
            "Poa annua",
            "Zea mays",
        ]

    def test_it_restores_a_deleted_survey(self, handed, store):
        (survey, file), before = handed, handed[0].to_frame()
        store.delete_survey(survey.id)
        assert Survey.open(file).to_frame().equals(before)

    def test_it_holds_nothing_of_another_survey(self, handed, tmp_path):
        other = Survey.create("Other", write_files(tmp_path / "Moor", {"x.jpg": picture()}))
        other.name("x.jpg", "Drosera anglica")
        handed[0].export(handed[1], "survey")
        assert not any(word in every_byte(handed[1].read_bytes()) for word in (b"Moor", b"Drosera"))

    @pytest.mark.parametrize(
        "spoil",
        [lambda data: data[: len(data) // 2], lambda _: zipped({"records.sqlite": b"x" * 500})],
    )
    def test_a_damaged_file_leaves_nothing_behind(self, handed, go_elsewhere, tmp_path, spoil):
        handed[1].write_bytes(spoil(handed[1].read_bytes()))
        go_elsewhere()
        with pytest.raises(InputError, match="damaged"):
            Survey.open(handed[1])
        left = [path for path in (tmp_path / "elsewhere").rglob("*") if path.is_file()]
        assert {path.name: path.read_bytes() for path in left} == {".surveys.lock": b""}


def test_the_command(day, flora_model, tmp_path, capsys, monkeypatch):
    def run(*words):
        assert main(["survey", *map(str, words), "--json"]) == 0
        printed = capsys.readouterr()
        return json.loads(printed.out), printed.err

    (day / "Fen" / "notes.txt").write_text("wet")
    made, notices = run("create", "May", day / "Fen", "--model", flora_model, "--recorder", "Åsa")
    assert (made["n_photos"], "Skipped “notes.txt”" in notices) == (6, True)
    assert [run("add", made["id"], day)[0][key] for key in ("n_new", "n_known")] == [12, 18]
    Survey.open(made["id"]).name("Acer rubrum 0.jpg", "Poa annua")
    run("export", made["id"], "--format", "records", "--out", tmp_path / "may.xlsx")
    assert pd.read_excel(
        tmp_path / "may.xlsx", "Records", engine="openpyxl"
    ).determined_by.tolist() == ["Åsa"]
    assert (
        "withholds nothing"
        in run("export", made["id"], "--format=survey", "--out", tmp_path / "may.zip")[1]
    )
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "elsewhere"))
    assert run("list")[0] == {"surveys": []}
    run("import", tmp_path / "may.zip")
    assert run("list")[0] == {"surveys": [made | {"n_photos": 18, "n_done": 1}]}
    for words in (["import", "nothing.zip"], ["add", "gone", str(day)], []):
        assert main(["survey", *words]) == 2
