"""What ten times the work costs, in time and in memory, and what a column of one's own costs."""

import tracemalloc

import numpy as np
from measuring import in_turns, seconds, show
from PIL import Image

from shortlist.core import LAC, Scores, by_value, evaluate, shortfalls
from shortlist.core.audit.strays import strays
from shortlist.core.heads.training import train
from shortlist.data.photos.likeness import SIDE, same_pictures

WIDTH, SPECIES = 9216, 100


def features(n, width=WIDTH):
    rng, labels = np.random.default_rng(0), np.arange(n) % SPECIES
    centres = rng.standard_normal((SPECIES, width), np.float32)
    return 0.1 * centres[labels] + rng.standard_normal((n, width), np.float32), labels


def greys(n):
    blots = np.random.default_rng(0).integers(0, 256, (n, 10, 10), np.uint8)
    return np.array([Image.fromarray(it).resize((SIDE, SIDE), Image.BICUBIC) for it in blots])


JOBS = {
    "Training": (1000, features, lambda it: train(*it, np.arange(len(it[1])), n_layers=4)),
    "Copies": (3000, greys, same_pictures),
    "Odd pictures": (3000, lambda n: features(n, 2304)[0], strays),
}


def cost(work, given):
    tracemalloc.start()
    took = seconds(lambda: work(given), 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return took, peak / 1e6


def run(workload):
    for job, (n, make, work) in JOBS.items():
        work(make(200))
        small, large = (cost(work, make(size)) for size in (n, 10 * n))
        for at, unit in enumerate(("s", "MB")):
            show(f"{job}, {10 * n:,} against {n:,}", large[at], small[at], unit, at_most=13)


def run_column(workload):
    probs, labels = np.load(workload).values()
    sites = np.random.default_rng(0).choice([f"site {at}" for at in range(20)], len(labels))

    def answer(columns):
        calibration, test = Scores(probs, labels=labels, columns=columns).split()
        evaluate(sets := LAC(0.05).fit(calibration).predict(test))
        return shortfalls(sets, 0.05), [by_value(sets, name) for name in columns]

    times = in_turns(lambda: answer({"site": sites}), lambda: answer({}))
    show("A first answer with a column of 20 sites, and without", *times, "s", at_most=1.1)
