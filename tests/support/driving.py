"""Using a page as a person would."""

from playwright.sync_api import expect


def idle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    # The browser fetches each kind of element's code on first use, after the script has ended.
    expect(page.locator("[data-testid=stSkeleton], [data-testid=stAppSkeleton]")).to_have_count(0)


def headline(page):
    return page.get_by_test_id("stMain").locator("h3").first


def metric(page, label):
    box = page.get_by_test_id("stMetric").filter(has=page.get_by_text(label, exact=True))
    return box.get_by_test_id("stMetricValue")


def nudge(page, setting, key, times=1):
    for _ in range(times):
        page.locator(f".st-key-set_{setting}").get_by_role("slider").press(key)
        idle(page)


def go_to(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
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
    page.locator("input[type=file]").first.set_input_files(chosen)


def load_scores(page, file):
    expect(page.get_by_test_id("stFileUploader").first).to_be_visible()
    idle(page)
    upload(page, file)
    page.get_by_role("button", name="Load the scores").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    idle(page)


def give_name(page, text):
    """In the name box."""
    page.get_by_role("dialog").get_by_role("textbox").press_sequentially(text)


def sign(page, name):
    page.get_by_role("dialog").get_by_role("textbox", name="Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


def click_twice(page, target, apart_ms):
    """On one spot, whatever is there by the second time."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    for _ in range(2):
        page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
        page.wait_for_timeout(apart_ms)
    idle(page)
