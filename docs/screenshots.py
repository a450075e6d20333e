"""Make the tutorials' practice files, then follow each tutorial and photograph its steps.

`make screenshots` runs this, and ARGS may name some of the walks.
It needs Chromium, and downloads DINOv2-base once.
"""

import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import installation
from drawn_leaves import SHAPES, drawn_leaf
from driving import go_to, headline, idle, sign, upload
from media import zipped
from playwright.sync_api import expect, sync_playwright

PICTURES, PRACTICE = Path(__file__).with_name("pictures"), Path(__file__).with_name("practice")
COMMAND = Path(sys.executable).with_name("shortlist")
PATIENCE_MS = 300_000
MISFILED = {
    ("Acer rubrum", 3): "Quercus robur",
    ("Betula pendula", 11): "Salix alba",
    ("Quercus petraea", 7): "Fagus sylvatica",
    ("Salix alba", 16): "Acer campestre",
}


def write_zip(name, files):
    """Without dates, so that the same pictures give the same file."""
    with zipfile.ZipFile(PRACTICE / name, "w") as archive:
        for path, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(path), data)


def write_practice_files():
    labelled = {f"{name}/{n}.jpg": drawn_leaf(name, n) for name in SHAPES for n in range(1, 21)}
    write_zip("labelled-leaves.zip", labelled)

    found = ["Betula pendula", "Quercus petraea", "Acer rubrum", "Quercus robur", "Ulmus minor"]
    new = {f"K{n}.jpg": drawn_leaf(name, 100 + n) for n, name in enumerate(found, start=1)}
    write_zip("new-leaves.zip", new)

    leaves = [(name, seed) for seed in range(20) for name in SHAPES]
    untidy = {
        f"{MISFILED.get(leaf, leaf[0])}/{n}.jpg": drawn_leaf(*leaf)
        for n, leaf in enumerate(leaves, start=1)
    }
    untidy["Ulmus minor/161.jpg"] = drawn_leaf("Betula pendula", 0)
    write_zip("untidy-leaves.zip", untidy)


def photograph(page, name, height=800, width=1280):
    page.set_viewport_size({"width": width, "height": height})
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    page.mouse.move(0, 0)
    idle(page)
    expect(page.get_by_test_id("stToast")).to_have_count(0)
    page.wait_for_timeout(1500)  # Charts fit themselves to the new size.
    page.screenshot(path=PICTURES / f"{name}.png")


def tour(page):
    photograph(page, "home", 850)
    go_to(page, "Explore")
    photograph(page, "explore", 900)
    go_to(page, "Compare")
    photograph(page, "compare", 900)
    go_to(page, "Reject")
    photograph(page, "reject", 900)


def botanist(page):
    go_to(page, "Data and models")
    page.get_by_role("tab", name="Plant models").click()
    idle(page)
    page.locator(".st-key-train_zip input").set_input_files(PRACTICE / "labelled-leaves.zip")
    photograph(page, "train", 1100)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Identify photos with it")).to_be_visible()
    photograph(page, "trained", 520)
    page.get_by_text("Identify photos with it").click()
    expect(page.get_by_text("Add a photo to get")).to_be_visible()
    upload(page, PRACTICE / "new-leaves.zip")
    expect(headline(page)).to_contain_text("5")
    photograph(page, "identify", 1100)
    page.get_by_role("button", name="Confirm").first.click()
    sign(page, "Your name")
    page.get_by_role("button", name="Another name").nth(1).click()
    page.get_by_role("dialog").get_by_role("textbox").first.press_sequentially("Q. pet")
    photograph(page, "name-box")
    page.keyboard.press("Escape")
    go_to(page, "Surveys")
    day = {
        f"{('Fen', 'Old wood')[n % 2]}/IMG_{n:04}.jpg": drawn_leaf(list(SHAPES)[n % 5], 200 + n)
        for n in range(50)
    }
    idle(page)
    upload(page, ("day.zip", zipped(day)))
    idle(page)
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".sl-sheet")).to_be_visible()
    photograph(page, "survey", 760)


def teacher(page):
    go_to(page, "Adaptive gain")
    photograph(page, "adaptive-gain", 940, 1440)
    page.goto(page.url.split("adaptive-gain")[0] + "learn?lesson=ambiguity")
    photograph(page, "lesson")
    page.get_by_role("button", name="Reveal").click()
    page.get_by_text("Projector", exact=True).click()
    photograph(page, "projector", 900)


def auditor(page):
    go_to(page, "Audit")
    page.get_by_role("button", name="Audit a folder of images").click()
    page.locator(".st-key-audit_zip input").set_input_files(PRACTICE / "untidy-leaves.zip")
    page.get_by_role("button", name="Score them and audit").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("161 samples")
    page.keyboard.press("Escape")
    photograph(page, "audit", 900)
    page.get_by_role("button", name="Hide this report").click()
    for tab, name in ("Labels", "labels"), ("Spot check", "spot-check"), ("Pictures", "copies"):
        page.get_by_role("radiogroup").get_by_text(tab, exact=True).click()
        photograph(page, f"audit-{name}", 1100)


WALKS = {walk.__name__: walk for walk in (tour, botanist, teacher, auditor)}

if __name__ == "__main__":
    for folder in PICTURES, PRACTICE:
        folder.mkdir(exist_ok=True)
    write_practice_files()
    expect.set_options(timeout=PATIENCE_MS)
    chromium = os.environ.get("SHORTLIST_TEST_BROWSER") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for walk in [WALKS[name] for name in sys.argv[1:] or WALKS]:
            port = installation.free_port()
            command = [COMMAND, "--port", port, "--no-browser"]
            with (
                tempfile.TemporaryDirectory() as home,
                installation.serving(command, port, Path(home)) as url,
                browser.new_page(viewport={"width": 1280, "height": 800}) as page,
            ):
                page.goto(url)
                walk(page)
