"""Timing, and printing a figure beside its target."""

import time
from statistics import median


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def in_turns(*works, repeats=7):
    """Each one's median seconds. Taking turns, they meet the machine in the same state."""
    turns = [[seconds(work, 1) for work in works] for _ in range(repeats)]
    return [median(times) for times in zip(*turns, strict=True)]


def show(job, ours, base, unit, *, at_most=None, faster_by=None):
    """`base` is what ours is compared with. The target is on ours / base, or on its inverse."""
    if faster_by is None:
        ratio, met = f"{ours / base:.3g}× (at most {at_most})", ours / base <= at_most
    else:
        ratio, met = f"{base / ours:.3g}× faster (target {faster_by})", base / ours >= faster_by
    print(
        f"| {job} | {ours:.4g} {unit} | {base:.4g} {unit} | {ratio} | "
        f"{'met' if met else 'MISSED'} |",
        flush=True,
    )
