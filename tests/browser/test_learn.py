import pytest
from driving import headline, idle
from playwright.sync_api import expect

from shortlist.workflows.lessons.course import LESSONS


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_a_lesson_on_a_projector_with_its_controls_at_both_ends(open_page, url, lesson):
    page = open_page(f"{url}learn?lesson={lesson.id}&projector=yes&reveal=yes", width=1280)
    expect(page.get_by_role("heading", name=lesson.question)).to_be_visible()
    for end, key in ((0, "Home"), (-1, "End")):
        values = {control.name: list(control.stops)[end] for control in lesson.controls}
        for control in lesson.controls:
            widget = page.locator(f".st-key-set_{lesson.id}_{control.name}")
            if control.slides:
                widget.get_by_role("slider").press(key)
            else:
                widget.get_by_text(control.stops[values[control.name]], exact=True).click()
            idle(page)
        scene = lesson.scene(**values)
        expect(headline(page)).to_have_text(scene.conclusion)
        expect(page.locator("[data-chart] svg.marks")).to_have_count(len(scene.charts))
        main = page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    page.reload()
    expect(headline(page)).to_have_text(scene.conclusion)
    expect(page.get_by_test_id("stMain")).to_contain_text("imulated")


# Each chart's text that is cut short, lies outside its chart, or is smaller than the page's.
UNREADABLE = """() => [...document.querySelectorAll('svg.marks text')].filter(text => {
    const [own, chart] = [text, text.closest('svg')].map(part => part.getBoundingClientRect());
    const size = part => parseFloat(getComputedStyle(part).fontSize);
    return own.width && getComputedStyle(text).opacity !== '0' && (text.textContent.endsWith('…')
        || own.left < chart.left - 1 || own.right > chart.right + 1
        || own.top < chart.top - 4 || own.bottom > chart.bottom + 4
        || size(text) < size(document.documentElement) - 0.1);
}).map(text => text.textContent)"""


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_fits_each_projector_and_a_phone(open_page, url, lesson):
    page = open_page(f"{url}learn?lesson={lesson}&projector=yes&reveal=yes&step=5&site=1")
    expect(headline(page)).to_be_visible()
    charts = LESSONS[lesson].scene(**LESSONS[lesson].values({})).charts
    expect(page.locator("svg.marks")).to_have_count(len(charts))
    for width, height in (1024, 768), (1280, 720), (1920, 1080), (390, 800):
        page.set_viewport_size({"width": width, "height": height})
        idle(page)
        page.wait_for_function(f"!({UNREADABLE})().length")
        fits = (
            "main => [main.scrollWidth <= main.clientWidth, main.scrollHeight <= main.clientHeight]"
        )
        across, down = page.get_by_test_id("stMain").evaluate(fits)
        assert across
        assert down or width < height
