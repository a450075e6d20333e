"""Using a page as a person would."""

from contextlib import contextmanager

from playwright.sync_api import expect

from shortlist.ui.navigation import MENU

_UNDRAWN = "[data-chart]:not(:has(svg)), .sl-answer:empty, .sl-place:empty"
_HOLD_SHIELD = """least => {
    const later = window.setTimeout, held = [];
    window.setTimeout = (act, ms, ...rest) => ms > least && Error().stack.includes("raiseShield")
        ? -held.push(act) : later(act, ms, ...rest);
    return () => { window.setTimeout = later; held.forEach(act => act()); };
}"""

WATCH_SOCKETS = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        window.serverAnswered = new Promise(done => {
            this.addEventListener("message", done, {once: true});
            this.addEventListener("close", done, {once: true});
        });
        send.call(this, message);
    };
}"""
# On the page's own timers, which a busy page cannot run ahead of those that it has set before.
_ANSWERED = """async () => {
    const pause = ms => new Promise(done => setTimeout(done, ms));
    await pause(200);  // A slider tells Streamlit,
    await pause(20);  // which tells the server.
    await window.serverAnswered;
    await pause(100);
    return true;
}"""


def idle(page):
    """Until the server answers a move, the page still says that nothing is running."""
    page.wait_for_function(_ANSWERED)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    # The browser fetches each kind of element's code on first use, after the script has ended.
    expect(page.locator("[data-testid=stSkeleton], [data-testid=stAppSkeleton]")).to_have_count(0)
    expect(page.locator("body")).to_have_css("--sl-buttons", "visible")
    expect(page.locator(_UNDRAWN)).to_have_count(0)


def frames_ready(page):
    """Every stop of every slider has reached the browser."""
    idle(page)
    expect(page.locator("body")).to_have_attribute("data-frames", "ready")


def slider(page, setting):
    return page.locator(f"[data-control='{setting}']").get_by_role("slider")


def headline(page):
    return page.get_by_test_id("stMain").locator("h3").first


def metric(page, label):
    boxes = page.locator("[data-testid=stMetric], .sl-figure")
    box = boxes.filter(has=page.get_by_text(label, exact=True))
    return box.locator("[data-testid=stMetricValue], b")


def nudge(page, setting, key, times=1):
    for _ in range(times):
        slider(page, setting).press(key)
        idle(page)


def choose_in_menu(page, title):
    group = next(job for job, pages in MENU.items() if title in [each.title for each in pages])
    if group:
        page.get_by_test_id("stTopNavSection").filter(has_text=group).first.click()
    kind = "stTopNavDropdownLink" if group else "stTopNavLink"
    page.get_by_test_id(kind).filter(has_text=title).first.click()


def go_to(page, title):
    choose_in_menu(page, title)
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    idle(page)


def upload(page, *files):
    """Files are paths, or (name, bytes) pairs."""
    chosen = [
        {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
        if isinstance(file, tuple)
        else file
        for file in files
    ]
    # A closed panel's uploader is in the page too.
    uploaders = page.get_by_test_id("stFileUploader").filter(visible=True)
    uploaders.locator("input[type=file]").first.set_input_files(chosen)


def load_scores(page, file):
    expect(page.get_by_test_id("stFileUploader").first).to_be_visible()
    idle(page)
    upload(page, file)
    page.get_by_role("button", name="Load the scores").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    idle(page)


def give_name(page, text):
    """In the name box."""
    page.get_by_role("dialog").get_by_role("textbox", name="Name", exact=True).press_sequentially(
        text
    )


def sign(page, name):
    page.get_by_role("dialog").get_by_role("textbox", name="Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


@contextmanager
def shield_held(page, ms):
    """A click shield that would outlast `ms` outlasts the block, however slow the machine is."""
    release = page.evaluate_handle(_HOLD_SHIELD, ms)
    yield
    release.evaluate("release => release()")


def click_twice(page, target, apart_ms):
    """On one spot, whatever is there by the second time."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    with shield_held(page, apart_ms):
        for _ in range(2):
            page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
            page.wait_for_timeout(apart_ms)
    idle(page)
