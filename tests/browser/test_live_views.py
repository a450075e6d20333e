"""Sliders that redraw in the browser, the linked picture of the gain, and saved files."""

import csv
import json
import re

import installation
import numpy as np
import pytest
from driving import frames_ready, headline, idle, metric, nudge, slider
from playwright.sync_api import expect

import shortlist
from shortlist.core import Scores, TopK, adaptive_gain, evaluate
from shortlist.ui.views.saving import lesson_file
from shortlist.workflows.catalogue.datasets import open_dataset
from shortlist.workflows.lessons.course import LESSONS
from shortlist.workflows.wording.sentences import gain_sentence, sets_sentence


@pytest.fixture
def digits(workspace):
    return open_dataset(workspace, "digits").scores


def spot(element, across, down=0.5):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def hold_at(page, setting, share):
    page.mouse.move(*spot(slider(page, setting), 0.5))
    page.mouse.down()
    page.mouse.move(*spot(slider(page, setting), share), steps=5)


def test_a_drag_redraws_everything_while_the_server_is_paused(open_page, url, digits):
    page, asked = open_page(url + "explore?rule=top-k"), []
    frames_ready(page)
    page.on("request", lambda request: asked.append(request.url))
    with installation.paused(url):
        hold_at(page, "k", 0.45)
        expect(headline(page)).to_have_text(sets_sentence(evaluate(TopK(5).fit().predict(digits))))
        expect(page.get_by_text("Your rule: Top-K (K 5).")).to_be_visible()
        expect(page.locator(".sl-set li")).to_have_count(12 * 5)
        expect(
            page.locator("[data-chart] .role-axis-label text", has_text="5").first
        ).to_be_visible()
        assert (asked, "k=5" in page.url) == ([], False)
    page.mouse.up()
    expect(page).to_have_url(re.compile("k=5"))
    page.go_back()
    expect(slider(page, "k")).to_have_attribute("aria-valuetext", "2")
    expect(page.locator(".sl-set li")).to_have_count(12 * 2)


def test_after_200_quick_keys_on_a_slow_computer_page_link_and_download_agree(
    open_page, slow, digits
):
    page, closed = open_page("about:blank"), []
    page.on("websocket", lambda socket: socket.on("close", closed.append))
    page.goto(slow + "explore?rule=top-k&k=3&show=missed")
    idle(page)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    slider(page, "k").focus()
    k, random = 3, np.random.default_rng(0)
    for _ in range(200):
        step = 1 if k == 1 else -1 if k == 6 else int(random.choice([-1, 1]))
        k += step
        page.keyboard.press("ArrowRight" if step > 0 else "ArrowLeft")
        page.wait_for_timeout(250 * (random.random() < 0.1))  # Long enough for a rerun to start.
    expect(page).to_have_url(re.compile(rf"[?&]k={k}\b"))
    idle(page)
    expect(headline(page)).to_have_text(sets_sentence(evaluate(TopK(k).fit().predict(digits))))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the lists").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert ({len(row["set"].split("; ")) for row in rows}, closed) == ({k}, [])


@pytest.mark.parametrize(
    ("address", "setting"),
    [
        ("adaptive-gain?k=2", "k"),
        ("reject?by=cost", "rate"),
        ("reject?by=cost", "cost"),
        ("compare?rule=lac", "match_mean_size"),
        ("compare?rule=lac&tab=promises", "mean_error"),
    ],
)
def test_a_press_on_a_curve_sets_its_slider(open_page, url, address, setting):
    page = open_page(url + address)
    chart = page.locator(f"[data-picks$='{setting}'], [data-picks=pick_allowed]")
    picked = []
    for _ in range(2):  # The same stop can be picked again, once the slider has left it.
        idle(page)
        was = page.url
        page.mouse.click(*spot(chart, 0.45, 0.3))
        expect(page).not_to_have_url(was)
        idle(page)
        picked.append(re.search(rf"[?&]{setting}=([\d.]+)", page.url)[1])
        nudge(page, setting, "ArrowLeft")
    assert picked[0] == picked[1]


def check_linked_picture(page, scores):
    ordered, title = -np.sort(-scores.to_dense()), page.locator("[data-slot='samples/title']")
    page.get_by_role("button", name=re.compile(r"\d lost")).press("Enter")
    expect(title).to_contain_text("that only top-2 catches")
    expect(page.locator(".sl-tile").first).to_contain_text(
        re.compile("Lost:.*Top-2:.*✓.*Average-2")
    )
    page.locator(".sl-classes button").first.click()
    expect(title).to_contain_text("rescued or lost")

    overlap = page.locator("[data-brush]")
    ridge = overlap.get_by_text("2nd name").bounding_box()["y"] + 8
    page.mouse.move(spot(overlap, 0.6)[0], ridge)
    page.mouse.down()
    page.mouse.move(spot(overlap, 0.8)[0], ridge, steps=4)
    page.mouse.up()
    expect(title).to_contain_text("whose 2nd name has from")
    count, low, high = map(float, re.findall(r"[\d.]+(?= samples|%)", title.inner_text()))
    inside = (ordered[:, 1] >= low / 100) & (ordered[:, 1] < high / 100)
    assert count == pytest.approx(inside.sum(), rel=0.1)  # Its ends are shown to two digits.
    page.locator(".sl-tile .sl-enlarge").first.click()
    assert page.get_by_role("dialog").locator("img").evaluate("img => img.naturalWidth")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_the_gain_fits_a_laptop_and_leads_to_its_samples(open_page, url, digits):
    page = open_page(url + "adaptive-gain", color_scheme="dark")
    page.set_viewport_size({"width": 1440, "height": 900})
    frames_ready(page)
    box = page.locator(".sl-gain").bounding_box()
    assert box["y"] + box["height"] <= 900
    label, ridges = page.get_by_text("Average-K’s cut"), page.locator("[data-brush] .mark-area")
    top = min(each.bounding_box()["y"] for each in ridges.all())
    assert sum(map(label.bounding_box().get, ("y", "height"))) <= top + 2
    colour = "element => getComputedStyle(element)[element.matches('h3') ? 'color' : 'fill']"
    assert page.get_by_text("2nd name", exact=True).evaluate(colour) == headline(page).evaluate(
        colour
    )
    check_linked_picture(page, digits)


