"""Stored records keep opening. The samples were written by the releases that had their formats."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from field_day import with_exif
from media import picture

from shortlist import Survey
from shortlist.core import InputError
from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.records.named_photos import names_now
from shortlist.workflows.records.stored_survey import every_survey

SAMPLES, JUNE = Path(__file__).parent, "june-f995cea2a3"
COLUMNS = [
    "id",
    "name",
    "determined_by",
    "mark",
    "date",
    "latitude",
    "count",
    "locality",
    "withheld",
]
IN_JUNE = [
    ["Fen/0.jpg", "Acer campestre", "Bo", "", "2026-06-02", 52.31, 7, "Fen", False],
    ["Fen/1.jpg", "", "", "", "2026-05-14", 52.31, "", "Fen", False],
    ["Fen/2.jpg", "", "", "unusable", "2026-05-14", 52.31, "", "Fen", False],
    ["Fen/3.jpg", "Poa annua", "Bo", "", "2026-05-14", 52.31, "", "Fen", False],
    ["Fen/4.jpg", "", "", "", "2026-05-14", 52.31, "", "Fen", True],  # It looks like the orchid.
    ["Bog/orchid.jpg", "Liparis loeselii", "Åsa", "", "2026-05-14", 57.123, "", "Bog", True],
    ["Wood/far.jpg", "Acer rubrum", "Åsa", "", "2026-05-14", 50.5, "", "Old wood", False],
    ["Fen/late.jpg", "", "", "", "2026-05-14", 52.31, "", "Fen", False],
]


def rows(survey_id, columns=COLUMNS):
    return Survey.open(survey_id).to_frame()[columns].astype(object).fillna("").values.tolist()


@pytest.fixture
def season(home):
    # Without its times, since unnamed photos go after a month.
    return shutil.copytree(SAMPLES / "season_format_1", home, copy_function=shutil.copy)


def check_whole(workspace):
    assert rows(JUNE) == IN_JUNE
    assert rows("determinations", ["id", "photos", "name", "latitude"]) == [
        ["Specimen", ["leaf.jpg", "bark.jpg"], "Ulmus minor", 52.31],
        ["Specimen (2)", ["leaf~2.jpg", "hip.jpg"], "Rosa canina", 52.31],
    ]
    assert rows("0123abcd", ["id"]) == [["open.jpg"]]
    store = open_records(workspace)
    june, *unnamed = every_survey(store)
    assert (june.title, june.settings.recorder, len(unnamed)) == ("June", "Åsa", 2)
    assert june.records[0].occurrence_id == "urn:uuid:27a364fc-0f19-589e-bfa7-fdb9ef99e02e"
    assert (june.records[0].comment, june.records[1].refused) == ("By the gate", {"Acer rubrum"})
    assert june.left_out == ["“Fen/cut.jpg”. It is damaged or cut short."]
    assert june.is_scored_by_its_model
    assert june.records[4].suggestion.likeliest == (("Acer rubrum", 0.9), ("Acer campestre", 0.1))
    assert store.photos.missing(store.photos.first_names()) == {june.photos[6].digest}
    assert store.photos.original(june.photos[0].digest) == with_exif(
        picture(0, size=(16, 12)), position=(52.31, 0.29)
    )
    assert names_now(store)[june.photos[2].digest] is None


def test_format_1_opens_whole_and_is_set_aside_unchanged(season, workspace):
    check_whole(workspace)
    for path in (SAMPLES / "season_format_1").rglob("*.*"):
        relative = path.relative_to(SAMPLES / "season_format_1")
        assert (season / "format-1" / relative).read_bytes() == path.read_bytes()
        assert not (season / relative).exists()


def test_undo_gives_back_the_name_that_a_photo_had_before(season):
    survey, seen = Survey.open(JUNE), []
    while survey.undo():
        seen.append(rows(JUNE, ["name"])[0][0])
    assert list(dict.fromkeys(seen))[-2:] == ["Acer rubrum", ""]


def test_a_survey_in_format_1_needs_no_model(home):
    shutil.copytree(SAMPLES / "survey_format_1", home)
    (survey_id,) = Survey.stored().id
    columns = ["name", "locality", "date", "latitude", "count", "comment", "recorded_by", "mark"]
    named, for_an_expert, _ = rows(survey_id, columns)
    assert named == [
        "Acer cf. rubrum",
        "Wicken Fen",
        "2026-05-14",
        52.31,
        4,
        "By the path",
        "A. Botanist",
        "",
    ]
    assert for_an_expert[-1] == "expert"
    sheet = Survey.open(survey_id).next_sheet()
    assert (sheet.photos, sheet.name) == (["Fen/2.jpg"], "Acer rubrum")


_DYING = """
import os, sys
from pathlib import Path
from shortlist.data.records.log import Log
from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace
def migrate(root, last):
    calls = []
    def dying(function):
        def call(*arguments):
            calls.append(function)
            return os._exit(9) if len(calls) == last else function(*arguments)
        return call
    Path.rename, Path.replace, Log.append = map(dying, (Path.rename, Path.replace, Log.append))
    open_records(Workspace(Path(root)))
    os._exit(0)
