"""Estimate how many samples of each class a batch holds, allowing for confusions."""

import argparse
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report
from shortlist.core import check_shift, count_classes
from shortlist.core.measures.evaluation import basis_of
from shortlist.data.store.atomic import write_as
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.workflows.wording import batches
from shortlist.workflows.wording.json_figures import shift_figures


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    reading.add_calibration(parser, required=True)
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every class's count")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        shared.check_output(arguments.out, arguments, ".csv")
    scores = reading.input_scores(arguments)
    calibration = reading.calibration_scores(arguments, otherwise=scores)
    counts = count_classes(calibration, scores)
    notes, in_sample = batches.counts_notes(counts), scores.is_in_sample(calibration.seen)
    if in_sample:
        notes.append("Some of these samples are also in the calibration, which flatters them.")
    lines = [batches.counts_sentence(counts), *notes, "\n   named    count    95% interval  class"]
    lines += [
        f"{each.named:>8,}{each.count:>9,.0f}{batches.count_range(each):>16}  {each.name}"
        for each in batches.present(counts)
    ]
    if arguments.out:
        write_as(arguments.out, {".csv": csv_bytes}, batches.count_rows(counts))
        lines.append(f"Wrote {arguments.out}.")
    figures = {
        "n": len(scores),
        "n_calibration": int(calibration.labelled.sum()),
        "classes": [asdict(each) for each in counts],
        "basis": basis_of(scores, in_sample=in_sample),
        "notes": notes,
    }
    report(figures | shift_figures(check_shift(calibration, scores)), lines, as_json=arguments.json)
