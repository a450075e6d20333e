"""A decision in the spot check, beside the slider on the same page, with 50,000 pictures."""

import io

import numpy as np
from measuring import show
from PIL import Image
from sklearn.datasets import load_sample_image
from speed_of_dashboard import SHORTLIST, WATCH, browser_and_empty_app, moves, serving, settle

from shortlist.data import read_scores
from shortlist.data.store.workspace import Workspace


def with_pictures(workload):
    scores, photo, jpegs = read_scores(workload), load_sample_image("flower.jpg"), []
    for shift in range(200):
        Image.fromarray(photo[::2, shift : shift + 440 : 2]).save(file := io.BytesIO(), "JPEG")
        jpegs.append(file.getvalue())
    chosen = np.random.default_rng(0).integers(len(jpegs), size=len(scores))
    pictures = {row: jpegs[at] for row, at in enumerate(chosen)}
    return Workspace.default().add_dataset("With pictures", scores, "", pictures=pictures)


def decisions(page, url):
    page.goto(url)
    page.locator(".sl-reviewer img").first.wait_for()
    settle(page)
    while True:
        page.evaluate(WATCH.replace("pointerup", "keydown"))
        page.keyboard.press("r")
        yield page.evaluate("window.redraw")


def run(workload):
    dataset = with_pictures(workload)
    with (
        browser_and_empty_app(workload) as (page, _),
        serving([SHORTLIST, "--no-browser"], "--port") as (host, _),
    ):
        other = page.context.browser.new_page(viewport=page.viewport_size)
        url = f"http://{host}/audit?dataset={dataset}&tab="
        turns = zip(
            moves(other, f"{url}labels", "false_alarms"),
            decisions(page, f"{url}check"),
            strict=False,
        )
        (_, slider), (_, decision) = np.median([turn for turn in turns if turn[0]][1:], axis=0)
    show("A decision to the next picture, beside the slider", decision, slider, "ms", at_most=1)
