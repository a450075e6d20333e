"""The dashboard in Chromium, beside a Streamlit page with one slider; and under thirty students."""

import asyncio
import json
import random
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from urllib.request import Request, urlopen

import numpy as np
import psutil
from measuring import show
from playwright.sync_api import sync_playwright

from shortlist.data.store.workspace import Workspace
from shortlist.ui.state.classroom import COOKIE

SHORTLIST = Path(sys.executable).with_name("shortlist")
EMPTY_PAGE = """import streamlit as st
st.subheader("Empty")
st.write(st.select_slider("Slider", range(20), key="set_empty"))
"""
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


def moves(page, url, slider):
    """Each move's two times, or None if the server has been asked for that value before."""
    page.goto(url)
    handle = page.locator(f".st-key-set_{slider}")
    handle.wait_for()
    settle(page)
    seen = set()
    for share in PLACES:
        box, thumb = handle.bounding_box(), handle.get_by_role("slider")
        seen.add(thumb.input_value())
        place = thumb.bounding_box()
        page.evaluate(WATCH)
        page.mouse.click(box["x"] + share * box["width"], place["y"] + place["height"] / 2)
        took = page.evaluate("window.redraw")
        yield None if thumb.input_value() in seen else took


def first_content(page, command, port_flag):
    start = time.perf_counter()
    with serving(command, port_flag) as (host, server):
        page.goto(f"http://{host}")
        page.wait_for_selector("[data-testid=stMain] h3")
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
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=quiet)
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


def fetch_frames(host, cookie, parts, stops):
    """All that a browser would ask for these parts."""
    wishes = [
        [part["id"], part["basis"], [*now[:at], stop, *now[at + 1 :]]]
        for part in parts
        for now in [part["now"]["values"]]
        for at, name in enumerate(part["controls"])
        for stop in stops[name]
    ]
    asked = Request(f"http://{host}/{parts[0]['address']}", json.dumps(wishes).encode(), cookie)
    with urlopen(asked) as reply:
        reply.read()


async def student(host, dataset, until, times, errors):
    """Speaks Streamlit's own protocol: thirty browsers would time the benchmark, not the server."""
    from streamlit.proto.BackMsg_pb2 import BackMsg
    from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
    from websockets.asyncio.client import connect

    cookie = {"Cookie": f"{COOKIE}={secrets.token_hex()}"}
    async with connect(
        f"ws://{host}/_stcore/stream",
        subprotocols=["streamlit"],
        max_size=None,
        additional_headers=cookie,
    ) as link:
        slider, stops, fetched = None, {}, set()
        while time.monotonic() < until:
            await asyncio.sleep(random.uniform(2, 6))
            request = BackMsg()
            request.rerun_script.page_name = "explore"
            request.rerun_script.query_string = f"dataset={dataset}"
            if slider is not None:
                move = time.time_ns() // 10**6, random.choice(stops["mean_size"][:25])
                state = request.rerun_script.widget_states.widgets.add(id=slider)
                state.json_value = json.dumps({"moved": move})
            start = time.monotonic()
            await link.send(request.SerializeToString())
            moved, parts = slider is not None, []
            while (reply := ForwardMsg.FromString(await link.recv())).WhichOneof(
                "type"
            ) != "script_finished":
                element = reply.delta.new_element
                data = json.loads(element.bidi_component.json or "{}")
                if control := data.get("control"):
                    stops[control["name"]] = [stop for stop, _ in control["stops"]]
                    slider = element.bidi_component.id if control["name"] == "mean_size" else slider
                if "basis" in data and (data["id"], data["basis"]) not in fetched:
                    fetched.add((data["id"], data["basis"]))
                    parts.append(data)
                if element.HasField("exception") or element.alert.format == element.alert.ERROR:
                    errors.append(element)
            if moved:
                times.append(time.monotonic() - start)
            if parts:
                await asyncio.to_thread(fetch_frames, host, cookie, parts, stops)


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
