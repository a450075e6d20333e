"""No byte of what is meant for others gives away the place of a rare species."""

import csv
import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from field_day import every_byte, start_survey, with_exif
from media import FLORA, plant, write_files

import shortlist
from shortlist.core import InputError, Scores
from shortlist.data.store.ids import id_of_model
from shortlist.data.store.model_folders import read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.datasets import open_dataset
from shortlist.workflows.catalogue.exports import exports_of, script_zip
from shortlist.workflows.catalogue.new_datasets import add_photos
from shortlist.workflows.records.files import darwin_core_csv, records_csv, workbook
from shortlist.workflows.records.named_photos import confirmed_records
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.records.withholding import Withholding
from shortlist.workflows.runtime.progress import SILENT
from shortlist.workflows.studies.scripts import Script
from shortlist.workflows.surveys.intake import NewPhotos
from shortlist.workflows.surveys.learning import make_model

COMMON, SECOND, RARE = FLORA
SECRET, OPEN = "Hidden bog/DSC_7731.jpg", "Car park/IMG_0001.jpg"
SECRETS = [b"hidden bog", b"hidden-bog", b"dsc_7731", b"57.123", b"12.456", b"third alder"]
FILES = {"records": ".csv .xlsx", "darwin-core": ".csv", "archive": ".zip", "report": ".html"}
FILES |= {"inaturalist": ".csv", "photos": ".zip"}


def leaks(data):
    found = every_byte(data).lower()
    return [secret for secret in SECRETS if secret in found]


@pytest.fixture
def photos_of(tmp_path):
    def write(looks_like):
        files = {
            SECRET: with_exif(plant(looks_like, 700), position=(57.1234, 12.4567)),
            OPEN: with_exif(plant(COMMON, 701), position=(52.31, 0.29)),
        }
        return write_files(tmp_path / "photos", files)

    return write


@pytest.fixture
def everything(tmp_path):
    def export(survey):
        data = []
        for format, endings in FILES.items():
            for ending in endings.split():
                path = tmp_path / f"out{ending}"
                survey.export(path, format, unconfirmed=True, licence="CC0-1.0")
                data.append(every_byte(path.read_bytes()))
        return b"".join(data)

    return export


@pytest.mark.parametrize(
    ("looks_like", "name", "marked"),
    [
        (RARE, RARE, RARE),
        (RARE, "Quercus sp.", RARE),
        (RARE, "Quercus cf. robur", RARE),
        (RARE, None, RARE),
        (SECOND, None, RARE),
        (SECOND, "Fagaceae", RARE),
        (SECOND, "Liparis loeselii (L.) Rich.", "liparis loeselii"),
        (SECOND, "Liparis_loeselii", "Liparis loeselii var. ovata"),
        (SECOND, "Liparis kumokiri/loeselii", "Liparis loeselii (L.) Rich."),
        (SECOND, "Liparis kumokiri × loeselii", "Liparis loeselii"),
        (SECOND, "Liparis loeselii", "Liparis sp."),
        (SECOND, "Isoetes lacustris", "Isoëtes lacustris"),
        (SECOND, "Fen orchid", "fen orchid"),
        (RARE, "Quercus spec.", RARE),
        (RARE, "Quercus nr. robur", RARE),
        (RARE, "Unknown", RARE),
        (RARE, "Some oak", RARE),
        (SECOND, "Liparis sp.", "Liparis loeselii"),
        (SECOND, "L. loeselii", "Liparis loeselii"),
        (SECOND, "Liparis loeselii", "Liparis loeseli"),
    ],
)
def test_no_export_has_the_site_position_or_file(
    photos_of, everything, flora_model, looks_like, name, marked
):
    survey = shortlist.Survey.create("Hidden bog in May", photos_of(looks_like), flora_model)
    survey.name(OPEN, COMMON)
    survey.note(SECRET, comment="By the third alder")
    if name:
        survey.name(SECRET, name)
    assert len(leaks(everything(survey))) >= 5
    survey.mark_rare(marked)
    exported = everything(survey)
    assert leaks(exported) == []
    assert all(kept in exported for kept in (b"Car park", b"52.31", b"57.15"))


