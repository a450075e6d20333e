"""A survey in Chromium, from a zip of leaves to its records."""

import csv
import io

import pytest
from driving import idle, upload
from field_day import every_byte, field_day, wild_batch
from media import write_files, zipped
from playwright.sync_api import expect
from surveying import Botanist

from shortlist.data.photos.finding import find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE, QUICKER_BACKBONE
from shortlist.workflows.runtime.progress import SILENT
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import add_trained_model


@pytest.fixture(scope="module")
def served(start_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("surveys")
    with start_server(folder=folder) as url:
        yield url, Workspace(folder / "home")


def test_sixty_leaves_are_rightly_named_in_sixty_presses(
    served, open_page, leaf_photos, downloadable, tmp_path
):
    (url, workspace), (training, photos, key) = (
        served,
        field_day(leaf_photos, seed=7, most_known=20),
    )
    material = Material(find_photos(write_files(tmp_path, training)))
    add_trained_model(workspace, "Leaves", material, downloadable(QUICKER_BACKBONE.id), SILENT)
    page = open_page(f"{url}surveys")
    botanist = Botanist(page, key, known={name.split("/")[0] for name in training})
    botanist.click(page.get_by_role("radio", name="My own plants"))
    idle(page)
    botanist.type(page.get_by_label("Recorded by"), "AB")
    upload(page, ("day.zip", zipped(photos)))
    botanist.presses += 2  # To open the file dialog, and to choose the zip.
    idle(page)
    botanist.click(page.get_by_role("button", name="Start"))
    # The real network scores sixty photos, on cores that other tests are using too.
    expect(page.get_by_text("0 of 60 done")).to_be_visible(timeout=240_000)
    idle(page)
    botanist.name_everything()
    assert botanist.presses <= 60

    page.reload()
    expect(page.get_by_text("60 of 60 done")).to_be_visible()
    page.get_by_text("Results", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Darwin Core (CSV)").click()
    records = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert {record["catalogNumber"]: record["scientificName"] for record in records} == key
    assert {
        (r["locality"], r["decimalLatitude"], r["eventDate"], r["recordedBy"]) for r in records
    } == {
        (site, latitude, "2026-05-14", "AB")
        for site, latitude in [("Fen", "52.31"), ("Old wood", "-33.9"), ("Río", "4.6")]
    }


def test_150_wild_photos_are_named_with_no_model_undone_reopened_exported_and_handed_over(
    start_server, open_page, real_data, downloadable, tmp_path
):
    _, photos, key = wild_batch(real_data)
    downloadable(BACKBONE.id)

    def download(label):
        with page.expect_download() as started:
            page.get_by_role("button", name=label).click()
        return started.value.path().read_bytes()

    with start_server(folder=tmp_path, SHORTLIST_PRECISION="") as url:
        page = open_page(f"{url}surveys")
        page.get_by_label("Recorded by").fill("Åsa")
        upload(page, ("day.zip", zipped(photos)))
        idle(page)
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("0 of 150 done")).to_be_visible(timeout=400_000)
        expect(page.locator(".sl-sheet")).to_be_visible()
        expect(still_looking := page.get_by_text("Sorting your photos.")).to_be_visible()
        expect(still_looking).to_have_count(0, timeout=400_000)
        idle(page)
        botanist = Botanist(page, key, known=())
        botanist.name_everything()
        page.reload()
        page.get_by_role("button", name="Undo").click()
        expect(page.locator(".sl-sheet")).to_be_visible()
        expect(page.get_by_text("150 of 150 done")).to_have_count(0)
        idle(page)
        Botanist(page, key, known=()).name_everything()  # Undo may have taken a name away.

        page.get_by_text("Results", exact=True).click()
        rare = key["Fen/IMG_0000.jpg"]
        page.get_by_role("combobox", name="Rare species").press_sequentially(rare)
        page.get_by_role("option", name=rare, exact=True).click()
        expect(page.get_by_text("Place withheld")).to_be_visible()
        page.keyboard.press("Escape")
        table = download("Darwin Core (CSV)")
        records = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))
        assert sorted(record["scientificName"] for record in records) == sorted(key.values())
        placed = {r["catalogNumber"]: r["scientificName"] for r in records if r["locality"]}
        assert placed == {file: name for file, name in key.items() if name != rare}
        given_out = every_byte(download("Records (Excel)")) + download("Printable report")
        assert [file for file in key if file not in placed and file.encode() in given_out] == []
        whole = download("The whole survey")

    (tmp_path / "elsewhere").mkdir()
    with start_server(folder=tmp_path / "elsewhere") as url:
        page = open_page(f"{url}surveys")
        page.get_by_text("Open a survey from a file").click()
        (tmp_path / "whole.zip").write_bytes(whole)
        panel = page.get_by_test_id("stExpander")
        expect(panel.get_by_test_id("stFileUploader")).to_be_visible()
        upload(panel, tmp_path / "whole.zip")
        expect(panel.get_by_role("button", name="Remove whole.zip")).to_be_visible()
        expect(page.get_by_role("button", name="Open it")).to_be_enabled()
        idle(page)
        page.get_by_role("button", name="Open it").click()
        expect(page.get_by_text("150 of 150 done")).to_be_visible()
        page.get_by_text("Results", exact=True).click()
        assert download("Darwin Core (CSV)") == table
