"""Peak memory and growth with the rows. Each job runs in a process of its own, on Linux."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from measuring import show


def peak_megabytes():
    return int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def in_a_process(*words):
    """The job's seconds, its peak above the bare process, its whole peak, and what it printed."""
    result = subprocess.run(
        [sys.executable, __file__, *map(str, words)], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    *printed, figures = result.stdout.splitlines()
    return *json.loads(figures), printed


def rules_and_curves(path):
    from shortlist.core import APS, RULES, conformal_curve, evaluate, gain_curve, reject_curve
    from shortlist.data import read_scores

    scores = read_scores(path)
    calibration, test = scores.split()
    for kind in RULES.values():
        if not kind.taxonomic:
            rule = kind(
                **{
                    parameter: kind.parameter(parameter).start
                    for parameter in kind.parameter_names()
                }
            )
            evaluate(rule.fit(calibration).predict(test), test)
    conformal_curve(APS(0.1), np.linspace(0.01, 0.505, 100).round(3), calibration, test)
    gain_curve(scores)
    reject_curve(scores)


def candidate_lists(path):
    """A million lists of one to nine among 20,000 species, as a table with a row per candidate."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    rng = np.random.default_rng(0)
    lengths = rng.integers(1, 10, 1_000_000)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    ranks = np.arange(len(rows)) - np.repeat(lengths.cumsum() - lengths, lengths)
    firsts = rng.integers(20_000, size=len(lengths))
    names = pa.array([f"Genus{n // 10} species{n}" for n in range(20_000)])
    weights = rng.exponential(size=len(rows)) / (1 + ranks) ** 2
    table = {
        "id": pa.array([f"observation {n}" for n in range(len(lengths))]).take(rows),
        "species": names.take((firsts[rows] + ranks) % 20_000),
        "score": 0.95 * weights / np.bincount(rows, weights)[rows],
        "label": names.take((firsts + rng.geometric(0.8, len(lengths)) - 1)[rows] % 20_000),
    }
    pq.write_table(pa.table(table), path)


COMMANDS = (
    ("sets", "--rule", "aps", "--mean-error", 0.2),
    ("gain", "--k", 2),
    ("reject", "--rate", 0.1),
)


def run(workload):
    probs, labels = (np.load(workload)[key] for key in ("probs", "labels"))
    large, lists = workload.with_name("large.npz"), workload.with_name("lists.parquet")
    np.savez(large, probs=np.tile(probs, (10, 1)), labels=np.tile(labels, 10))
    small_time, small_peak, *_ = in_a_process("rules", workload)
    show(
        "Peak memory, all rules and curves, beside the matrix",
        small_peak,
        probs.nbytes / 1e6,
        "MB",
        at_most=3,
    )
    large_time, large_peak, *_ = in_a_process("rules", large)
    show("Ten times the rows: time", large_time, small_time, "s", at_most=13)
    show("Ten times the rows: memory", large_peak, small_peak, "MB", at_most=11)

    candidate_lists(lists)
    for command, *flags in COMMANDS:
        took, _, peak, printed = in_a_process(command, large, *flags, "--json")
        same = printed == in_a_process(command, large, *flags, "--json", "--map-above", 1e9)[3]
        job = (
            f"{command} in chunks, {took:.0f} s, {'the same' if same else 'ANOTHER'} result, "
            "beside the file"
        )
        show(job, peak, large.stat().st_size / 1e6, "MB", at_most=0.5)
        took, _, peak, _ = in_a_process(command, lists, *flags)
        show(f"{command} on a million lists, {took:.0f} s", peak, 2000, "MB", at_most=1)


if __name__ == "__main__":
    from shortlist.cli.main import main

    bare, start = peak_megabytes(), time.perf_counter()
    if sys.argv[1] == "rules":
        rules_and_curves(sys.argv[2])
    elif status := main(sys.argv[1:]):
        sys.exit(status)
    print(json.dumps([time.perf_counter() - start, peak_megabytes() - bare, peak_megabytes()]))
