"""From a press to the next sheet, in surveys of 2,000 and 20,000 photos with made-up features."""

import tracemalloc

import numpy as np
from measuring import in_turns, seconds, show

from shortlist import Survey
from shortlist.data.metadata.whereabouts import UNKNOWN
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import Arrival, Scoring, Settings
from shortlist.data.store.workspace import Workspace

SPECIES, WIDTH, ENCODER = 60, 4608, "made up"


def survey_of(size):
    """A third of it is named."""
    store, random, key = open_records(Workspace.default()), np.random.default_rng(size), f"s{size}"
    centres = random.normal(size=(SPECIES, WIDTH))
    with store.database.changing():
        store.surveys.create(key, Settings(key))
        for at in range(size):
            digest, file = f"{size:032}{at:032}", f"{at}.jpg"
            store.photos.add(digest, file, UNKNOWN, b"")
            features = centres[at % SPECIES] + random.normal(size=WIDTH)
            store.photos.save_features({digest: features}, ENCODER)
            store.surveys.join(key, digest, Arrival(file, "Fen", 0), at + 1)
        store.surveys.save_scored(key, Scoring(encoder=ENCODER, n_layers=4), {})
    survey = Survey.open(key)
    for species in range(SPECIES // 6):
        survey.name(
            [f"{at}.jpg" for at in range(size) if at % SPECIES // 2 == species], f"K{species}"
        )
    return survey


def pressing(survey):
    sheets = [survey.next_sheet()]

    def press():
        survey.name(sheets[0].photos, f"Kind {int(sheets[0].photos[0][:-4]) % SPECIES}")
        sheets[0] = survey.next_sheet()

    return press


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def run(workload):
    survey_of(100).next_sheet()  # It imports what the others need.
    surveys = [survey_of(size) for size in (20_000, 2_000)]
    firsts = [seconds(survey.next_sheet, 1) for survey in surveys]
    show("The first sheet of 20,000 photos, beside 2,000", *firsts, "s", at_most=12)
    presses = [*map(pressing, surveys)]
    show("A press to the next sheet", *in_turns(*presses), "s", at_most=12)
    show("Its peak memory", *map(peak_megabytes, presses), "MB", at_most=12)
