"""Named photos, iNaturalist's import and GBIF's archive, read back by other programs."""

import csv
import io
import json
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from field_day import every_byte, give, gpx, with_exif, xmp
from media import FLORA, picture, write_files
from PIL import Image

import shortlist
from shortlist.core import InputError
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.photos.images import load_image
from shortlist.data.source import Source
from shortlist.data.store.model_folders import read_training_photos
from shortlist.workflows.surveys.learning import make_model

FORMATS = {"jpg": "JPEG", "png": "PNG", "heic": "HEIF", "webp": "WEBP", "tif": "TIFF"}
pytestmark = pytest.mark.usefixtures("workspace")


@pytest.fixture
def start(tmp_path, flora_model):
    def survey_of(files):
        folder = write_files(tmp_path / "day", files)
        return shortlist.Survey.create("May", folder, flora_model, "Ann de Vries")

    return survey_of


def exiftool(folder):
    if not shutil.which("exiftool"):
        pytest.skip("needs ExifTool")
    command = ["exiftool", "-json", "-n", "-r", "-ee", "."]
    found = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
    return {tags["SourceFile"].removeprefix("./"): tags for tags in found}


def in_every_format(position):
    return {
        f"Fen/{seed}.{ending}": with_exif(picture(seed), position=position, format=format)
        for seed, (ending, format) in enumerate(FORMATS.items())
    }


def test_copies_carry_their_names_and_the_same_pixels(start, workspace, tmp_path):
    listed = read_checklist(Source("l.csv", b"species,family,kingdom\nPoa alpina,Poaceae,Plantae"))
    workspace.add_checklist("Flora", listed.names, None, listed.higher_taxa)
    files = in_every_format((52.31, 0.29))
    files["Wood/0.jpg"] = picture(9, xmp=xmp('xmp:Rating="4"', keywords=["wet", "Zea mays"]))
    survey = start(files | {"open.jpg": picture(10)})
    survey.name(list(files), "Poa annua L.", common_name="Tuinpoa <é>")
    survey.export(out := tmp_path / "named", "photos")
    found = {name.removeprefix("Poa annua L/"): tags for name, tags in exiftool(out).items()}
    tagged = "0.jpg", "0~2.jpg", "1.png", "2.xmp", "3.xmp", "4.xmp"
    assert sorted(found) == sorted([*tagged, "2.heic", "3.webp", "4.tif"])
    for name in tagged:
        assert found[name]["Title"] == "Poa annua"
        assert found[name]["Subject"][:3] == ["Poa annua", "Tuinpoa <é>", "Poaceae"]
    assert (found["0~2.jpg"]["Subject"][3:], found["0~2.jpg"]["Rating"]) == (["wet"], 4)
    assert found["0.jpg"]["GPSLatitude"] == pytest.approx(52.31)
    scan = files["Fen/0.jpg"].partition(b"\xff\xda")[2]
    assert (out / "Poa annua L/0.jpg").read_bytes().endswith(scan)
    assert {name: (tmp_path / "day" / name).read_bytes() for name in files} == files
    with pytest.raises(InputError, match="not empty"):
        survey.export(tmp_path / "day", "photos")


def test_named_copies_that_come_back_are_not_more_records(start, tmp_path):
    files = in_every_format((52.31, 0.29)) | {"Wood/9.jpg": with_exif(picture(9), position=(52, 1))}
    survey = start(files)
    survey.name(list(files)[1:], "Poa annua")
    survey.name(list(files)[:1], "Orchis militaris")
    survey.mark_rare("Orchis militaris")
    before = survey.to_frame()
    survey.export(tmp_path / "named", "photos")
    assert str(survey.add(tmp_path / "named")) == "Added 0 photos. The survey had 6 already."
    assert survey.to_frame().equals(before)
    survey.export(tmp_path / "again", "photos")
    assert exiftool(tmp_path / "again")["Poa annua/9.jpg"]["GPSLatitude"] == 52


def test_a_rare_species_copies_are_upright_and_say_nothing_of_the_place(start, tmp_path):
    (exif := Image.Exif()).update({274: 6, 270: "secret"})
    said = {"xmp": xmp('exif:GPSLatitude="5,1N"', keywords=["secret"]), "comment": "secret"}
    files = in_every_format((57.1234, 12.4567))
    files["secret.jpg"] = picture(9, exif=exif.tobytes(), progressive=True, **said) + b"secret"
    survey = start(files)
    survey.name(list(files), "Liparis loeselii")
    survey.mark_rare("Liparis")
    survey.export(out := tmp_path / "named", "photos")
    for name, tags in exiftool(out).items():
        assert tags["Subject"] == "Liparis loeselii"
        assert [tag for tag in tags if "GPS" in tag] == []
        assert b"secret" not in name.encode() + (out / name).read_bytes()
    copies = (load_image(path.read_bytes()).tobytes() for path in out.glob("*/*"))
    assert sorted(copies) == sorted(load_image(data).tobytes() for data in files.values())


