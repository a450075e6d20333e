"""Compare lists of K names each with lists of K names on average."""

import argparse
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report
from shortlist.core import Scores, adaptive_gain, dispersion, gain_curve
from shortlist.data.store.atomic import write_as
from shortlist.data.tables.saving import TABLE_WRITERS, write_table
from shortlist.workflows.studies.gains import exchange_at
from shortlist.workflows.wording.sentences import gain_basis, gain_sentence, gain_verdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    shared.add_parameter(parser, "k", required=True)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="the gain at every K: .csv, .tex, .svg, .pdf or .png",
    )
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out:
        shared.check_output(arguments.out, arguments, *TABLE_WRITERS, ".svg", ".pdf", ".png")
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
        **_exchanged(scores, arguments.k),
    }
    lines = [
        gain_sentence(gain),
        gain_basis(gain, int(scores.labelled.sum())),
        gain_verdict(gain),
        f"Expected gain: {gain.expected_gain:.6f}",
        f"Dispersion strength by order: {', '.join(f'{d:.6f}' for d in strengths) or 'none'}",
    ]
    if arguments.out:
        _write(scores, arguments.k, arguments.out)
        lines.append(f"Wrote {arguments.out}.")
    report(figures, lines, as_json=arguments.json)


def _write(scores: Scores, k: int, path: Path) -> None:
    if path.suffix.lower() in TABLE_WRITERS:
        write_table(gain_curve(scores), path)
        return
    from shortlist.charts import figures, gain_chart, plot

    write_as(path, figures.FIGURE_WRITERS, plot.drawing_of(gain_chart(scores, k).to_dict()))


def _exchanged(scores: Scores, k: int) -> dict[str, list[str] | None]:
    if scores.labels is None:
        return {"rescued": None, "lost": None}
    exchange = exchange_at(scores, k)
    rows = {"rescued": exchange.rescued, "lost": exchange.lost}
    return {key: [scores.ids[row] for row in its.tolist()] for key, its in rows.items()}
