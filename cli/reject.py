"""Refuse the least certain samples, at a cost or at a rate."""

import argparse
from dataclasses import asdict

from shortlist.cli import arguments as shared
from shortlist.cli.output import report
from shortlist.core import Reject, evaluate_rejection
from shortlist.core.rejection import CRITERIA
from shortlist.workflows.wording import basis_note, percent, reject_sentence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_input(parser)
    parser.add_argument(
        "--criterion", choices=CRITERIA, default="confidence", help="how doubt is measured"
    )
    limit = parser.add_mutually_exclusive_group(required=True)
    shared.add_parameter(limit, "cost")
    shared.add_parameter(limit, "rate")
    shared.add_calibration(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    rule = Reject(cost=arguments.cost, rate=arguments.rate, criterion=arguments.criterion)
    scores = shared.input_scores(arguments)
    fitted = rule.fit(shared.calibration_scores(arguments, otherwise=scores))
    result = evaluate_rejection(fitted, scores)
    lines = [reject_sentence(result), basis_note(result.basis, result.n_labelled)]
    if result.error is not None:
        lines.append(f"Answered and wrong: {percent(result.error, 2)} of all samples")
        lines.append(f"Area under error against rejection rate: {result.auc:.6f}")
    if result.risk is not None:
        lines.append(f"Risk (error + cost x rejection rate): {result.risk:.6f}")
    report(asdict(rule) | asdict(result), lines, as_json=arguments.json)
