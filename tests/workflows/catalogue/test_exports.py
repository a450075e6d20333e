import io
import zipfile

import pytest
from media import parse_scores, picture, zipped
from PIL import ExifTags, Image

from shortlist.core import FittedRule, Scores, TopK
from shortlist.data.photos.finding import uploaded_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue import new_datasets
from shortlist.workflows.catalogue.exports import exports_of
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.runtime import hosting
from shortlist.workflows.runtime.progress import SILENT


def test_a_dataset_and_its_model_move_to_another_computer_without_gps(
    workspace, tiny_model, tmp_path
):
    exif = Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "secret orchid site"}
    files = {"Ash/1.jpg": picture(1, exif=exif, comment=b"secret"), "Elm/2.png": picture(2, "PNG")}
    assert b"secret orchid" in files["Ash/1.jpg"]
    photos = uploaded_photos("x.zip", zipped(files))
    dataset_id = new_datasets.add_photos(workspace, "trip", photos, tiny_model, SILENT).dataset_id
    scores, pictures = (make() for _, make in exports_of(workspace, "dataset", dataset_id).values())
    assert b"secret" not in scores + pictures

    elsewhere = Workspace(tmp_path / "elsewhere")
    report = new_datasets.add_score_file(elsewhere, "trip.npz", parse_scores(scores, "trip.npz"))
    dataset = elsewhere.open_dataset(report.dataset_id)
    new_datasets.add_pictures(elsewhere, dataset, uploaded_photos("p.zip", pictures), SILENT)
    assert (dataset.id, len(dataset.pictures)) == (dataset_id, 2)

    (model_id,) = workspace.items("model")
    zipfile.ZipFile(io.BytesIO(exports_of(workspace, "model", model_id)["model"][1]())).extractall(
        tmp_path / "m"
    )
    assert load_classifier(str(tmp_path / "m")).classes == dataset.scores.classes


def test_an_id_cannot_put_an_exported_picture_outside_its_folder(workspace):
    dataset_id = workspace.add_dataset(
        "x", Scores([[1, 0]], ids=["../../up"]), "", pictures={0: b"j"}
    )
    data = exports_of(workspace, "dataset", dataset_id)["pictures"][1]()
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["up.jpg"]


def test_samples_with_one_id_each_keep_their_exported_picture(workspace):
    scores = Scores([[1, 0]] * 2, ids=["a.jpg"] * 2)
    dataset_id = workspace.add_dataset("x", scores, "", pictures={0: b"one", 1: b"two"})
    archive = zipfile.ZipFile(
        io.BytesIO(exports_of(workspace, "dataset", dataset_id)["pictures"][1]())
    )
    assert [archive.read(name) for name in archive.namelist()] == [b"one", b"two"]


def test_a_rule_exports_as_its_json(workspace):
    rule_id = workspace.add_rule("x", TopK(2).fit(), "")
    assert (
        FittedRule.from_json(exports_of(workspace, "rule", rule_id)["rule"][1]()) == TopK(2).fit()
    )


@pytest.mark.parametrize(
    ("address", "asked", "mode"),
    [
        ("127.0.0.1", None, "personal"),
        ("::1", None, "personal"),
        ("0.0.0.0", None, "classroom"),
        ("my-laptop", None, "classroom"),
        (None, None, "classroom"),
        ("127.0.0.1", "classroom", "classroom"),
        ("127.0.0.1", "persnal", "classroom"),
        ("0.0.0.0", "personal", "personal"),
    ],
)
def test_any_address_but_loopback_defaults_to_classroom(address, asked, mode):
    assert hosting.mode_for(address, asked) == mode


def test_a_join_link_never_names_the_wildcard_address():
    addresses = hosting.addresses_for("0.0.0.0")
    assert "0.0.0.0" not in addresses
    assert hosting.is_loopback(addresses[-1])
