"""A survey in Chromium, from a zip of leaves to its records."""

import csv
import io

import pytest
from driving import click_twice, idle, upload
from field_day import field_day
from media import FLORA, picture, plant, write_files, zipped
from playwright.sync_api import expect
from surveying import Botanist

from shortlist.core.names.doubt import doubted
from shortlist.data.photos.finding import Photo, find_photos
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE
from shortlist.workflows.runtime.progress import SILENT
from shortlist.workflows.surveys.originals import add_uploads
from shortlist.workflows.surveys.suggesting import bring_up_to_date
from shortlist.workflows.surveys.survey import Survey
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import add_trained_model

LAPTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 664}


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
    add_trained_model(workspace, "Leaves", material, downloadable(BACKBONE.id), SILENT)
    page = open_page(f"{url}surveys")
    botanist = Botanist(page, key, known={name.split("/")[0] for name in training})
    botanist.click(page.get_by_text("My own plants"))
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


@pytest.fixture
def opened(served, open_page, flora_model, request):
    """A survey of its own for each test. The first photo is larger than a screen."""
    (url, workspace), seed = served, sum(request.node.name.encode())
    survey = Survey(workspace, workspace.add_survey("May", flora_model, "AB"))
    jpegs = [picture(seed, size=(2400, 1800))]
    jpegs += [plant(name, seed + at) for name in FLORA for at in range(3)]
    add_uploads(survey.files, [Photo.of(f"Fen/{at}.jpg", jpeg) for at, jpeg in enumerate(jpegs, 1)])
    bring_up_to_date(survey)

    def open_tab(tab, screen=LAPTOP):
        page = open_page(f"{url}surveys?survey={survey.id}&tab={tab}")
        page.set_viewport_size(screen)
        expect(page.get_by_text("0 of 10 done")).to_be_visible()
        idle(page)
        return page, survey

    return open_tab


def test_the_reviewer_fits_a_laptop_and_is_worked_by_keys(opened):
    page, survey = opened("photo")

    def keys(*pressed, then):
        for key in pressed:
            page.keyboard.press(key)
        expect(page.locator(".sl-reviewer .sl-id")).to_have_text(f"Fen/{then}.jpg")
        idle(page)

    def second_name():
        return page.locator("input[data-key='2']").get_attribute("value")

    expect(page.locator(".sl-reviewer")).to_be_in_viewport(ratio=1)
    keys("?", then=1)
    expect(page.get_by_text("Choose a name", exact=True)).to_be_visible()
    keys("?", "ArrowRight", then=2)
    names = [second_name()]
    keys("2", "Enter", then=3)
    names.append(second_name())
    keys("2", "f", then=4)
    keys("u", then=5)
    keys("z", then=4)
    keys("e", then=5)
    page.keyboard.press("n")
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_be_focused()
    page.keyboard.type(names[0])
    idle(page)
    keys("Enter", then=6)
    keys("ArrowLeft", then=5)
    page.keyboard.press("m")
    page.get_by_label("Comment").press_sequentially("fen edge")
    page.keyboard.press("Enter")
    expect(page.locator(".sl-reviewer")).to_contain_text("fen edge")
    survey = survey.reopened()
    assert [survey.state_of(entry) for entry in survey.photos[:6]] == [
        "", names[0], doubted(names[1]), "Waiting for an expert", names[0], "",
    ]  # fmt: skip


def test_zoom_brings_every_pixel_and_the_part_in_view_is_scored(opened):
    page, _ = opened("photo")
    photo = page.locator(".sl-stage img")
    whole = photo.bounding_box()
    page.keyboard.press("2")
    page.locator(".sl-stage").dblclick()
    expect(photo).to_have_js_property("naturalWidth", 2400)
    expect(page.locator("input[data-key='2']")).to_be_checked()
    zoomed = photo.bounding_box()
    assert zoomed["width"] == pytest.approx(2 * whole["width"])
    page.mouse.down()
    page.mouse.move(whole["x"] + whole["width"] / 2 + 50, whole["y"] + whole["height"] / 2, steps=2)
    page.mouse.up()
    assert photo.bounding_box()["x"] == pytest.approx(zoomed["x"] + 50, abs=2)
    page.keyboard.press("c")
    expect(page.get_by_text("the part that you cropped to")).to_be_visible()
    page.keyboard.press("h")
    expect(page.get_by_text("Yellow parts speak most")).to_be_visible()
    expect(page.locator(".sl-reviewer")).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".sl-reviewer .sl-id")).to_have_text("Fen/2.jpg")
    assert photo.bounding_box() == whole


def test_on_a_phone_a_double_tap_confirms_one_sheet(opened):
    page, survey = opened("sheets", PHONE)
    expect(page.locator(".sl-sheet h3")).to_be_in_viewport(ratio=1)
    n_shown = page.locator(".sl-sheet input").count()
    click_twice(page, page.get_by_role("button", name="Confirm the ticked"), 500)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    idle(page)
    assert len(survey.reopened().determined) == n_shown


def test_identify_answers_on_a_phones_first_screen_outlasts_a_reload_and_becomes_a_survey(
    served, open_page, flora_model
):
    url, workspace = served
    page = open_page(f"{url}identify?subject=own&model={workspace.add_model(flora_model)}")
    page.set_viewport_size(PHONE)
    expect(page.locator(".sl-contacts img")).to_have_count(3)
    upload(page, *((f"{name}.jpg", plant(name, 9000)) for name in FLORA))
    expect(page.locator(".sl-card")).to_have_count(3)
    idle(page)
    page.get_by_role("button", name="Remove", exact=True).last.click()
    expect(page.locator(".sl-card")).to_have_count(2)
    page.reload()
    expect(page.locator(".sl-card")).to_have_count(2)
    expect(page.locator(".sl-name").first).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Add photos").click()
    expect(page.get_by_role("button", name="Clear photos")).to_be_in_viewport()
    page.get_by_role("button", name="Make these photos a survey").click()
    expect(page.get_by_text("0 of 2 done")).to_be_visible()
    page.get_by_role("button", name="All surveys").click()
    page.get_by_role("button", name="0 of 2 done").click()
    expect(page.locator(".sl-sheet")).to_be_visible()


def test_the_audit_has_the_same_reviewer(served, open_page):
    url, workspace = served
    page = open_page(f"{url}audit?tab=check")
    page.set_viewport_size(LAPTOP)
    for keys, place in [((), 1), (("Enter",), 2), (("2", "Enter"), 3), (("d",), 4), (("z",), 3)]:
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator(".sl-status")).to_have_text(f"Spot check {place} of 100")
        idle(page)
    expect(page.locator(".sl-reviewer")).to_be_in_viewport(ratio=1)
    decisions = workspace.review_of("digits").decisions().values()
    assert [decision.action for decision in decisions] == ["keep", "relabel"]
