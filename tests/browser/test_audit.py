import csv
import re

import pytest
from driving import headline, idle
from playwright.sync_api import expect


def test_a_click_on_the_map_a_relabelling_and_the_report_offline(open_page, url, browser, tmp_path):
    page = open_page(url + "audit?tab=classes")
    cell = page.locator("[aria-label*='Also in its list: three; Class: eight']")
    expect(cell).to_be_visible()
    idle(page)
    cell.click()
    expect(page.get_by_role("combobox", name="Samples of")).to_have_value("eight")
    expect(page.get_by_role("combobox", name="Whose list holds")).to_have_value("three")
    expect(page.locator(".sl-label").first).to_contain_text("eight")

    page.get_by_text("Labels", exact=True).click()
    page.get_by_role("button", name="Relabel").first.click()
    page.get_by_role("dialog").get_by_role("radio").first.click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".sl-determined")).to_contain_text("Relabelled as")
    idle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the corrected labels").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["decision"] for row in rows if row["label"] != row["original_label"]] == ["relabel"]

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    offline, asked = browser.new_context(offline=True), []
    offline.on("request", lambda request: asked.append(request.url))
    report = offline.new_page()
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.get_by_role("heading", name="What to do")).to_be_visible()
    assert report.evaluate(
        "document.images.length > 48 && [...document.images].every(i => i.naturalWidth)"
    )
    assert [address for address in asked if not address.startswith(("file:", "data:"))] == []
    offline.close()


def test_the_look_alike_map_keeps_its_cells_apart_on_a_phone(open_page, url):
    page = open_page(url + "audit?tab=classes", width=390)
    cell = page.locator("[aria-label*='Also in its list: three; Class: eight']")
    idle(page)
    assert cell.bounding_box()["width"] > 40
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_quick_presses_are_all_kept_and_a_reload_repeats_none(open_page, url):
    page = open_page(url + "audit?tab=labels&dataset=example-4")
    expect(page.get_by_role("button", name="Drop")).to_have_count(12)
    idle(page)
    page.evaluate("""async () => {
        for (let n = 0; n < 6; n++) {
            document.querySelectorAll('.sl-buttons')[n].lastChild.click();
            await new Promise(done => setTimeout(done, 8 * n));
        }
    }""")
    expect(page.get_by_text("0 kept, 0 relabelled, 6 dropped")).to_be_visible()
    page.get_by_role("button", name="Undo").first.press("Enter")
    expect(page.get_by_text("0 kept, 0 relabelled, 5 dropped")).to_be_visible()
    page.reload()
    idle(page)
    page.get_by_role("button", name="Keep").last.click()
    expect(page.get_by_text("1 kept, 0 relabelled, 5 dropped")).to_be_visible()


def test_buttons_are_hidden_until_they_work_even_without_the_style_sheet(open_page, url):
    page, held, listener = open_page("about:blank"), [], "**/BidiComponent.*.js"
    page.route(listener, lambda route: held.append(route))
    with page.expect_request(listener):
        page.goto(url + "audit?tab=labels&dataset=example-3")
    expect(page.locator(".sl-buttons")).to_have_count(12)
    page.locator(".stHtml style").evaluate_all("all => all.forEach(sheet => sheet.remove())")
    expect(page.get_by_role("button", name="Keep")).to_have_count(0)
    (script,) = held
    script.continue_()
    page.get_by_role("button", name="Keep").first.click()
    expect(page.get_by_text("1 kept, 0 relabelled, 0 dropped")).to_be_visible()


@pytest.fixture
def unreviewed(start_server):
    with start_server() as address:
        yield address


def test_a_spot_check_by_keyboard_outlasts_a_reload(open_page, unreviewed):
    url = unreviewed
    page = open_page(url + "audit?tab=labels&dataset=example-2")
    page.get_by_role("button", name="Start the spot check").click()
    sample, status = page.locator(".sl-reviewer .sl-id"), page.locator(".sl-status")
    expect(status).to_have_text("Spot check 1 of 100")
    seen = []
    for key in "k", "r", "ArrowRight", "d", "Enter":
        idle(page)
        seen.append(sample.inner_text())
        page.keyboard.press(key)
        expect(sample).not_to_have_text(seen[-1])
    expect(page.get_by_text("2 kept, 1 relabelled, 1 dropped")).to_be_visible()
    page.keyboard.press("z")
    expect(sample).to_have_text(seen[-1])
    expect(page.get_by_text("1 kept, 1 relabelled, 1 dropped")).to_be_visible()
    page.goto(url + "audit?tab=check&dataset=example-2")
    expect(sample).to_have_text(seen[-1])  # The one that was skipped waits until the end.
    expect(headline(page)).to_contain_text("After 3 reviews")


def test_a_region_of_the_map_shows_its_samples(open_page, url):
    page = open_page(url + "audit?tab=map")
    dots = page.locator("[aria-label*='Mostly: zero'][aria-roledescription=circle]")
    expect(dots.first).to_be_visible()
    idle(page)
    dots.first.click(force=True)
    expect(page.locator(".sl-card").first).to_contain_text("Label: zero")
    idle(page)
    box = page.get_by_test_id("stVegaLiteChart").bounding_box()
    page.mouse.move(box["x"] + 30, box["y"] + 90)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 30, box["y"] + box["height"] - 30, steps=5)
    page.mouse.up()
    expect(page.get_by_text(re.compile(r"The frame holds 1,\d+ samples"))).to_be_visible()
    page.reload()
    expect(page.get_by_text(re.compile(r"The frame holds 1,\d+ samples"))).to_be_visible()
