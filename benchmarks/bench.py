"""Measure Shortlist's speed and memory beside its peers. `make bench` runs this."""

import argparse
import os
import platform
import runpy
import tempfile
from functools import partial
from pathlib import Path

import growth
import numpy as np
import speed_of_audit
import speed_of_dashboard
import speed_of_dragging
import speed_of_engine
import speed_of_photos
import speed_of_sorting
import speed_of_surveys
import speed_of_tabs
import speed_of_voting
import use_of_memory

PARTS = {
    "engine": speed_of_engine.run,
    "field": speed_of_engine.run_field_data,
    "table": speed_of_engine.run_wide_table,
    "trained": speed_of_photos.run_trained,
    "memory": use_of_memory.run,
    "photos": speed_of_photos.run,
    "start": speed_of_dashboard.run_start,
    "pages": partial(speed_of_dragging.run, pages=speed_of_dragging.PAGES),
    "lessons": partial(speed_of_dragging.run, pages=speed_of_dragging.LESSON_PAGES),
    "students": speed_of_dashboard.run_students,
    "tabs": speed_of_tabs.run,
    "growth": growth.run,
    "column": growth.run_column,
    "votes": speed_of_voting.run,
    "audit": speed_of_audit.run,
    "sorting": speed_of_sorting.run,
    "surveys": speed_of_surveys.run,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--workload",
        default=str(Path(__file__).with_name("workload.py")),
        help="a Python file whose make(n) gives probabilities and labels",
    )
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; default: all")
    arguments = parser.parse_args()
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        probs, labels = runpy.run_path(arguments.workload)["make"](50_000)
        np.savez(Path(scratch, "workload.npz"), probs=probs, labels=labels)
        del probs
        os.environ["SHORTLIST_HOME"] = str(Path(scratch, "home"))
        for part in arguments.parts or PARTS:
            PARTS[part](Path(scratch, "workload.npz"))
