"""A record stays what was said when files, notes and names are changed after the fact."""

import shutil
import subprocess

import pandas as pd
import pytest
from field_day import a_visit, every_byte, with_exif, xmp
from media import FLORA, picture, plant, write_files

import shortlist
from shortlist import Survey
from shortlist.core import InputError
from shortlist.core.names.taxon_names import TaxonName
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.sites import sites_of

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")


@pytest.fixture
def folder(tmp_path):
    files = {f"{n}.jpg": with_exif(picture(n), position=(52.31, 0.29)) for n in range(3)}
    return write_files(tmp_path / "Fen", files)


def exiftool(*arguments):
    command = ["exiftool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    "text",
    [
        "Cardamine",
        "Acer",
        "Viola spec.",
        "Viola ssp.",
        "Viola sp. (seedling)",
        "Carex nr. flava",
        "prob. Viola riviniana",
        "Viola riviniana (probably)",
        "not Viola riviniana",
        "Unknown grass",
        "Salix seedling",
    ],
)
def test_these_are_no_firm_species(text):
    assert not TaxonName.of(text).is_firm


def test_a_question_mark_is_no_name(folder):
    with pytest.raises(InputError, match="is no name"):
        Survey.create("May", folder).name("0.jpg", "?")


def test_a_species_is_one_class_with_or_without_its_author(tmp_path):
    files = {f"{name} {n}.jpg": plant(name, n) for name in [*FLORA][:2] for n in range(4)}
    survey = Survey.create("May", write_files(tmp_path / "day", files))
    for at, file in enumerate(files):
        survey.name(file, file[:-6] + " L." * (at % 2))
    assert len(shortlist.score_photos(tmp_path / "day", survey.make_model()).classes) == 2


def test_a_named_photo_for_an_expert_is_not_handed_in_as_verified(folder, tmp_path):
    survey = Survey.create("May", folder)
    survey.name(["0.jpg", "1.jpg"], "Poa annua")
    survey.mark("0.jpg", "expert")

    def exported(format, **options):
        survey.export(tmp_path / "out.csv", format, **options)
        return pd.read_csv(tmp_path / "out.csv")

    assert exported("darwin-core").catalogNumber.tolist() == ["1.jpg"]
    statuses = exported("darwin-core", unconfirmed=True).identificationVerificationStatus
    assert statuses.tolist() == ["unverified", "verified", "unverified"]
    assert len(exported("inaturalist", unconfirmed=True)) == 1
    survey.export(tmp_path / "photos.zip", "photos", unconfirmed=True)
    assert b"Poa annua/0.jpg" not in every_byte((tmp_path / "photos.zip").read_bytes())


def test_two_sites_never_share_a_specimen(tmp_path, store):
    views = {"Fen": ("leaf", "flower"), "Dune": ("habit", "fruit")}
    for at, (site, both) in enumerate(views.items()):
        files = {f"1_{view}.jpg": picture(2 * at + n) for n, view in enumerate(both)}
        write_files(tmp_path / site, files)
    survey = Survey.create("May", tmp_path / "Fen")
    survey.pool(["1_leaf.jpg", "1_flower.jpg"], "1")
    survey.add(tmp_path / "Dune")
    with pytest.raises(InputError, match="Fen has a specimen “1”"):
        survey.pool(["1_habit.jpg", "1_fruit.jpg"], "1")
    assert a_visit(now := StoredSurvey(store, survey.id)).pool_by_file_name(now)
    assert survey.to_frame()[["id", "site"]].values.tolist() == [["1", "Fen"], ["1 (2)", "Dune"]]


def test_the_upper_and_lower_marsh_are_sites():
    parts = ["Upper", "Middle", "Lower"]
    assert sites_of([f"{part}/a.jpg" for part in parts], "Marsh") == parts


def test_a_sidecar_that_comes_later_corrects_the_camera(folder):
    survey = Survey.create("May", folder)
    (folder / "0.xmp").write_bytes(xmp('exif:GPSLatitude="50,30N" exif:GPSLongitude="3,30W"'))
    survey.add(folder)
    records = survey.to_frame()
    assert (records.latitude.tolist(), set(records.date)) == ([50.5, 52.31, 52.31], {"2026-05-14"})


@needs_exiftool
def test_a_photo_that_was_tagged_in_its_folder_is_still_that_photo(folder, tmp_path, monkeypatch):
    survey = Survey.create("May", folder)
    survey.name("0.jpg", "Poa annua")
    exiftool("-overwrite_original", "-Rating=4", "-GPSLatitude=51.5", folder)
    assert str(survey.add(folder)) == "Added 0 photos. The survey had 3 already."
    assert set(survey.to_frame().latitude) == {51.5}
    folder = folder.rename(tmp_path / "Moved")
    assert str(survey.add(folder)) == "Added 0 photos. The survey had 3 already."
    exiftool("-overwrite_original", "-Rating=5", folder)
    survey.export(tmp_path / "whole.zip", "survey")
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "elsewhere"))
    Survey.open(tmp_path / "whole.zip").export(tmp_path / "named", "photos")
    assert exiftool("-s3", "-Rating", tmp_path / "named/Poa annua/0.jpg") == "5\n"


