"""A survey of 2,000 photos of 12 megapixels beside one of 60. It needs 8 GB of disk."""

import io
import re
import shutil
import time
from pathlib import Path
from statistics import median

import numpy as np
from measuring import show
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_sample_image
from speed_of_dashboard import SHORTLIST, serving, settle

from shortlist import Survey
from shortlist.data.photos.finding import Photo
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import Settings
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import QUICKER_BACKBONE
from shortlist.workflows.runtime.progress import SILENT
from shortlist.workflows.surveys.intake import NewPhotos, add_files
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import add_trained_model

SIZES, KINDS, DIFFERENT, ROUNDS = (2000, 60), 12, 60, 15


def photo_of(kind, chance, size):
    """Each kind is one corner of a sample picture. Grain gives the file a camera's size."""
    whole = Image.fromarray(load_sample_image(("china.jpg", "flower.jpg")[kind % 2]))
    left, top = chance.integers(40, size=2) + np.array([kind // 2 % 3 * 190, kind // 6 * 190])
    pixels = np.asarray(whole.crop((left, top, left + 200, top + 150)).resize(size), np.int16)
    grainy = pixels + chance.integers(-8, 9, (*pixels.shape[:2], 1), np.int16)
    file = io.BytesIO()
    Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=88)
    return file.getvalue()


def new_surveys(workspace, folder):
    chance = np.random.default_rng(0)
    training = [
        Photo.of(f"Kind {kind}/{at}.jpg", photo_of(kind, chance, (400, 300)))
        for kind in range(KINDS)
        for at in range(15)
    ]
    model = add_trained_model(
        workspace, "Kinds", Material(training), QUICKER_BACKBONE.id, SILENT
    ).model
    jpegs = [photo_of(at % KINDS, chance, (4000, 3000)) for at in range(DIFFERENT)]
    for size in SIZES:
        for at in range(size):
            path = folder / str(size) / f"Site {3 * at // size}" / f"{at:04}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            # Bytes after the picture's end make it another photo, which is looked at anew.
            path.write_bytes(jpegs[at % DIFFERENT] + f"{size} {at}".encode())
        photos, settings = (
            NewPhotos.at(folder / str(size)),
            Settings(str(size), model, recorder="A"),
        )
        add_files(open_records(workspace), settings.name, [photos], if_new=settings)
        yield settings.name


def opening(page, url, selector):
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(url)
    # Checked at every frame. Waiting for a selector checks only twice a second.
    page.wait_for_function("wanted => document.querySelector(wanted)", arg=selector)
    took = time.perf_counter() - start
    settle(page)
    return took * 1000


def moving_on(page, key):
    subject = page.locator(".sl-stage").get_attribute("data-subject")
    start = time.perf_counter()
    page.keyboard.press(key)
    page.wait_for_function(
        "was => (document.querySelector('.sl-stage')?.dataset.subject ?? was) !== was", arg=subject
    )
    took = time.perf_counter() - start
    settle(page)
    return took * 1000


def confirming(page, url):
    page.keyboard.press("1")
    return moving_on(page, "Enter")


JOBS = {
    "Opening a survey of 2,000 photos, beside 60": lambda page, url: opening(
        page, url, ".sl-sheet img"
    ),
    "Opening its reviewer": lambda page, url: opening(page, f"{url}&tab=photo", ".sl-stage img"),
    "Skipping to the next photo": lambda page, url: moving_on(page, "ArrowRight"),
    "Confirming, and moving to the next photo": confirming,
}


def run(workload):
    workspace, folder = Workspace.default(), workload.with_name("surveys")
    surveys = list(new_surveys(workspace, folder))
    with (
        sync_playwright() as playwright,
        serving([SHORTLIST, "--no-browser"], "--port") as (host, server),
    ):
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser, tabs = playwright.chromium.launch(executable_path=path), []
        for survey in surveys:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            tabs.append((page, f"http://{host}/surveys?survey={survey}"))
            page.goto(tabs[-1][1])  # The server scores the photos, so its peak memory has that too.
            page.wait_for_selector(".sl-sheet", timeout=3_600_000)
            page.get_by_text("Sorting your photos.").wait_for(state="detached", timeout=3_600_000)
            scored = Survey.open(survey)
            files = scored.to_frame().id
            scored.name(files[len(files) * 2 // 3 :], "Kind 0")
        for job, timed in JOBS.items():
            rounds = [[timed(*tab) for tab in tabs] for _ in range(ROUNDS)]
            show(job, *map(median, zip(*rounds, strict=True)), "ms", at_most=1.5)
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())
        show("The server’s peak memory, beside 2 GB", int(peak[1]) / 1000, 2000, "MB", at_most=1)
    shutil.rmtree(folder)
