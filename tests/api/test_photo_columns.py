"""A photo table's own columns reach the scores, and never a model's folder."""

import pytest
from field_day import every_byte
from media import FLORA, plant, write_files

import shortlist
from shortlist.cli.main import main
from shortlist.data.records.migration import open_records
from shortlist.workflows.catalogue.exports import exports_of

SITES = ("Hollowmere", "Crag End")
PHOTOS = {
    f"{at}-{seed}.jpg": (name, SITES[seed % 2], plant(name, seed))
    for at, name in enumerate(FLORA)
    for seed in range(6)
}


@pytest.fixture
def photos(tmp_path):
    files = {file: jpeg for file, (_, _, jpeg) in PHOTOS.items()}
    return write_files(tmp_path / "photos", files | {"0-0 broken.jpg": b"no photo"})


@pytest.fixture
def table(tmp_path):
    rows = [f"{site},{file},{name},{file}x," for file, (name, site, _) in PHOTOS.items()]
    rows = ["site,shot,species,voucher,blank", *rows[::-1], "Fen,0-0 broken.jpg,Acer rubrum,,"]
    return write_files(tmp_path, {"labels.csv": "\n".join(rows).encode()}) / "labels.csv"


def check_sites(scores):
    assert list(scores.columns) == ["site"]
    assert scores.columns["site"].tolist() == [PHOTOS[file][1] for file in scores.ids]


def test_scores_keep_them(photos, table, flora_model):
    with pytest.warns(UserWarning, match="broken"):
        check_sites(shortlist.score_photos(photos, flora_model, labels=table))


def test_a_trainings_dataset_keeps_them_until_a_species_is_rare(
    photos, table, tiny_model, workspace, tmp_path, capsys
):
    model = tmp_path / "model"
    command = ["train", photos, "--labels", table, "--backbone", tiny_model, "--out", model]
    assert main([*map(str, command)]) == 0
    assert "".join(capsys.readouterr()).count("broken.jpg") == 1
    (dataset_id,) = workspace.dataset_names()
    check_sites(workspace.open_dataset(dataset_id).scores)
    stored = (every_byte(file.read_bytes()) for file in model.rglob("*") if file.is_file())
    assert not any(SITES[0].encode() in content for content in stored)

    def is_in_the_export():
        _, content = exports_of(workspace, "dataset", dataset_id)["scores"]
        return SITES[0].encode() in every_byte(content())

    assert is_in_the_export()
    open_records(workspace).log.set_rare(["Acer rubrum"])
    assert not is_in_the_export()
