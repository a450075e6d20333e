"""The first content of each heavy tab, beside one sort of the workload's rows."""

import time

import numpy as np
from measuring import seconds, show
from speed_of_dashboard import SHORTLIST, browser_and_empty_app, come_to_rest, serving

TABS = {
    "compare": ("rules", "which", "promises", "batch", "calibration"),
    "explore": ("gallery", "sample"),
    "audit": ("ambiguity", "classes", "merges", "labels", "check", "map", "corrected"),
}
# The tab's own content: its headline or, under Explore's, a card. A table may come row by row.
CONTENT = {"gallery": ".sl-card", "sample": "table", "rules": ":is(h3, table)"}
ENDED = "document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'"


def run(workload):
    probs = np.load(workload)["probs"]
    sort = seconds(lambda: np.sort(probs, axis=1))
    with browser_and_empty_app(workload) as (page, _):
        for name, tabs in TABS.items():
            for tab in tabs:
                # A server of its own, which has shown only Home, for a few seconds.
                with serving([SHORTLIST, workload, "--no-browser"], "--port") as (host, server):
                    page.goto(f"http://{host}")
                    page.locator(".sl-card").first.wait_for()
                    page.wait_for_timeout(3000)
                    come_to_rest(server)
                    start = time.perf_counter()
                    page.goto(f"http://{host}/{name}?tab={tab}")
                    content = f"[data-testid=stMain] {CONTENT.get(tab, 'h3')}"
                    page.wait_for_function(f"document.querySelector('{content}')")
                    first = time.perf_counter() - start
                    page.wait_for_function(ENDED)
                    whole = time.perf_counter() - start
                job = f"First content of {name}?tab={tab}, all in {whole:.1f} s"
                show(job, first, sort, "s", at_most=10)