for last, root in enumerate(sys.argv[1:], 1):
    if not os.fork():
        migrate(root, last)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_a_kill_at_any_point_spoils_nothing(season, tmp_path, monkeypatch):
    roots = [shutil.copytree(season, tmp_path / str(n)) for n in range(40)]
    ended = subprocess.run([sys.executable, "-c", _DYING, *roots], capture_output=True, text=True)
    statuses = ended.stdout.split()
    assert (statuses[0], statuses[-1]) == ("9", "0")
    for root in roots[: statuses.index("0")]:
        monkeypatch.setenv("SHORTLIST_HOME", str(root))
        check_whole(Workspace(root))


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "name": "Ju', b"[]"])
def test_a_damaged_description_does_not_lock_away_the_notes(season, content):
    (season / "surveys" / JUNE / "survey.json").write_bytes(content)
    assert rows(JUNE, COLUMNS[:-1]) == [row[:-1] for row in IN_JUNE]


def test_a_damaged_survey_waits_for_its_repair_and_keeps_its_species_rare(season, workspace):
    path = season / "surveys" / JUNE / "photos.sqlite"
    whole = path.read_bytes()
    path.write_bytes(b"no database" * 100)
    with pytest.raises(InputError, match="backup"):
        Survey.open(JUNE)
    assert ["Liparis loeselii", True] in rows("determinations", ["name", "withheld"])
    path.write_bytes(whole)
    assert [row[:3] + row[4:] for row in rows(JUNE)] == [row[:3] + row[4:] for row in IN_JUNE]


@pytest.mark.parametrize("file", ["determinations.sqlite", "records.sqlite"])
def test_a_newer_or_damaged_file_is_left_alone(workspace, home, file):
    home.mkdir()
    with closing(sqlite3.connect(home / file)) as database:
        database.execute("PRAGMA user_version = 3")
    newer = (home / file).read_bytes()
    for content, message in [
        (newer, "Upgrade Shortlist"),
        (b"", "it is empty"),
        (b"junk" * 300, "backup"),
    ]:
        (home / file).write_bytes(content)
        with pytest.raises(InputError, match=message):
            open_records(workspace).log.set_rare(["Poa annua"])
        assert (home / file).read_bytes() == content


def test_reading_an_empty_workspace_writes_nothing(home):
    assert Survey.stored().empty
    assert not home.exists()


@pytest.mark.parametrize("as_a_workspace", [False, True])
def test_format_2_keeps_opening(home, as_a_workspace):
    file = SAMPLES / "survey_format_2.zip"
    if as_a_workspace:
        shutil.unpack_archive(file, home)
    assert rows(JUNE if as_a_workspace else file) == IN_JUNE
