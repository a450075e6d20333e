"""Thirty students vote at once, and a real browser shows the projector."""

import asyncio
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

from measuring import show
from speed_of_dashboard import SHORTLIST, browser_and_empty_app, serving, settle
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

STUDENTS, ROUNDS, SECONDS_TO_VOTE, SECONDS_A_ROUND = 30, 5, 2, 6
# When the tally of each guess first reached each count.
WATCH_TALLY = """() => {
    window.reached = [];
    new MutationObserver(() => {
        const bars = [...document.querySelectorAll('.sl-tally b')];
        const counts = bars.map(b => parseInt(b.textContent));
        if (counts.length) window.reached.push([Date.now() / 1000, counts]);
    }).observe(document.body, {subtree: true, childList: true, characterData: true});
}"""


async def student(host, start, cast):
    """Speaks Streamlit's own protocol, and asks after the teacher as often as a phone does."""
    async with connect(f"ws://{host}/_stcore/stream", subprotocols=["streamlit"]) as link:
        page = {"ballot": None, "timer": None, "choice": None}

        async def rerun(fragment=""):
            request = BackMsg()
            request.rerun_script.page_name, request.rerun_script.fragment_id = "learn", fragment
            if page["choice"]:
                states = request.rerun_script.widget_states.widgets
                states.add(id=page["ballot"].id, string_value=page["choice"])
            await link.send(request.SerializeToString())
            while not (reply := ForwardMsg.FromString(await link.recv())).HasField(
                "script_finished"
            ):
                assert not reply.delta.new_element.HasField("exception")
                if reply.delta.new_element.HasField("radio"):
                    page["ballot"] = reply.delta.new_element.radio
                if reply.HasField("auto_rerun"):
                    page["timer"] = reply.auto_rerun

        await rerun()
        for turn in range(ROUNDS):
            due = start + SECONDS_A_ROUND * turn + random.uniform(0, SECONDS_TO_VOTE)
            while due - time.time() > page["timer"].interval:
                await asyncio.sleep(page["timer"].interval)
                await rerun(page["timer"].fragment_id)
            await asyncio.sleep(due - time.time())
            page["choice"] = page["ballot"].options[turn % 3]
            cast[turn].append(due)
            await rerun()


async def whole_class(host):
    cast, start = [[] for _ in range(ROUNDS)], time.time() + 8
    await asyncio.gather(*(student(host, start, cast) for _ in range(STUDENTS)))
    return cast


def run(workload):
    os.environ["SHORTLIST_TEACHER_KEY"] = "benchmark"
    command = [SHORTLIST, "--mode", "classroom", "--no-browser"]
    with browser_and_empty_app(workload) as (page, _), serving(command, "--port") as (host, _):
        page.goto(f"http://{host}/learn?teacher=benchmark&lesson=guarantee&projector=yes")
        page.locator(".sl-tally").wait_for()
        settle(page)
        page.evaluate(WATCH_TALLY)
        with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop.
            cast = thread.submit(asyncio.run, whole_class(host)).result()
        page.wait_for_timeout(3000)
        reached = page.evaluate("window.reached")
    waits = [
        next(at for at, counts in reached if at > sent and counts[turn % 3] >= place) - sent
        for turn, times in enumerate(cast)
        for place, sent in enumerate(sorted(times), start=1)
    ]
    show(
        f"The slowest of {len(waits)} votes to the projector, beside its limit",
        max(waits),
        2,
        "s",
        at_most=1,
    )
