"""Input that arrives while a slowed server is still drawing the answer to the last."""

import re

import pytest
from driving import click_twice, give_name, go_to, headline, idle, nudge, shield_held, sign, upload
from field_day import determinations
from media import plant
from playwright.sync_api import expect

from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.records.named_photos import determinations_in, withdraw_names


@pytest.fixture
def workspace(folder):
    """The slow server's, without what an earlier test determined."""
    workspace = Workspace(folder / "home")
    store = open_records(workspace)
    withdraw_names(store, determinations_in(store))
    return workspace


@pytest.fixture
def identify(open_page, slow, workspace, flora_model):
    workspace.add_model(flora_model)
    page = open_page(slow + "identify?subject=own")
    upload(page, *((f"K{n}.jpg", plant("Acer rubrum", 50 + n)) for n in range(3)))
    expect(headline(page)).to_contain_text("3 photos")
    idle(page)
    return page


def settled(page):
    for _ in range(3):
        idle(page)


def names_in(workspace: Workspace):
    return [saved.name.text for saved in determinations(workspace)]


@pytest.mark.parametrize(
    ("view", "setting", "there", "back", "presses"),
    [
        ("rule=pointwise-error&error=0.1", "error", "ArrowRight", "ArrowLeft", 6),
        ("rule=top-k&k=6", "k", "ArrowLeft", "ArrowRight", 4),
    ],
)
def test_a_slider_moved_quickly_there_and_back_changes_nothing_else(
    open_page, slow, view, setting, there, back, presses
):
    page = open_page(f"{slow}explore?{view}&show=rejected")
    count = page.get_by_text(re.compile(r"^\d+ of [\d,]+ samples"))
    settled(page)
    before = count.inner_text(), page.url
    assert not before[0].startswith("0 ")
    for apart_ms in (100, 350, 600):
        for key in (there, back):
            for _ in range(presses):
                page.locator(f".st-key-set_{setting}").get_by_role("slider").press(key)
                page.wait_for_timeout(apart_ms)
        settled(page)
        assert (count.inner_text(), page.url) == before


def test_every_upload_is_added_once_and_one_photo_can_be_removed(identify):
    for batch, wait_ms in enumerate((0, 100, 300, 600, 900)):
        upload(
            identify,
            *((f"{batch}-{n}.jpg", plant("Quercus alba", 3 * batch + n)) for n in range(3)),
        )
        identify.wait_for_timeout(wait_ms)
    expect(headline(identify)).to_contain_text("18 photos")
    settled(identify)
    expect(headline(identify)).to_contain_text("18 photos")
    click_twice(identify, identify.get_by_role("button", name="Remove").first, 500)
    settled(identify)
    expect(headline(identify)).to_contain_text("17 photos")


@pytest.mark.parametrize("apart_ms", [60, 400, 700])
def test_a_double_click_decides_one_sample(open_page, url, apart_ms):
    """On the quick server, where the next card is already in place for the second click."""
    page = open_page(url + "audit?tab=labels&dataset=example-2&review=open")
    tally = page.get_by_text(re.compile(r"\d+ dropped"))
    before = int(re.search(r"(\d+) dropped", tally.inner_text())[1])
    idle(page)
    click_twice(page, page.get_by_role("button", name="Drop").first, apart_ms)
    settled(page)
    expect(tally).to_contain_text(f" {before + 1} dropped")


def test_a_double_click_neither_undoes_a_confirmation_nor_closes_a_dialog(identify, workspace):
    confirm = identify.get_by_role("button", name="Confirm").first
    click_twice(identify, confirm, 700)
    sign(identify, "Me")
    for apart_ms in (400, 700):
        settled(identify)
        click_twice(identify, confirm, apart_ms)
    settled(identify)
    assert names_in(workspace) == ["Acer rubrum"] * 3
    expect(identify.get_by_role("textbox", name="Determined by")).to_have_value("Me")


def test_a_second_click_that_comes_after_the_dialog_leaves_it_open(identify):
    confirm, dialog = identify.get_by_role("button", name="Confirm"), identify.get_by_role("dialog")
    confirm.first.scroll_into_view_if_needed()
    box = confirm.first.bounding_box()
    with shield_held(identify, 700):
        for _ in range(2):
            identify.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
            settled(identify)
            expect(dialog).to_be_visible()


def test_the_name_box_takes_the_best_match_and_no_misspelling_as_a_new_name(identify, workspace):
    identify.get_by_role("textbox", name="Determined by").fill("Me")
    dialog = identify.get_by_role("dialog")

    def save(card, text, *, by_key=False):
        identify.get_by_role("button", name="Another name").nth(card).click()
        expect(dialog.get_by_role("img", name=f"K{card}.jpg")).to_be_in_viewport()
        give_name(identify, text)
        if by_key:
            identify.keyboard.press("Enter")
        else:
            dialog.get_by_role("button", name="Save").click()

    def saved():
        expect(dialog).to_have_count(0)
        settled(identify)
        return names_in(workspace)[0]

    save(0, "Quercus al", by_key=True)
    assert saved() == "Quercus alba"
    save(1, "Fagus sylvatica L.")
    assert saved() == "Fagus sylvatica"
    identify.get_by_role("button", name="Another name").nth(2).click()
    give_name(identify, "Fagus silvatica")
    expect(dialog.get_by_text("Add “Fagus silvatica” as a new name")).to_be_visible()
    identify.keyboard.press("Enter")
    expect(dialog.get_by_text("not a known name")).to_be_visible()
    assert len(names_in(workspace)) == 2
    identify.keyboard.press("Escape")
    save(2, "Rosa canina", by_key=True)
    assert saved() == "Rosa canina"
    save(0, "ros")
    assert (saved(), len(names_in(workspace))) == ("Rosa canina", 3)


def test_photos_and_their_sliders_outlast_a_visit_to_another_page(identify):
    nudge(identify, "error", "Home")
    go_to(identify, "Reject")
    go_to(identify, "Identify")
    expect(headline(identify)).to_contain_text("3 photos")
    expect(identify.get_by_text("own estimate, not a guarantee")).to_be_visible()
