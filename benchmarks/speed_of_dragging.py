"""A drag in Chromium: how soon every stop is there, and how long a step takes to show."""

import io

import numpy as np
from measuring import seconds, show
from PIL import Image
from sklearn.datasets import load_sample_image
from speed_of_dashboard import SHORTLIST, browser_and_empty_app, serving, settle

from shortlist.workflows.lessons.course import LESSONS

ONE_FRAME_MS, WORST_MS = 16, 50
# Each page's URL, and the slider that is moved on it.
PAGES = {
    "?k=2": "k",
    "explore?rule=average-k": "mean_size",
    "explore?rule=aps": "mean_error",
    "adaptive-gain?k=5": "k",
    "compare?rule=lac": "match_mean_size",
    "reject?by=cost": "cost",
    "taxonomy?nodes=2": "k",
    "identify?subject=objects&rule=top-k": "k",
}
LESSON_PAGES = {
    f"learn?lesson={lesson.id}&unused={at}&reveal=yes": f"{lesson.id}_{control.name}"
    for lesson in LESSONS.values()
    for at, control in enumerate(lesson.controls)
    if control.slides
}
# Each stop and back, from the input to the end of the layout, and of any painting that falls due.
STEPS = """async input => {
    const stops = [...Array(Number(input.max) + 1).keys()], times = [];
    for (const stop of [...stops, ...stops.toReversed()]) {
        await new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)));
        const start = performance.now(), {port1, port2} = new MessageChannel();
        input.value = stop;
        input.dispatchEvent(new Event('input', {bubbles: true}));
        await new Promise(done => { port1.onmessage = done; port2.postMessage(0); });
        document.body.offsetHeight;
        times.push(performance.now() - start);
    }
    return times;
}"""
FRAMES_MS = """() => performance.getEntriesByType('resource')
    .filter(each => each.name.endsWith('/frames')).reduce((sum, each) => sum + each.duration, 0)"""


def a_page_of_photos():
    """Identify takes photos and no score file. Its model has the workload's thousand classes."""
    for number in range(12):
        photo, file = load_sample_image(("china.jpg", "flower.jpg")[number % 2]), io.BytesIO()
        Image.fromarray(photo[:, 15 * number :]).save(file, "JPEG")
        yield {"name": f"{number}.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def open_ready(page, url):
    page.goto(url)
    if "/identify" in url:
        page.locator("input[type=file]").first.set_input_files(list(a_page_of_photos()))
        page.locator(".sl-card").nth(11).wait_for()
    page.locator("[data-slot] h3").wait_for()
    settle(page)
    page.wait_for_selector("body[data-frames=ready]", state="attached", timeout=600_000)


def run(workload, pages):
    probs = np.load(workload)["probs"]
    sort = seconds(lambda: np.sort(probs, axis=1))
    with browser_and_empty_app(workload) as (page, _):
        page.add_init_script("performance.setResourceTimingBufferSize(10000)")
        for url, slider in pages.items():
            # A server of its own, which has worked nothing out for an earlier page.
            with serving([SHORTLIST, workload, "--no-browser"], "--port") as (host, _):
                open_ready(page, f"http://{host}/{url}")
                ready = page.evaluate(FRAMES_MS) / 1000
                times = page.locator(f"[data-control='{slider}'] input").evaluate(STEPS)
            job = f"{url.partition('&unused')[0]}, {slider}"
            show(f"{job}: every stop, beside a sort", ready, sort, "s", at_most=5)
            show(f"{job}: median step", np.median(times), ONE_FRAME_MS, "ms", at_most=1)
            show(f"{job}: worst step", max(times), WORST_MS, "ms", at_most=1)
