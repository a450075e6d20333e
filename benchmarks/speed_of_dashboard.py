"""The dashboard in Chromium, beside a Streamlit page with one slider; and under thirty students."""

import asyncio
import io
import random
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from measuring import show
from PIL import Image
from playwright.sync_api import sync_playwright
from sklearn.datasets import load_sample_image

from shortlist.data.store.workspace import Workspace
from shortlist.workflows.lessons.course import LESSONS

SHORTLIST = Path(sys.executable).with_name("shortlist")
EMPTY_PAGE = """import streamlit as st
st.title("Empty")
st.write(st.select_slider("Slider", range(20), key="set_empty"))
for _ in range(int(st.query_params.get("captions", 0))):
    st.caption("The same words at every move.")
"""
# Compare works out its slider's other stops in the background. This marks a wait for that.
AT_REST = "&at_rest"
# Each page's URL, and the slider that is moved on it.
PAGES = {
    "explore?rule=average-k": "mean_size",
    "explore?rule=aps": "mean_error",
    "adaptive-gain?k=5": "k",
    "compare?rule=lac": "match_mean_size",
    f"compare?match=mean_size{AT_REST}": "match_mean_size",
    "reject?by=cost": "cost",
    "taxonomy?nodes=2": "k",
    "audit?tab=labels": "false_alarms",
    "identify?subject=objects&rule=top-k": "k",
}
LESSON_PAGES = {
    f"learn?lesson={lesson.id}&reveal=yes&unused={at}": f"{lesson.id}_{control.name}"
    for lesson in LESSONS.values()
    for at, control in enumerate(lesson.controls)
    if control.slides
}
# Where a slider is clicked, as shares of its width.
PLACES = np.array([97, 3, 60, 40, 80, 20, 70, 30, 90, 10, 50, 85, 15, 65, 35, 75, 25]) / 100
# From the release of the pointer to the last change in a headline or a chart, and to the last one
# anywhere, once the script has ended. A move that changes neither counts in full.
WATCH = """() => { window.redraw = new Promise(done => {
    let released = performance.now(), last = released, answered;
    addEventListener('pointerup', () => released = performance.now(), {once: true, capture: true});
    const app = document.querySelector('[data-testid=stApp]');
    const isAnswer = ({target}) => (target.closest ? target : target.parentElement)
        ?.closest('h3, .stVegaLiteChart, .stPlotlyChart');
    const observer = new MutationObserver(changes => {
        last = performance.now();
        if (changes.some(isAnswer)) answered = last;
    });
    const attributeFilter = ['data-test-script-state', 'd'];
    observer.observe(app, {subtree: true, childList: true, characterData: true, attributeFilter});
    const timer = setInterval(() => {
        if (app.dataset.testScriptState === 'notRunning' && performance.now() - last > 500) {
            clearInterval(timer); observer.disconnect();
            done([(answered ?? last) - released, last - released]);
        }
    }, 50);
}) }"""


