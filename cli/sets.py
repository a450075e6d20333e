"""Give each sample a set of candidate classes."""

import argparse
import math
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report
from shortlist.core import RULES, InputError, Rule, evaluate, make_rule
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.registry import defaults_of
from shortlist.data.atomic import atomic_file
from shortlist.data.set_files import sets_csv
from shortlist.workflows.wording import basis_note, counted, percent, sets_sentence

_RULE_PARAMETERS = list(dict.fromkeys(n for r in RULES.values() for n in r.parameter_names()))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_input(parser)
    usages = "; ".join(f"{name} ({_flags(rule.parameter_names())})" for name, rule in RULES.items())
    parser.add_argument("--rule", required=True, choices=RULES, metavar="NAME", help=usages)
    for name in _RULE_PARAMETERS:
        shared.add_parameter(parser, name)
    shared.add_calibration(parser)
    parser.add_argument("--keep-top", action="store_true", help="never leave a set empty")
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every sample's set")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    rule = _rule(arguments)
    if arguments.out:
        shared.check_output(arguments.out, ".csv", arguments.input, arguments.calibration)
    scores = shared.input_scores(arguments)
    fitted = rule.fit(shared.calibration_scores(arguments, otherwise=scores))
    sets = fitted.predict(scores)
    if arguments.keep_top:
        sets = sets.keep_top()
    result = evaluate(sets, scores)

    settings = ", ".join(f"{PARAMETERS[n].flag} {value:g}" for n, value in rule.parameters.items())
    lines = [
        f"{rule.title} ({settings}) on {counted(result.n, 'sample')}.",
        sets_sentence(result),
        basis_note(result.basis, result.n_labelled, result.error_interval),
        *sets.notes,
    ]
    if result.error is not None:
        lines.append(f"The model itself expects to miss {percent(result.expected_error)}.")
    if result.empty_rate:
        lines.append(f"{percent(result.empty_rate)} of the sets are empty; --keep-top fills them.")
    if arguments.out:
        with atomic_file(arguments.out) as file:
            file.write(sets_csv(sets).encode())
        lines.append(f"Wrote {arguments.out}.")
    figures = {
        "rule": rule.name,
        "parameters": rule.parameters,
        "fitted_threshold": None if fitted.threshold == math.inf else fitted.threshold,
        **asdict(result),
        "notes": sets.notes,
    }
    report(figures, lines, as_json=arguments.json)


def _rule(arguments: argparse.Namespace) -> Rule:
    rule = RULES[arguments.rule]
    given = {n: value for n in _RULE_PARAMETERS if (value := getattr(arguments, n)) is not None}
    taken = rule.parameter_names()
    if extra := tuple(name for name in given if name not in taken):
        raise InputError(f"--rule {rule.name} takes {_flags(taken)}, not {_flags(extra)}.")
    if missing := tuple(name for name in taken if name not in given | defaults_of(rule)):
        raise InputError(f"--rule {rule.name} needs {_flags(missing)}.")
    return make_rule(rule.name, **given)


def _flags(names: tuple[str, ...]) -> str:
    return " and ".join(PARAMETERS[name].flag for name in names)
