"""Compare every rule at one average list length, or at one error."""

import argparse
from dataclasses import asdict

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, utility_figures
from shortlist.core import RULES, Utility
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.studies.compare import error_of, matched, settings_of
from shortlist.workflows.studies.holdout import Holdout
from shortlist.workflows.wording.formatting import with_interval
from shortlist.workflows.wording.sentences import basis_note, by_band, comparison_sentence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    target = parser.add_mutually_exclusive_group(required=True)
    shared.add_parameter(target, "mean_size")
    shared.add_parameter(target, "mean_error")
    shared.add_scaling(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    on = "mean_error" if arguments.mean_size is None else "mean_size"
    target = getattr(arguments, on)
    holdout = Holdout(reading.input_scores(arguments), arguments.scaling)
    rules = tuple(
        rule_with(rule, {}, holdout.scores.n_classes)
        for rule in RULES.values()
        if not rule.taxonomic and (rule.needs != "labels" or holdout.scores.labels is not None)
    )
    entries = matched(holdout, rules, on, target, Utility())
    first = entries[0].result
    lines = [
        comparison_sentence(entries, on, target),
        basis_note(first.basis, first.n_labelled),
        f"\n{'rule':<17}{'set to':<36}{'size':>8}  {'error':<25}common / middling / rare",
    ]
    for entry in entries:
        error = with_interval(error_of(entry.result), entry.result.error_interval)
        lines.append(
            f"{entry.rule.name:<17}{settings_of(entry.rule):<36}{entry.result.mean_size:>8.2f}  "
            f"{error:<25}{by_band(entry.by_frequency)}"
            f"{'' if entry.reaches_target else '  cannot reach the target'}"
        )
    rows = [
        {"rule": e.rule.name, "parameters": e.rule.parameters, "reaches_target": e.reaches_target}
        | asdict(e.result)
        | utility_figures(e.utility)
        | {"by_frequency": [asdict(group) for group in e.by_frequency]}
        for e in entries
    ]
    figures = {"matched_on": on, "target": target, "basis": first.basis, "rules": rows}
    report(figures, lines, as_json=arguments.json)
