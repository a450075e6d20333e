import installation
import pytest
from driving import frames_ready, go_to, headline, idle, slider, upload
from playwright.sync_api import expect

from shortlist.ui.navigation import PAGES

AXE = installation.ROOT / "node_modules" / "axe-core" / "axe.min.js"
STREAMLITS_OWN = ("presentation-role-conflict", 'data-testid="stFileUploaderDropzone"')
SCORES = ("mine.csv", b"label,ash,elm\nash,0.9,0.1\nelm,0.4,0.6\nelm,0.7,0.3\n")


def test_home_moves_and_has_a_door_for_each_job(open_page, url):
    page = open_page(url)
    page.set_viewport_size({"width": 1280, "height": 800})
    frames_ready(page)
    for shown in page.locator("svg.marks"), page.locator(".sl-card").first, slider(page, "k"):
        expect(shown).to_be_in_viewport()
    expect(page.get_by_role("banner").get_by_text("more").filter(visible=True)).to_have_count(0)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    slider(page, "k").press("ArrowRight")
    expect(headline(page)).to_contain_text("top-3")

    dropzone = page.get_by_test_id("stFileUploader").filter(visible=True).first
    for door in "Name my photos", "Evaluate my model", "Check my dataset", "Teach":
        page.get_by_test_id("stMain").get_by_role("link", name=door).click()
        if door == "Check my dataset":
            page.get_by_role("button", name="Audit a folder of images").click()
        expect(
            page.get_by_role("button", name="Reveal") if door == "Teach" else dropzone
        ).to_be_in_viewport()
        page.goto(url)


def test_a_phones_first_screen_has_the_doors_and_the_slider_and_then_the_upload(open_page, url):
    page = open_page(url)
    page.set_viewport_size({"width": 390, "height": 720})
    expect(slider(page, "k")).to_be_in_viewport(ratio=1)
    page.get_by_test_id("stMain").get_by_role("link", name="Name my photos").click()
    expect(page.get_by_role("button", name="Upload").first).to_be_in_viewport(ratio=1)


def test_the_manual_shows_its_pictures_and_gives_its_practice_files(open_page, url):
    page = open_page(url)
    go_to(page, "Manual")
    page.goto(url + page.get_by_role("link", name="Name your plants").get_attribute("href"))
    practice = page.locator("a[href$='labelled-leaves.zip']").get_attribute("href")
    assert page.request.get(url + practice).body().startswith(b"PK")
    page.wait_for_function(
        "document.images.length > 2 && [...document.images].every(i => i.naturalWidth)"
    )


def test_an_outcome_comes_into_view_and_a_confirmation_goes_at_the_next_press(
    open_page, start_server
):
    with start_server() as url:
        page = open_page(url + "data")
        page.set_viewport_size({"width": 1280, "height": 420})
        idle(page)
        upload(page, SCORES)
        page.get_by_role("button", name="Load the scores").click()
        expect(page.get_by_test_id("stAlertContentSuccess")).to_be_in_viewport()

        page.set_viewport_size({"width": 1280, "height": 1000})
        page.get_by_role("tab", name="Stored").click()
        idle(page)
        page.get_by_role("button", name="Change or export").click()
        page.clock.install()  # So that the confirmation cannot simply time out.
        page.get_by_role("button", name="Rename").click()
        expect(page.get_by_test_id("stToast")).to_contain_text("Renamed")
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 2)
        expect(page.get_by_test_id("stToast")).to_be_visible()
        page.keyboard.press("Shift")
        page.clock.run_for(1000)
        expect(page.get_by_test_id("stToast")).to_have_count(0)


@pytest.mark.parametrize(
    ("scheme", "addresses"),
    [
        ("light", [*(each.url for each in PAGES), "audit?tab=check"]),
        ("dark", ["", "adaptive-gain"]),
    ],
)
def test_axe_finds_nothing_on_any_page(open_page, url, scheme, addresses):
    if not AXE.exists():
        pytest.skip("needs axe-core: run npm ci")
    page, found = open_page(url, color_scheme=scheme), []
    page.set_viewport_size({"width": 1280, "height": 900})
    for address in addresses:
        page.goto(url + address)
        page.locator("h1").wait_for(state="attached")
        idle(page)
        page.add_script_tag(path=AXE)
        for violation in page.evaluate("axe.run().then(result => result.violations)"):
            found += [(address, violation["id"], node["html"][:120]) for node in violation["nodes"]]
    rule, element = STREAMLITS_OWN
    assert [each for each in found if not (each[1] == rule and element in each[2])] == []