@contextmanager
def serving(command, port_flag):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with psutil.Popen(
        [*map(str, command), port_flag, str(port)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield f"127.0.0.1:{port}", server
        finally:
            server.kill()


def settle(page):
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
    page.wait_for_timeout(700)


def come_to_rest(server):
    start = time.monotonic()
    while server.cpu_percent(interval=0.5) > 10:
        pass
    return time.monotonic() - start


def a_page_of_photos():
    """Identify takes photos and no score file. Its model has the workload's thousand classes."""
    for number in range(12):
        photo, file = load_sample_image(("china.jpg", "flower.jpg")[number % 2]), io.BytesIO()
        Image.fromarray(photo[:, 15 * number :]).save(file, "JPEG")
        yield {"name": f"{number}.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def moves(page, url, slider, server=None):
    """Each move's two times, or None if the server has been asked for that value before."""
    page.goto(url)
    if "/identify" in url:
        page.locator("input[type=file]").first.set_input_files(list(a_page_of_photos()))
        page.locator(".sl-card").nth(11).wait_for()
    handle = page.locator(f".st-key-set_{slider}")
    handle.wait_for()
    settle(page)
    if url.endswith(AT_REST):
        print(f"The server came to rest after {come_to_rest(server):.0f} s.")
    seen = set()
    for share in PLACES:
        box, thumb = handle.bounding_box(), handle.get_by_role("slider")
        seen.add(thumb.input_value())
        place = thumb.bounding_box()
        page.evaluate(WATCH)
        page.mouse.click(box["x"] + share * box["width"], place["y"] + place["height"] / 2)
        took = page.evaluate("window.redraw")
        yield None if thumb.input_value() in seen else took


def medians(*sliders):
    """They move in turns, so that each meets the machine in the same state. One move warms up."""
    turns = [turn for turn in zip(*sliders, strict=True) if None not in turn]
    return np.median(turns[1:] or turns, axis=0)


def first_content(page, command, port_flag):
    start = time.perf_counter()
    with serving(command, port_flag) as (host, server):
        page.goto(f"http://{host}")
        page.wait_for_selector("[data-testid=stMain] h1")
        took = time.perf_counter() - start
        settle(page)
        assert not any("libtorch" in mapping.path for mapping in server.memory_maps())
    return took


@contextmanager
def browser_and_empty_app(workload):
    script = workload.with_name("empty.py")
    script.write_text(EMPTY_PAGE)
    empty = [sys.executable, "-m", "streamlit", "run", script, "--server.headless=true"]
    empty += ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    empty += ["--runner.postScriptGC=false", "--server.fileWatcherType=none"]
    quiet = ["--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(60_000)
        yield page, empty


def run_start(workload):
    with browser_and_empty_app(workload) as (page, empty):
        starts = [
            median(first_content(page, *how) for _ in range(3))
            for how in (([SHORTLIST, "--no-browser"], "--port"), (empty, "--server.port"))
        ]
    show("Start to first content, without torch", *starts, "s", at_most=2)


def run_redraws(workload, pages, limit):
    with (
        browser_and_empty_app(workload) as (page, empty),
        serving(empty, "--server.port") as (empty_host, _),
    ):
        other = page.context.browser.new_page(viewport=page.viewport_size)
        (floor, _), (base, _) = medians(
            moves(page, f"http://{empty_host}/?captions=60", "empty"),
            moves(other, f"http://{empty_host}", "empty"),
        )
        show("Redraw of sixty captions that never change", floor, base, "ms", at_most=limit)
        for url, slider in pages.items():
            # A server of its own, which has worked nothing out for an earlier page.
            with serving([SHORTLIST, workload, "--no-browser"], "--port") as (host, server):
                (took, whole), (base, _) = medians(
                    moves(page, f"http://{host}/{url}", slider, server),
                    moves(other, f"http://{empty_host}", "empty"),
                )
            job = f"Redraw of {url.partition('&reveal')[0]}, moving {slider}, all in {whole:.0f} ms"
            show(job, took, base, "ms", at_most=limit)


async def student(host, dataset, until, times, errors):
    """Speaks Streamlit's own protocol: thirty browsers would time the benchmark, not the server."""
    from streamlit.proto.BackMsg_pb2 import BackMsg
    from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
    from websockets.asyncio.client import connect

    async with connect(
        f"ws://{host}/_stcore/stream", subprotocols=["streamlit"], max_size=None
    ) as link:
        slider = None
        while time.monotonic() < until:
            await asyncio.sleep(random.uniform(2, 6))
            request = BackMsg()
            request.rerun_script.page_name = "explore"
            request.rerun_script.query_string = f"dataset={dataset}"
            if slider is not None:
                state = request.rerun_script.widget_states.widgets.add(id=slider.id)
                state.string_array_value.data.append(random.choice(slider.options[:25]))
            start = time.monotonic()
            await link.send(request.SerializeToString())
            moved = slider is not None
            while (reply := ForwardMsg.FromString(await link.recv())).WhichOneof(
                "type"
            ) != "script_finished":
                element = reply.delta.new_element
                if element.slider.id.endswith("set_mean_size"):
                    slider = element.slider
                if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                    errors.append(element)
            if moved:
                times.append(time.monotonic() - start)


async def lesson_of(students, seconds, host, dataset, server):
    times, errors, memory, until = [], [], [], time.monotonic() + seconds
    work = asyncio.gather(*(student(host, dataset, until, times, errors) for _ in range(students)))
    while not work.done():
        memory.append(server.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    await work
    return times, errors, memory


def run_students(workload):
    with serving([SHORTLIST, workload, "--mode", "classroom", "--no-browser"], "--port") as (
        host,
        server,
    ):
        (dataset,) = Workspace.default().dataset_names()
        alone = median(asyncio.run(lesson_of(1, 30, host, dataset, server))[0])
        times, errors, memory = asyncio.run(lesson_of(30, 300, host, dataset, server))
    job = (
        f"Thirty students, {len(times):,} reruns, {len(errors)} errors: 95th percentile, beside one"
    )
    show(job, 1000 * np.quantile(times, 0.95), 1000 * alone, "ms", at_most=5)
    show(
        "Their server's memory in the last minute, beside the second",
        median(memory[-60:]),
        median(memory[60:120]),
        "MB",
        at_most=1.1,
    )