def test_inaturalist_gets_names_that_it_knows_in_its_own_columns(start, tmp_path):
    names = {
        "Poa annua L.": "Poa annua",
        "Poa cf. annua": "Poa",
        "Mentha ×piperita L.": "Mentha x piperita",
        "Daucus carota subsp. sativus (Hoffm.) Arcang.": "Daucus carota sativus",
        "Rubus fruticosus agg.": "Rubus",
        "Acer palmatum 'Bloodgood'": "Acer palmatum",
        "Poaceae": "Poaceae",
        "Isoëtes lacustris": "Isoetes lacustris",
    }
    survey = start({f"{at}.jpg": with_exif(picture(at), position=(5.25, 6)) for at in range(9)})
    for at, name in enumerate(names):
        survey.name(f"{at}.jpg", name)
    survey.mark_rare("Isoetes")
    survey.export(out := tmp_path / "i.csv", "inaturalist", unconfirmed=True)
    _, *rows = csv.reader(io.StringIO(out.read_text("iso-8859-1")))
    assert [row[0] for row in rows] == list(names.values())
    assert rows[0][1:] == [
        "2026-05-14 09:30:00",
        "Recorded as Poa annua L.",
        "day",
        "5.25",
        "6.0",
        "",
        "",
    ]
    assert [rows[-1][at] for at in (1, 3, 5, 7)] == ["2026-05-14", "", "6.05", "obscured"]


def test_the_archive_has_what_gbif_asks_for(start, tmp_path):
    placed = with_exif(picture(), position=(5, 6), GPSHPositioningError=12)
    survey = start({"a.jpg": placed, "b.jpg": picture(1), "c.jpg": picture(2)})
    survey.name("a.jpg", "Poa annua")
    survey.name("b.jpg", "Poaceae")
    survey.note("a.jpg", comment="wet\x0b\x1b ground")
    with pytest.warns(UserWarning, match="only with a licence"):
        survey.export(out := tmp_path / "a.zip", "archive")
    with pytest.raises(InputError, match="CC0"):
        survey.export(out, "archive", licence="MIT")
    survey.export(out, "archive", licence="cc-by-4.0", country="nl")
    survey.export(out, "archive", unconfirmed=True)
    archive = zipfile.ZipFile(out)
    eml = ElementTree.fromstring(archive.read("eml.xml"))
    assert eml.get("scope") == "system"
    assert "eml-gbif-profile" in eml.get(
        "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
    )
    order = "title creator metadataProvider pubDate language abstract intellectualRights contact"
    assert [each.tag for each in eml[0]] == order.split()
    assert "licenses/by/4.0" in eml.find(".//ulink").get("url")
    first, second, *rest = csv.DictReader(io.StringIO(archive.read("occurrence.txt").decode()))
    assert all(row["scientificName"] for row in rest)
    assert first == first | {
        "countryCode": "NL", "eventTime": "09:30:00", "coordinateUncertaintyInMeters": "12.0",
        "occurrenceRemarks": "wet  ground",
    }  # fmt: skip
    assert ("associatedMedia" in first, second["family"]) == (False, "Poaceae")


def test_sidecars_and_a_later_track_place_a_surveys_photos(start, tmp_path):
    sidecar = xmp('exif:GPSLatitude="1,30N" exif:GPSLongitude="2,0E"')
    with pytest.warns(UserWarning, match="RAW"):
        survey = start(
            {"a.jpg": picture(), "a.xmp": sidecar, "a.cr2": b"", "b.jpg": with_exif(picture(1))}
        )
    (track := tmp_path / "walk.gpx").write_bytes(gpx({"08:31": (50, 9)}))
    assert str(survey.add(track)) == "Added 0 photos. A track gave 1 photo a position."
    assert survey.to_frame()["latitude"].tolist() == [1.5, 50]
    survey.export(out := tmp_path / "whole.zip", "survey")
    assert b"trkpt" not in every_byte(out.read_bytes())


def test_a_surveys_sites_become_a_column_of_its_models_dataset(survey):
    for name in FLORA:
        survey = give(survey, [each for each in survey.records if name in each.specimen], name)
    survey.store.log.set_rare([rare := next(iter(FLORA))])
    made = make_model(survey)
    scores = survey.workspace.open_dataset(made.dataset_id).scores
    site_of = dict(zip(scores.draw_keys, scores.columns["site"].tolist(), strict=True))
    assert [site_of[each.digests[0]] for each in survey.records] == [
        "" if each.name == rare else each.site for each in survey.records
    ]
    assert read_training_photos(Path(made.model)).scores.columns == {}