@pytest.mark.parametrize("marked", ["Liparis loeselii", "Fen orchid"])
@pytest.mark.parametrize("name", ["Liparis loeselii", "fen orchid"])
def test_a_common_name_stands_for_the_scientific_one(photos_of, everything, store, name, marked):
    survey = shortlist.Survey.create("May", photos_of(COMMON))
    store.log.set_common_names({"Liparis loeselii": "Fen orchid"})
    survey.name(SECRET, name)
    survey.mark_rare(marked)
    assert leaks(everything(survey)) == []


def test_with_no_model_the_look_alikes_of_a_rare_species_are_withheld(everything, tmp_path):
    files = {f"Hidden bog/{n}.jpg": plant(RARE, n) for n in range(6)}
    files |= {f"Car park/{n}.jpg": plant(COMMON, n) for n in range(6)}
    survey = shortlist.Survey.create("May", write_files(tmp_path / "photos", files))
    survey.name([*files][:2], "Liparis loeselii")
    survey.name([*files][2], "Orchidaceae")
    survey.name([*files][6:9], COMMON)
    survey.mark_rare("Liparis loeselii")
    assert leaks(everything(survey)) == []
    assert survey.to_frame().groupby("site").withheld.mean().tolist() == [0, 1]


@pytest.mark.parametrize("site", ["Hidden bog north", "Plot 1"])
def test_a_title_does_not_name_what_is_withheld(photos_of, everything, site):
    survey = shortlist.Survey.create("Hidden bog", photos_of(COMMON) / SECRET, site=site)
    survey.name("DSC_7731.jpg", "Liparis loeselii")
    survey.mark_rare("Liparis loeselii")
    assert leaks(everything(survey)) == []


@pytest.mark.parametrize("slip", ["Trilium ovatum", "Trillium ovata", "Trillium ovtaum"])
def test_a_slip_is_withheld_beside_the_right_spelling(photos_of, everything, slip):
    survey = shortlist.Survey.create("May", photos_of(COMMON))
    survey.name(OPEN, "Trillium ovatum")
    survey.name(SECRET, slip)
    survey.mark_rare("Trillium ovatum")
    assert leaks(everything(survey)) == []


def test_a_family_cannot_seem_to_be_withheld(photos_of):
    with pytest.raises(InputError, match="wider than a genus"):
        shortlist.Survey.create("May", photos_of(COMMON)).mark_rare("Orchidaceae")


def test_a_record_that_keeps_its_place_names_no_rare_candidate(photos_of, flora_model, tmp_path):
    survey = shortlist.Survey.create("May", photos_of(RARE), flora_model)
    survey.name([SECRET, OPEN], COMMON)
    survey.mark_rare(RARE)
    survey.export(tmp_path / "out.xlsx")
    exported = every_byte((tmp_path / "out.xlsx").read_bytes())
    assert (b"57.123" in exported, RARE.encode() in exported) == (True, False)


def test_a_comment_that_names_a_rare_species_withholds_its_record(photos_of, everything):
    survey = shortlist.Survey.create("May", photos_of(COMMON))
    survey.name(SECRET, COMMON)
    survey.note(SECRET, comment="Beside Liparis loeselii")
    survey.mark_rare("Liparis loeselii")
    assert leaks(everything(survey)) == []


def test_the_next_survey_knows_what_is_rare_and_undo_does_not_forget(photos_of, everything):
    first = shortlist.Survey.create("May", photos_of(COMMON) / OPEN)
    first.mark_rare("Liparis loeselii")
    assert first.undo() is None
    second = shortlist.Survey.create("June", photos_of(COMMON))
    second.name(SECRET, "Liparis loeselii")
    assert leaks(everything(second)) == []
    assert second.to_frame().withheld.tolist() == [False, True]
    first.mark_rare("Liparis loeselii", rare=False)
    assert leaks(everything(second))


