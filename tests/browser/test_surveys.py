"""A survey's sheets and reviewer in Chromium."""

import re
import threading
from functools import partial

import installation
import pytest
from driving import click_twice, idle, upload
from field_day import start_survey, uploads
from media import FLORA, picture, plant
from playwright.sync_api import expect

from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace

LAPTOP, PHONE = {"width": 1440, "height": 900}, {"width": 390, "height": 664}


@pytest.fixture(scope="module")
def served(start_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("surveys")
    with start_server(folder=folder) as url:
        yield url, Workspace(folder / "home")


@pytest.fixture
def opened(served, open_page, flora_model, request):
    """A survey of its own for each test. The first photo is larger than a screen."""
    (url, workspace), seed = served, sum(request.node.name.encode())
    jpegs = [picture(seed, size=(2400, 1800))]
    jpegs += [plant(name, seed + at) for name in FLORA for at in range(3)]
    files = {f"Fen/{at}.jpg": jpeg for at, jpeg in enumerate(jpegs, 1)}
    survey = start_survey(open_records(workspace), uploads(files), flora_model, recorder="AB")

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
    expect(page.get_by_role("dialog").get_by_role("textbox").first).to_be_focused()
    page.keyboard.type(names[0])
    idle(page)
    keys("Enter", then=6)
    keys("ArrowLeft", then=5)
    page.keyboard.press("m")
    expect(page.get_by_label("Count")).to_be_focused()
    page.get_by_label("Comment").press_sequentially("fen edge")
    page.keyboard.press("Enter")
    expect(page.locator(".sl-reviewer")).to_contain_text("fen edge")
    survey = survey.reopened()
    assert [record.name or record.mark for record in survey.records[:6]] == [
        "", names[0], TaxonName.of(names[1]).with_doubt, "expert", names[0], "",
    ]  # fmt: skip


def test_keys_that_outrun_the_server_go_to_the_right_photos(opened, served):
    page, survey = opened("photo")
    with installation.paused(served[0]):
        page.keyboard.type("nGeum urbanum\n\n")
        page.keyboard.type("nAcer\ne")
        expect(page.locator("body")).to_have_class(re.compile("sl-waiting"))
        expect(page.get_by_text("0 of 10 done")).to_be_visible()
    expect(page.locator(".sl-reviewer .sl-id")).to_have_text("Fen/4.jpg")
    names = [record.name or record.mark for record in survey.reopened().records[:4]]
    assert names == ["Geum urbanum", "Acer sp.", "expert", ""]


def test_a_sheets_pictures_come_by_address_and_all_arrive(opened):
    page, _ = opened("sheets")
    for press in None, "Confirm the ticked":
        if press:
            page.get_by_role("button", name=press).click()
            expect(page.get_by_role("button", name="Undo")).to_be_visible()
            idle(page)
        pictures = page.locator(".sl-sheet img").all()
        assert len(pictures) > 3
        for each in pictures:
            expect(each).to_have_attribute("src", re.compile("^live/"))
            expect(each).not_to_have_js_property("naturalWidth", 0)


def test_a_choice_outlasts_a_note_and_unticks_outlast_a_closer_look(opened):
    page, _ = opened("sheets")
    tile = page.locator(".sl-contacts > div").nth(1)
    file = tile.locator("img").get_attribute("alt")
    tile.locator("input").uncheck()
    tile.get_by_role("button", name="Look closer").click()
    expect(page.locator(".sl-reviewer .sl-id")).to_have_text(file)
    idle(page)
    page.keyboard.type("2m")
    expect(page.get_by_label("Count")).to_be_focused()
    page.get_by_label("Comment").press_sequentially("fen edge\n")
    expect(page.locator(".sl-reviewer")).to_contain_text("fen edge")
    expect(page.locator("input[data-key='2']")).to_be_checked()
    page.get_by_text("Sheets", exact=True).click()
    expect(page.locator(".sl-contacts input:not(:checked) + img")).to_have_attribute("alt", file)


def test_a_note_is_typed_by_keys_alone_and_decides_nothing(opened, served):
    page, survey = opened("photo")
    with installation.paused(served[0]):
        page.keyboard.type("m1")
    expect(page.get_by_label("Count")).to_be_focused()
    page.keyboard.type("2")
    page.keyboard.press("Tab")
    page.keyboard.type("wet gully\n")
    expect(page.locator(".sl-reviewer")).to_contain_text("wet gully")
    survey = survey.reopened()
    assert (survey.records[0].count, survey.n_done) == (12, 0)

    expect(page.get_by_role("dialog")).to_have_count(0)
    idle(page)
    with installation.paused(served[0]):
        page.get_by_role("button", name="Notes").click()
        page.keyboard.type("edge, 2nd visit\ne")
    expect(page.get_by_label("Comment")).to_have_value("wet gully edge, 2nd visit")
    page.keyboard.press("Enter")
    expect(page.locator(".sl-reviewer")).to_contain_text("Count: 12. wet gully edge, 2nd visit")
    assert survey.reopened().n_done == 0


def test_a_note_that_is_typed_ahead_shows_only_once_enter_can_save_it(opened):
    (page, survey), held, released = opened("photo"), [], threading.Event()

    def hold_back_the_button(ours):
        def relay(message):
            if held or (b"FormSubmitter" in message and not released.is_set()):
                held.append(partial(ours.send, message))
            else:
                ours.send(message)

        ours.connect_to_server().on_message(relay)

    page.route_web_socket("**/stream", hold_back_the_button)
    page.reload()
    expect(page.get_by_text("0 of 10 done")).to_be_visible()
    idle(page)
    page.keyboard.type("m3 bog")
    expect(page.get_by_label("Longitude")).to_be_visible()
    page.keyboard.type("gy")
    expect(page.get_by_label("Comment")).to_have_value("")
    released.set()
    while held:
        held.pop(0)()
    expect(page.get_by_label("Comment")).to_have_value("boggy")
    page.keyboard.press("Enter")
    expect(page.locator(".sl-reviewer")).to_contain_text("Count: 3. boggy")
    assert survey.reopened().n_done == 0


def test_a_note_that_is_typed_ahead_goes_to_the_next_photo(opened, served):
    page, survey = opened("photo")
    with installation.paused(served[0]):
        page.keyboard.type("em35")
        for key in "Backspace", "Tab":
            page.keyboard.press(key)
        page.keyboard.type("under ")
    expect(page.get_by_label("Comment")).to_be_focused()
    page.keyboard.type("oak\n")
    expect(page.locator(".sl-reviewer")).to_contain_text("under oak")
    first, second, *_ = survey.reopened().records
    assert (first.mark, first.count, first.comment) == ("expert", None, "")
    assert (second.mark, second.count, second.comment) == ("", 3, "under oak")


def test_one_backspace_too_many_leaves_a_species_rare(opened):
    page, survey = opened("results")
    box, rare = page.get_by_role("combobox", name="Rare species"), "Liparis loeselii"
    box.press_sequentially(rare)
    page.get_by_role("option", name=rare).click()
    for answer, left in ("Keep withholding them", [rare]), ("Give their places", []):
        expect(page.locator(".st-key-set_rare")).to_contain_text(rare)
        for _ in range(2):
            idle(page)
        box.press("Backspace")
        page.get_by_role("button", name=answer).press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)
        idle(page)
        assert survey.store.log.rare_species() == left


