"""Combine several models' scores for the same samples into an ensemble."""

import argparse
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report
from shortlist.core import combine
from shortlist.data import write_scores
from shortlist.data.workspace import Workspace
from shortlist.workflows.datasets import open_scores
from shortlist.workflows.formatting import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="two or more score files")
    shared.add_logits(parser)
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.npz", help="the ensemble")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    shared.check_output(arguments.out, ".npz", *arguments.inputs)
    workspace = Workspace.default()
    scores = combine([open_scores(workspace, s, logits=arguments.logits) for s in arguments.inputs])
    write_scores(scores, arguments.out)
    line = (
        f"Wrote {scores.n_members} members for {counted(len(scores), 'sample')} to {arguments.out}."
    )
    figures = {"n": len(scores), "members": scores.n_members, "out": str(arguments.out)}
    report(figures, [line], as_json=arguments.json)
