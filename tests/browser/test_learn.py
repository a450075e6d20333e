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
        expect(page.locator("[data-testid=stVegaLiteChart] svg.marks")).to_have_count(
            len(scene.charts)
        )
        main = page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    page.reload()
    expect(headline(page)).to_have_text(scene.conclusion)
    expect(page.get_by_test_id("stMain")).to_contain_text("imulated")
