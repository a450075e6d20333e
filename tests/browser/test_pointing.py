import re

import pytest
from driving import idle, nudge
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("address", "setting", "readout"),
    [
        ("adaptive-gain?k=2", "k", r"Top-(\d+) misses"),
        ("reject?by=cost", "rate", r"% rejected"),
        ("reject?by=rate", "cost", r"At a cost of ([\d.]+),"),
        ("compare?rule=lac", "match_mean_size", r"([\d.]+) names\s*Top-K: about"),
        ("compare?rule=lac&tab=promises", "mean_error", r"% allowed"),
    ],
)
def test_figures_follow_the_pointer_and_a_click_sets_the_slider(
    open_page, url, address, setting, readout
):
    page, sent = open_page("about:blank"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(url + address)
    chart = page.locator(f".st-key-curve_{setting} svg.marks")
    text = chart.locator("text").filter(has_text=re.compile(readout))
    chart.scroll_into_view_if_needed()
    idle(page)
    box, seen, before = chart.bounding_box(), [], len(sent)
    for share in 0.8, 0.55:
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 0.3 * box["height"], steps=3)
        page.wait_for_timeout(300)
        seen.append(text.text_content())
    assert (len(set(seen)), len(sent)) == (2, before)

    for _ in range(2):  # The same stop can be picked again, once the slider has left it.
        box, was = chart.bounding_box(), page.url
        spot = box["x"] + 0.55 * box["width"], box["y"] + 0.3 * box["height"]
        page.mouse.move(*spot, steps=3)
        page.wait_for_timeout(300)
        pointed_at = re.search(readout, text.text_content()).groups()
        page.mouse.click(*spot)
        expect(page).not_to_have_url(was)
        idle(page)
        picked = re.search(rf"[?&]{setting}=([\d.]+)", page.url).groups()
        assert pointed_at in ((), picked)
        nudge(page, setting, "ArrowLeft")
