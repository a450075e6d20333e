"""Presses to name random batches of photos with no model, answering from their folders.

python benchmarks/naming_from_nothing.py FOLDER [--sizes 150 500] [--batches 5]
"""

import argparse
import os
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from shortlist import Survey
from shortlist.data.records.database import FILE_NAME


def work_through(survey, key):
    """Gives the presses, and the photos that came ticked but were of another species."""
    presses = wrong = 0
    while sheet := survey.next_sheet():
        name = sheet.name or Counter(key[photo] for photo in sheet.photos).most_common(1)[0][0]
        odd = [photo for photo in sheet.photos if key[photo] != name]
        survey.name([photo for photo in sheet.photos if photo not in odd], name, odd)
        presses, wrong = presses + 1 + len(odd), wrong + len(odd)
    return presses, wrong


def batch(paths, folder):
    """Under file names that say nothing. Gives each one's species."""
    folder.mkdir()
    for at, path in enumerate(paths):
        shutil.copyfile(path, folder / f"{at}.jpg")
    return {f"{at}.jpg": path.parent.name for at, path in enumerate(paths)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it holds a folder of JPEGs for each species")
    parser.add_argument("--sizes", type=int, nargs="+", default=[150, 500, 1000])
    parser.add_argument("--batches", type=int, default=5)
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*/*.jpg"))
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        os.environ["SHORTLIST_HOME"] = str(home)
        for size in arguments.sizes:
            # Every other photo was used for tuning, and is left out while there are enough.
            pool, results = paths[1::2] if size <= len(paths) // 2 else paths, []
            for seed in range(arguments.batches):
                folder = Path(scratch, f"{size} {seed}")
                key = batch(random.Random(seed).sample(pool, size), folder)
                results.append(work_through(Survey.create("Batch", folder), key))
                (home / FILE_NAME).unlink()  # A name stays with its photo. So do cached features.
            presses, wrong = (fmean(each) / size for each in zip(*results, strict=True))
            print(f"| {size:,} | {presses:.3f} | {wrong:.1%} |", flush=True)


if __name__ == "__main__":
    main()