def test_a_finger_moves_a_slider(open_page, url, digits):
    page = open_page(url + "adaptive-gain", width=390, has_touch=True)
    frames_ready(page)
    touch = page.context.new_cdp_session(page)
    for kind, share in ("touchStart", 0.14), ("touchMove", 0.3), ("touchMove", 0.5):
        x, y = spot(slider(page, "k"), share)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(headline(page)).to_have_text(gain_sentence(adaptive_gain(digits, 5)))
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page).to_have_url(re.compile("k=5"))


def test_only_its_own_visitor_gets_a_tabs_pictures_and_frames(open_page, start_server):
    with start_server("--mode", "classroom") as url:
        mine, other = open_page(url + "explore"), open_page(url + "explore")
        idle(mine)
        picture = url + mine.locator(".sl-card img").first.get_attribute("src")
        frames = picture.partition("pictures")[0] + "frames"
        assert mine.request.get(picture).headers["content-type"] == "image/jpeg"
        assert mine.request.post(frames, data=json.dumps([["cards", "", ["0"]]])).text() == ""
        assert mine.request.post(frames, data="[1]").status == 400
        assert mine.request.get(picture.replace("digits", "example-1")).status == 404
        assert other.request.get(picture).status == other.request.post(frames).status == 404


@pytest.fixture
def open_file(open_page):
    """It may ask for nothing, and meet no error."""
    troubles = []

    def opened(path):
        page = open_page("about:blank")
        page.on(
            "request", lambda asked: asked.is_navigation_request() or troubles.append(asked.url)
        )
        page.on("pageerror", troubles.append)
        page.on("console", lambda said: said.type == "error" and troubles.append(said.text))
        page.goto(path.as_uri())
        return page

    yield opened
    assert troubles == []


def test_the_pages_file_works_offline(open_page, open_file, url, digits, tmp_path):
    page = open_page(url + "explore?rule=top-k&cost=0.3")
    idle(page)
    rejected = metric(page, "Rejected").inner_text()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as one file").click()
    download.value.save_as(tmp_path / "view.html")
    saved = open_file(tmp_path / "view.html")
    expect(saved.locator("svg.marks")).to_have_count(5)
    expect(metric(saved, "Rejected").first).to_have_text(rejected)
    check_linked_picture(saved, digits)
    slider(saved, "gain_k").press("ArrowRight")
    slider(saved, "k").press("End")
    expect(saved.locator("h3").first).to_have_text(gain_sentence(adaptive_gain(digits, 3)))
    expect(saved.locator("h3").nth(1)).to_contain_text("Lists hold 10 names")


def test_in_a_notebook_users_text_stays_text(open_file, tmp_path):
    names = ["</script><script>alert(1)</script>", '<img src="x.png">', "<!-- & ' \u2028"]
    probs = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    ids = [f"<b>{row}</b>" for row in range(60)]
    view = shortlist.view(Scores(probs, classes=names, ids=ids, labels=np.arange(60) % 3), k=1)
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{view._repr_html_()}", "utf-8")
    frame = open_file(tmp_path / "notebook.html").frame_locator("iframe")
    expect(frame.locator("svg.marks")).to_have_count(5)
    for text in *names[:2], "</b>":
        expect(frame.locator(".sl-cards")).to_contain_text(text)
        expect(frame.locator(".sl-tiles")).to_contain_text(text)
    expect(frame.locator("img")).to_have_count(0)


@pytest.mark.parametrize("name", ["gain", "trees", "shift"])
def test_a_saved_lesson_asks_reveals_and_follows_its_sliders(open_file, tmp_path, name):
    lesson = LESSONS[name]
    (tmp_path / "lesson.html").write_text(lesson_file(lesson, {}), "utf-8")
    page, values = open_file(tmp_path / "lesson.html"), lesson.values({})
    scene = lesson.scene(**values)
    expect(page.locator("svg.marks")).to_have_count(len(scene.charts) - scene.held_back)
    page.get_by_role("radio", name=lesson.guesses[scene.right_guess], exact=True).check()
    expect(page.locator("h3")).to_have_count(0)
    page.get_by_role("button", name="Reveal").click()
    expect(page.get_by_text("Right!")).to_be_visible()
    expect(page.locator("svg.marks")).to_have_count(len(scene.charts))
    control = next(each for each in lesson.controls if each.slides)
    slider(page, control.name).press("End")
    values[control.name] = [*control.stops][-1]
    expect(page.locator("h3")).to_have_text(lesson.scene(**values).conclusion)
    for label, preset in lesson.presets.items():
        page.get_by_role("button", name=label).click()
        expect(page.locator("h3")).to_have_text(lesson.scene(**lesson.values(preset)).conclusion)