def test_what_one_survey_withholds_no_other_gives_out(photos_of, everything, flora_model):
    with_model = shortlist.Survey.create("May", photos_of(RARE), flora_model)
    with_model.mark_rare(RARE)
    assert leaks(everything(shortlist.Survey.create("June", photos_of(RARE)))) == []


def test_identify_withholds_it_too(photos_of, store, flora_model, tmp_path):
    folder = photos_of(SECOND)
    survey = shortlist.Survey.open(start_survey(store, NewPhotos.at(folder), name="").id)
    survey.name(SECRET, "Liparis loeselii")
    survey.mark_rare("Liparis loeselii")
    release = Withholding(store).release(confirmed_records(store))
    assert len(release.records) == 1
    for write in (records_csv, darwin_core_csv, workbook):
        assert leaks(write(release)) == []
    shutil.copy(folder / OPEN, folder / "again.jpg")
    for file in (tmp_path / "out.xlsx", tmp_path / "out.csv"):
        shortlist.identify(folder, flora_model, specimens="folder").save(file)
        assert leaks(file.read_bytes()) == []
    rows = csv.DictReader(io.StringIO(file.read_text("utf-8-sig")))
    assert [row["latitude"] for row in rows] == ["52.31", "57.15"]


def test_a_model_that_learnt_from_a_survey_holds_no_paths(photos_of, store, flora_model):
    survey = shortlist.Survey.create("Hidden bog", photos_of(RARE), flora_model)
    survey.name(SECRET, RARE)
    folder = Path(make_model(StoredSurvey(store, survey.id)).model)
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert leaks(b"".join(folder.name.encode() + every_byte(f.read_bytes()) for f in files)) == []


def test_nor_does_an_exported_model_or_dataset_or_a_shared_one(
    workspace, store, tiny_model, tmp_path
):
    files = {f"{name}/Car park/{n}.jpg": plant(name, n) for name in FLORA for n in range(3)}
    files[f"{RARE}/{SECRET}"] = plant(RARE, 700)
    folder = write_files(tmp_path / "labelled", files)
    model = str(shortlist.train(folder, tmp_path / "model", backbone=tiny_model).folder)
    add_photos(workspace, "Scored", NewPhotos.at(folder).photos, model, SILENT)
    items = [
        ("model", id_of_model(model)),
        *(("dataset", key) for key in workspace.items("dataset")),
    ]
    exports = [make for item in items for _, make in exports_of(workspace, *item).values()]
    assert [bool(leaks(make())) for make in exports] == [True] * 5
    store.log.set_rare([RARE])
    assert [leaks(make()) for make in exports] == [[]] * 5

    (tmp_path / "model.zip").write_bytes(exports[0]())
    shutil.unpack_archive(tmp_path / "model.zip", tmp_path / "elsewhere")
    here, there = (read_training_photos(tmp_path / name).scores for name in ("model", "elsewhere"))
    assert (there.to_dense() == here.to_dense()).all()
    assert len(set(there.groups)) == len(set(here.groups))
    workspace.share(*items[1], True)
    shared = open_dataset(Workspace(tmp_path / "visitor", host=workspace), items[1][1]).scores
    assert leaks(repr([shared.ids, shared.groups]).encode()) == []


@pytest.mark.parametrize("has_whole_as_file", [False, True])
def test_a_scripts_part_of_the_scores_does_not_name_the_rare_photos_neighbours(
    workspace, store, has_whole_as_file
):
    ids = [f"Hidden bog/{n}.jpg" for n in range(3)]
    whole = Scores(np.eye(3), classes=FLORA, ids=ids, draw_keys=["a1", "b2", "c3"])
    part = whole.take(slice(2))
    files = {"batch.npz": part} | ({"scores.npz": whole} if has_whole_as_file else {})
    script = Script([], files, taken_from=[] if has_whole_as_file else [whole])
    assert leaks(script_zip(workspace, script)) == [b"hidden bog"]
    store.log.set_rare([RARE])
    assert leaks(script_zip(workspace, script)) == []
