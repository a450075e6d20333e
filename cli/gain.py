"""Compare lists of K names each with lists of K names on average."""

import argparse
from dataclasses import asdict

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report
from shortlist.core import adaptive_gain, dispersion
from shortlist.workflows.wording.sentences import gain_basis, gain_sentence, gain_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    shared.add_parameter(parser, "k", required=True)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    scores = reading.input_scores(arguments)
    gain, orders = adaptive_gain(scores, arguments.k), dispersion(scores, arguments.k)
    strengths = [order.strength for order in orders]
    figures = {
        **asdict(gain),
        "gain": gain.gain,
        "relative_gain": gain.relative_gain,
        "expected_gain": gain.expected_gain,
        "dispersion": strengths,
        "dispersion_weight": [order.weight for order in orders],
        "dispersion_magnitude": [order.magnitude for order in orders],
    }
    lines = [
        gain_sentence(gain),
        gain_basis(gain, int(scores.labelled.sum())),
        gain_verdict(gain),
        f"Expected gain: {gain.expected_gain:.6f}",
        f"Dispersion strength by order: {', '.join(f'{d:.6f}' for d in strengths) or 'none'}",
    ]
    report(figures, lines, as_json=arguments.json)
