"""Slow tabs show their progress, can be left, and do no work twice."""

from driving import headline, idle
from playwright.sync_api import expect

from shortlist.workflows.studies.sensitivity import TEMPERATURES


def begun(folder, what):
    return [line for line in (folder / "begun").read_text().splitlines() if line.startswith(what)]


def open_tab(page, title):
    page.get_by_role("radiogroup").get_by_text(title, exact=True).click()


def test_work_in_steps_stops_when_its_tab_is_left_and_goes_on_from_there(open_page, slow, folder):
    steps = [f"temperature {t}" for t in TEMPERATURES]
    # Held before the page opens, or a slow browser could find all the work done.
    hold = folder / f"hold {steps[3]}"
    hold.touch()
    page = open_page(slow + "compare?tab=calibration")
    expect(page.get_by_test_id("stProgress")).to_contain_text("Trying each temperature: 3 of")
    open_tab(page, "Which rule?")
    expect(headline(page)).to_contain_text("Use this rule")
    idle(page)
    hold.unlink()
    page.wait_for_timeout(1500)
    assert begun(folder, "temperature") == steps[:4]

    open_tab(page, "Calibration")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    assert begun(folder, "temperature") == steps


def test_the_map_is_drawn_once_though_its_tab_is_left_and_opened_again(open_page, slow, folder):
    page = open_page(slow + "audit")
    expect(headline(page)).to_be_visible()
    idle(page)
    (folder / "hold map").touch()
    for _ in range(2):
        open_tab(page, "Map")
        expect(page.get_by_test_id("stProgress")).to_contain_text("Drawing the map")
        expect(page.locator("[data-stale=true]").first).to_have_css("opacity", "0.33")
        open_tab(page, "How ambiguous?")
        expect(page.get_by_text("What to do")).to_be_visible()
        idle(page)
        expect(page.get_by_test_id("stProgress")).to_have_count(0)
    (folder / "hold map").unlink()
    open_tab(page, "Map")
    expect(page.get_by_text("The frame holds")).to_be_visible()
    assert begun(folder, "map") == ["map"]
