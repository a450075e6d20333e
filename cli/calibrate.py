"""Measure how well the probabilities are calibrated, before and after a scaling."""

import argparse
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report
from shortlist.core import fit_scaling
from shortlist.core.studies.calibrate import check_scaled
from shortlist.data import write_scores
from shortlist.workflows.wording.json_figures import scaling_figures
from shortlist.workflows.wording.sentences import calibration_sentence, correction_note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    shared.add_scaling(parser, default="temperature")
    reading.add_calibration(parser)
    parser.add_argument("--out", type=Path, metavar="FILE.npz", help="write the scaled scores")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        shared.check_output(arguments.out, arguments, ".npz")
    scores = reading.input_scores(arguments)
    scaling = fit_scaling(
        reading.calibration_scores(arguments, otherwise=scores), arguments.scaling
    )
    scaled = scaling.apply(scores)
    figures = scaling_figures(scaled.steps) | {"notes": scaling.notes}
    figures |= {"n": len(scores), "basis": "expected", "before": None, "after": None}
    lines = [f"Applied {scaling.method} scaling. INPUT has no labels to check it against."]
    if scores.labels is not None:
        check = check_scaled(scaled)
        figures |= {"before": asdict(check.before), "after": asdict(check.after)}
        figures["basis"] = "held_out" if check.held_out else "in_sample"
        lines = [calibration_sentence(check), correction_note(check)]
        if not check.held_out:
            lines.append("Measured on the rows that fitted it; --calibration takes other rows.")
        lines += [
            f"{name:<7} log loss {result.log_loss:.4f}, Brier {result.brier:.4f}, "
            f"ECE {result.ece:.4f}"
            for name, result in (("Before", check.before), ("After", check.after))
        ]
    lines += scaling.notes
    if arguments.out:
        write_scores(scaled, arguments.out)
        lines.append(f"Wrote {arguments.out}.")
    report(figures, lines, as_json=arguments.json)