def test_the_first_key_after_a_restart_counts_once(open_page, installed_command, survey, tmp_path):
    port = installation.free_port()
    command = [installed_command, "--port", port, "--no-browser"]
    with installation.serving(command, port, tmp_path) as url:
        page = open_page(f"{url}surveys?survey={survey.id}&tab=photo")
        expect(page.locator(".sl-buttons").first).to_be_visible()
        page.keyboard.press("e")
        expect(page.get_by_text("1 of 18 done")).to_be_visible()
        idle(page)
    with installation.serving(command, port, tmp_path):
        page.keyboard.press("u")
        expect(page.get_by_text("2 of 18 done")).to_be_visible()
    assert [record.mark for record in survey.reopened().records[:3]] == ["expert", "unusable", ""]


@pytest.mark.parametrize("n_photos", [1, 2])
def test_one_photo_or_one_pool_has_its_name_on_a_phones_first_screen(
    served, open_page, flora_model, n_photos
):
    url, workspace = served
    page = open_page(
        f"{url}identify?subject=own&model={workspace.add_model(flora_model)}&specimens=all"
    )
    page.set_viewport_size({"width": 390, "height": 720})
    idle(page)
    upload(page, *((f"{at}.jpg", plant("Acer rubrum", 9100 + at)) for at in range(n_photos)))
    card = page.locator(".sl-card")
    expect(card.locator(".sl-name").first).to_have_text("Acer rubrum")
    idle(page)
    expect(card.locator(".sl-name").first).to_be_in_viewport(ratio=1)
    assert card.inner_text().startswith("Acer rubrum")
    assert not re.search("<0.1%|Sure of its|Too unsure to", card.inner_text())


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
    assert len(survey.reopened().facts.names) == n_shown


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
    page.get_by_role("button", name=re.compile("Survey of.*0 of 2 done")).click()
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
    decisions = workspace.review_of("digits").decisions()
    assert [decision.action for decision in decisions] == ["keep", "relabel"]
