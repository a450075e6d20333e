"""Give each sample a set of candidate classes."""

import argparse
import math
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, scaling_figures, utility_figures
from shortlist.core import (
    APS,
    RULES,
    FittedRule,
    Hierarchical,
    HierarchicalConformal,
    HierarchicalError,
    HierarchicalUtility,
    InputError,
    PointwiseError,
    Pooling,
    Rule,
    Scores,
    TopK,
    Utility,
    by_class,
    by_size,
    evaluate,
    make_rule,
    mean_utility,
)
from shortlist.core.names import some_of
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.hierarchical import TaxonomicRule
from shortlist.core.rules.registry import defaults_of
from shortlist.data.atomic import atomic_file
from shortlist.data.rule_files import read_rule
from shortlist.data.set_files import sets_csv
from shortlist.data.source import Source
from shortlist.data.species_tables import read_checklist
from shortlist.workflows import wording
from shortlist.workflows.checklists import calibration_under, match_checklist
from shortlist.workflows.evidence import OUT_OF_FOLD
from shortlist.workflows.formatting import counted, percent, with_interval

_RULE_PARAMETERS = tuple(dict.fromkeys(n for r in RULES.values() for n in r.parameter_names()))
_REWARD = Utility.parameter_names()
_WITH_NODES: dict[type[Rule], type[Rule]] = {
    TopK: Hierarchical,
    Utility: HierarchicalUtility,
    PointwiseError: HierarchicalError,
    APS: HierarchicalConformal,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    usages = "; ".join(f"{name} ({_flags(rule.parameter_names())})" for name, rule in RULES.items())
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--rule", choices=RULES, metavar="NAME", help=usages)
    source.add_argument("--load-rule", type=Path, metavar="FILE.json", help="apply a saved rule")
    for name in _RULE_PARAMETERS:
        shared.add_parameter(parser, name)
    reading.add_calibration(parser)
    shared.add_scaling(parser)
    parser.add_argument("--checklist", type=Path, metavar="FILE", help="allow only these species")
    parser.add_argument("--pool", action="store_true", help="one set for each specimen (group)")
    parser.add_argument("--seed", type=_seed, metavar="N", help="for random draws; default: 0")
    parser.add_argument("--keep-top", action="store_true", help="never leave a set empty")
    parser.add_argument("--breakdown", action="store_true", help="add error by class and by size")
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every sample's set")
    parser.add_argument("--save-rule", type=Path, metavar="FILE.json", help="save the fitted rule")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    source = _saved(arguments) if arguments.load_rule else _rule(arguments)
    for path, suffix in ((arguments.out, ".csv"), (arguments.save_rule, ".json")):
        if path:
            shared.check_output(path, suffix, arguments)
    scores, taxonomy = reading.input_with_taxonomy(arguments)
    approximate = False
    unmatched: list[str] = []
    if isinstance(source, TaxonomicRule):
        source = replace(source, taxonomy=taxonomy or reading.taxonomy_for(scores, None))
    if isinstance(source, Rule):
        calibration = reading.calibration_scores(arguments, otherwise=scores)
        approximate = calibration is not scores and OUT_OF_FOLD in calibration.notices
        if arguments.checklist:
            calibration, unmatched = _restricted(calibration, scores, arguments.checklist)
        if arguments.pool:
            calibration = _pooled(calibration, scores, source)
        source = source.fit(calibration, scaling=arguments.scaling, seed=arguments.seed or 0)
    fitted, rule = source, source.rule
    sets = fitted.predict(scores)
    if arguments.keep_top:
        sets = sets.keep_top()
    if isinstance(rule, TaxonomicRule):
        taxonomy = rule.taxonomy_for(sets.scores)
    taxonomy = taxonomy and taxonomy.over(sets.scores.classes)
    result = evaluate(sets, sets.scores)
    own_reward = {name: value for name, value in rule.parameters.items() if name in _REWARD}
    reward = Utility(**own_reward | _given(arguments, _REWARD))
    earned = mean_utility(sets, reward)

    settings = " ".join(
        f"{PARAMETERS[name].flag} {value}" for name, value in rule.parameters.items()
    )
    lines = [
        f"{rule.title} ({settings}) on {counted(result.n, 'sample')}.",
        wording.sets_sentence(result),
        wording.basis_note(result.basis, result.n_labelled, result.error_interval),
        *wording.guarantee_notes(rule, sets, approximate=approximate),
        *sets.notes,
    ]
    if unmatched:
        lines.append(f"On the checklist, but not among the classes: {some_of(unmatched)}.")
    if earned.measured is not None:
        lines.append(f"The model itself expects to miss {percent(result.expected_error)}.")
        lines.append(f"Mean utility ({reward.utility}): {earned.measured:.4f}")
    if result.empty_rate:
        lines.append(f"{percent(result.empty_rate)} are empty; --keep-top fills them.")
    figures = {
        "rule": rule.name,
        "parameters": rule.parameters,
        "fitted_threshold": None if fitted.threshold == math.inf else fitted.threshold,
        **scaling_figures(fitted.steps),
        **asdict(result),
        **utility_figures(earned),
        "classes_without_guarantee": fitted.classes_without_guarantee,
        "notes": sets.notes,
        "notices": scores.notices,
        "unmatched_names": unmatched,
        "mean_unlisted": float(scores.unlisted.mean()),
    }
    if taxonomy is not None:
        nodes = [len(taxonomy.tree.fewest_nodes(own)) for own in sets]
        figures |= {"mean_nodes": sum(nodes) / len(nodes), "max_nodes": max(nodes)}
        figures |= {"unplaced": taxonomy.unplaced, "taxonomy_learnt": taxonomy.learnt}
        lines.append(f"They take {counted(sum(nodes) / len(nodes), 'node')} on average.")
    if arguments.breakdown:
        for name, groups in (("class", by_class(sets)), ("size", by_size(sets))):
            figures[f"by_{name}"] = [asdict(group) for group in groups]
            lines.append(f"\nError by {name}:")
            lines += [f"  {g.name}: {with_interval(g.error, g.error_interval)}" for g in groups]
    if arguments.out:
        lines.append(_written(arguments.out, sets_csv(sets, None, taxonomy)))
    if arguments.save_rule:
        lines.append(_written(arguments.save_rule, fitted.to_json()))
    report(figures, lines, as_json=arguments.json)


def _restricted(calibration: Scores, scores: Scores, path: Path) -> tuple[Scores, list[str]]:
    match = match_checklist(scores.classes, read_checklist(Source.at(path)))
    restricted = calibration_under(match.step, calibration)
    if restricted is None:
        raise InputError("No labelled sample is of a species on the checklist. Use a longer list.")
    return restricted, match.unmatched


def _pooled(calibration: Scores, scores: Scores, rule: Rule) -> Scores:
    lacking = [own for own in (scores, calibration) if not any(own.groups or ())]
    if scores in lacking or (lacking and rule.needs != "nothing"):
        raise InputError(
            "--pool needs to know each sample's specimen, also in any --calibration. Add a "
            "specimen column, or score photos that are in a folder for each specimen."
        )
    return Pooling().apply(calibration)


def _written(path: Path, text: str) -> str:
    with atomic_file(path) as file:
        file.write(text.encode())
    return f"Wrote {path}."


def _given(arguments: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def _rule(arguments: argparse.Namespace) -> Rule:
    rule, given = RULES[arguments.rule], _given(arguments, _RULE_PARAMETERS)
    if "nodes" in given:
        rule = _WITH_NODES.get(rule, rule)
    taken = rule.parameter_names()
    # --utility and --beta also choose the reward that any rule's sets are measured by.
    if extra := tuple(name for name in given if name not in taken + _REWARD):
        raise InputError(f"--rule {rule.name} takes {_flags(taken)}, not {_flags(extra)}.")
    if missing := tuple(name for name in taken if name not in given | defaults_of(rule)):
        raise InputError(f"--rule {rule.name} needs {_flags(missing)}.")
    return make_rule(rule.name, **_given(arguments, taken))


def _saved(arguments: argparse.Namespace) -> FittedRule:
    fixed = _given(
        arguments, (*_RULE_PARAMETERS, "calibration", "scaling", "seed", "checklist", "rank")
    )
    fixed |= {"pool": True} if arguments.pool else {}
    if extra := tuple(name for name in fixed if name not in _REWARD):
        raise InputError(f"A saved rule is already fitted. Leave out {_flags(extra)}.")
    fitted = read_rule(arguments.load_rule)
    if fitted.rule.taxonomic and arguments.taxonomy:
        raise InputError("The saved rule brings its own taxonomy. Leave out --taxonomy.")
    return fitted


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number from 0, not {text}")
    return int(text)


def _flags(names: tuple[str, ...]) -> str:
    return " and ".join("--" + name.replace("_", "-") for name in names)