@needs_exiftool
def test_a_named_copy_loses_the_earlier_name_and_keeps_other_keywords(folder, tmp_path):
    tags = ["Subject", "IPTC:Keywords"]
    words = [f"-{tag}={word}" for tag in tags for word in ("Bellis annua", "California", "Anna")]
    words += ["-HierarchicalSubject=Plants|Bellis annua", "-TagsList=Plants/Bellis annua"]
    words += ["-IPTC:ObjectName=Bellis annua", "-IPTC:By-line=Bo"]
    exiftool("-overwrite_original", *words, folder / "0.jpg")
    survey = Survey.create("May", folder)
    survey.name("0.jpg", "Bellis perennis")
    survey.export(tmp_path / "named", "photos")
    copy = tmp_path / "named/Bellis perennis/0.jpg"
    assert b"annua" not in copy.read_bytes()
    assert exiftool("-s3", "-Subject", "-Keywords", "-By-line", "-Error", copy).splitlines() == [
        "Bellis perennis, California, Anna",
        "California, Anna",
        "Bo",
    ]


def test_two_peoples_notes_are_joined_and_a_name_taken_back_is_told(folder, tmp_path, monkeypatch):
    def at(person, survey):
        monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / person))
        return survey()

    def notes(survey):
        return survey.to_frame()[["count", "comment"]].values.tolist()[0]

    there, back = tmp_path / "there.zip", tmp_path / "back.zip"
    hers = at("Åsa", lambda: Survey.create("May", folder))
    hers.name("1.jpg", "Poa annua")
    hers.export(there, "survey")
    hers.note("0.jpg", count=40, comment="wet")
    his = at("Bo", lambda: Survey.open(there))
    his.undo()
    his.note("0.jpg", comment="voucher K-17")
    his.export(back, "survey")
    with pytest.warns(UserWarning, match=r"takes back .* 1.jpg \(Poa annua\)"):
        assert notes(at("Åsa", lambda: Survey.open(back))) == [40, "wet; voucher K-17"]
    hers.export(there, "survey")
    assert notes(at("Bo", lambda: Survey.open(there))) == [40, "wet; voucher K-17"]
    hers.note("0.jpg", count=41)
    assert notes(at("Åsa", lambda: Survey.open(back))) == [41, ""]
    with pytest.warns(UserWarning, match="keep the count, date or position .* 0.jpg"):
        assert notes(at("Åsa", lambda: Survey.open(there))) == [41, ""]


def test_two_peoples_specimens_of_one_name_stay_two(tmp_path, monkeypatch):
    files = {
        f"{site}/{n}.jpg": picture(n + len(site)) for site in ("Fen", "Forest") for n in (0, 1)
    }
    hers = Survey.create("May", write_files(tmp_path / "day", files))
    hers.export(tmp_path / "survey.zip", "survey")
    hers.pool([*files][:2], "1")
    for turn, person in enumerate(["Bo", "home", "Bo", "home"]):
        monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / person))
        survey = Survey.open(tmp_path / "survey.zip")
        if turn:
            assert survey.to_frame()[["id", "site"]].values.tolist() == [
                ["1", "Fen"],
                ["1 (2)", "Forest"],
            ]
        else:
            survey.pool([*files][2:], "1")
        survey.export(tmp_path / "survey.zip", "survey")


def test_a_scheme_gets_a_species_in_its_own_capitals_and_no_unknowns(folder, tmp_path):
    survey = Survey.create("May", folder)
    with pytest.warns(UserWarning, match="has no records"):
        survey.export(tmp_path / "out.csv")
    survey.name("0.jpg", "Bellis Perennis")
    survey.name("1.jpg", "Unknown grass")
    survey.export(tmp_path / "out.csv", "darwin-core")
    rows = pd.read_csv(tmp_path / "out.csv")[["scientificName", "taxonRank"]].fillna("")
    assert rows.values.tolist() == [["Bellis perennis", "species"], ["", ""]]
    survey.export(tmp_path / "out.csv", "inaturalist")
    assert pd.read_csv(tmp_path / "out.csv")["Taxon name"].tolist() == ["Bellis perennis"]
    with pytest.raises(InputError, match=r"End the name in \.csv\."):
        survey.export(tmp_path / "out.xlsx", "inaturalist")


def test_a_surveys_file_is_not_taken_for_photos(folder, tmp_path):
    Survey.create("May", folder).export(tmp_path / "whole.zip", "survey")
    with pytest.raises(InputError, match="Open a survey from a file"):
        Survey.create("Again", tmp_path / "whole.zip")
    assert Survey.stored().name.tolist() == ["May"]


def test_a_backup_brings_a_removed_photo_back_as_it_was(folder, tmp_path):
    survey = Survey.create("May", folder)
    survey.note("0.jpg", count=40, comment="by the gate")
    survey.move("0.jpg", "Meadow")
    survey.export(tmp_path / "whole.zip", "survey")
    for _ in range(2):
        survey.remove("0.jpg")
        records = Survey.open(tmp_path / "whole.zip").to_frame()
        assert records[["count", "comment", "site"]].values.tolist()[0] == [
            40,
            "by the gate",
            "Meadow",
        ]
