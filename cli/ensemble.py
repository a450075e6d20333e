"""Combine several models' scores for the same samples into an ensemble."""

import argparse
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, tell
from shortlist.core import combine
from shortlist.data import write_scores
from shortlist.workflows.wording.formatting import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="two or more score files")
    reading.add_reading_flags(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.npz", help="the ensemble")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    shared.check_output(arguments.out, arguments, ".npz")
    scores = combine([reading.scores_in(s, arguments, arguments.labels) for s in arguments.inputs])
    tell(scores.notices)
    write_scores(scores, arguments.out)
    line = (
        f"Wrote {scores.n_members} members for {counted(len(scores), 'sample')} to {arguments.out}."
    )
    figures = {"n": len(scores), "members": scores.n_members, "out": str(arguments.out)}
    report(figures, [line], as_json=arguments.json)
