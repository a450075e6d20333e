"""Compare every rule, or several models, at one average list length or at one error."""

import argparse
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, tell
from shortlist.core import LAC, RULES, AverageK, Rule, Scores, Utility
from shortlist.core.studies.compare import error_of, matched, settings_of
from shortlist.core.studies.holdout import Holdout
from shortlist.data.dataset import Dataset
from shortlist.data.tables.saving import TABLE_WRITERS, write_table
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.studies.models import ModelComparison, Standings
from shortlist.workflows.wording.formatting import with_interval
from shortlist.workflows.wording.json_figures import utility_figures
from shortlist.workflows.wording.sentences import basis_note, by_band, comparison_sentence, describe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    target = parser.add_mutually_exclusive_group(required=True)
    shared.add_parameter(target, "mean_size")
    shared.add_parameter(target, "mean_error")
    shared.add_scaling(parser)
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="INPUT",
        help="another model’s scores; repeat it for more",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="the table, as .csv or .tex")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    on = "mean_error" if arguments.mean_size is None else "mean_size"
    target = getattr(arguments, on)
    if arguments.out:
        shared.check_output(arguments.out, arguments, *TABLE_WRITERS)
    holdout = Holdout(scores := reading.input_scores(arguments), arguments.scaling)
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
    figures: dict[str, object] = {
        "matched_on": on,
        "target": target,
        "basis": first.basis,
        "rules": rows,
    }
    table: list[dict[str, object]] = [
        {"rule": e.rule.name, "set to": settings_of(e.rule)} | e.result._columns() for e in entries
    ]
    if arguments.against:
        standings, rule = _against(arguments, scores, on, target)
        table = standings.table
        lines = [f"Under {describe(rule)}: {standings.sentence}", ""]
        lines += ["; ".join(f"{key}: {cell}" for key, cell in row.items() if cell) for row in table]
        results = standings.outcomes.items()
        figures |= {
            "rule": rule.name,
            "models": [{"name": name, **asdict(each.evaluation)} for name, each in results],
            "differences": [*map(asdict, standings.differences)],
            "differing": standings.differing_ids,
        }
    if arguments.out:
        write_table(table, arguments.out)
        lines.append(f"Wrote {arguments.out}.")
    report(figures, lines, as_json=arguments.json)


def _against(
    arguments: argparse.Namespace, scores: Scores, on: str, target: float
) -> tuple[Standings, Rule]:
    """Under the rule that does best at that length or that error."""
    rule = AverageK(target) if on == "mean_size" else LAC(target)
    others = [
        Dataset(
            "", Path(name).stem, "", reading.scores_in(name, arguments, None).through(scores.steps)
        )
        for name in arguments.against
    ]
    comparison = ModelComparison(
        Dataset("", Path(arguments.input).stem, "", scores), others, arguments.scaling
    )
    tell(comparison.notices)
    return comparison.under(rule, keep_top=False), rule
