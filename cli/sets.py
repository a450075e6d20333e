"""Give each sample a set of candidate classes."""

import argparse
import math
from dataclasses import asdict, replace
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading, rule_flags
from shortlist.cli.output import report
from shortlist.core import (
    Adaptation,
    FittedRule,
    InputError,
    Rule,
    Scores,
    Sets,
    Shift,
    Utility,
    adapt,
    by_class,
    by_frequency,
    by_size,
    by_value,
    check_shift,
    evaluate,
    make_rule,
    mean_utility,
    shortfalls,
)
from shortlist.core.field.adaptation import check_adaptable
from shortlist.core.names.class_names import some_of
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rules.base import defaults_of
from shortlist.core.rules.hierarchical import TaxonomicRule
from shortlist.core.studies.compare import promised_error
from shortlist.data.rule_files import read_rule
from shortlist.data.set_files import sets_csv
from shortlist.data.source import Source
from shortlist.data.store.atomic import atomic_file
from shortlist.workflows.fitting.checklists import match_checklist
from shortlist.workflows.fitting.preparation import prepared
from shortlist.workflows.wording import batches, sentences
from shortlist.workflows.wording.formatting import counted, percent, with_interval
from shortlist.workflows.wording.json_figures import (
    mix_figures,
    scaling_figures,
    shift_figures,
    utility_figures,
)

# These also choose the reward that any rule's sets are measured by.
_REWARD = Utility.parameter_names()


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--load-rule", type=Path, metavar="FILE.json", help="apply a saved rule")
    rule_flags.add_rule(parser, source)
    reading.add_calibration(parser)
    shared.add_scaling(parser)
    shared.add_checklist(parser)
    shared.add_adapt(parser)
    parser.add_argument("--pool", action="store_true", help="one set for each specimen (group)")
    parser.add_argument("--seed", type=_seed, metavar="N", help="for random draws; default: 0")
    parser.add_argument("--keep-top", action="store_true", help="never leave a set empty")
    parser.add_argument(
        "--breakdown", action="store_true", help="add the error of each class and size"
    )
    parser.add_argument("--by", metavar="COLUMN", help="add the error for each value, such as site")
    parser.add_argument("--cut-by", metavar="COLUMN", help="fit a cut for each value")
    parser.add_argument("--out", type=Path, metavar="FILE.csv", help="write every sample's set")
    parser.add_argument("--save-rule", type=Path, metavar="FILE.json", help="save the fitted rule")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    source = _saved(arguments) if arguments.load_rule else _rule(arguments)
    for path, suffix in ((arguments.out, ".csv"), (arguments.save_rule, ".json")):
        if path:
            shared.check_output(path, arguments, suffix)
    scores, taxonomy = reading.input_with_taxonomy(arguments)
    calibration = None
    unmatched: list[str] = []
    if isinstance(source, TaxonomicRule):
        source = replace(source, taxonomy=taxonomy or reading.taxonomy_for(scores, None))
    if isinstance(source, Rule):
        calibration, unmatched = _calibration(arguments, scores, source)
        source = source.fit(calibration, seed=arguments.seed or 0)
    fitted, rule = source, source.rule
    other = calibration if arguments.calibration else None
    adaptation = adapt(rule, other, scores) if other and arguments.adapt else None
    sets = adaptation.sets if adaptation else fitted.predict(scores)
    shift = fitted.check_shift(scores) if other or arguments.load_rule else None
    if other and not shift:  # The rule learns no cut.
        shift = check_shift(other, scores)
    if arguments.keep_top:
        sets = sets.keep_top()
    if isinstance(rule, TaxonomicRule):
        taxonomy = rule.taxonomy_for(sets.scores)
    taxonomy = taxonomy and taxonomy.over(sets.scores.classes)
    result = evaluate(sets, sets.scores)
    own_reward = {name: value for name, value in rule.parameters.items() if name in _REWARD}
    reward = Utility(**own_reward | rule_flags.given(arguments, _REWARD))
    earned = mean_utility(sets, reward)

    settings = " ".join(
        f"{PARAMETERS[name].flag} {value}" for name, value in rule.parameters.items()
    )
    lines = [
        f"{rule.title} ({settings}) on {counted(result.n, 'sample')}."
        + f" Each {rule.cut_by} has its own cut." * bool(rule.cut_by),
        sentences.sets_sentence(result),
        sentences.basis_note(result.basis, result.n_labelled, result.error_interval),
        *_promise(rule, sets, other, shift, adaptation),
        *sets.notes,
        *sentences.shortfall_sentences(rule, sets),
    ]
    if arguments.load_rule and rule.needs != "nothing" and shift is None:
        lines.append(batches.UNTESTED)
    if unmatched:
        lines.append(f"On the checklist, but not among the classes: {some_of(unmatched)}.")
    if earned.measured is not None:
        lines.append(f"The model itself expects to miss {percent(result.expected_error)}.")
        lines.append(f"Mean utility ({reward.utility}): {earned.measured:.4f}")
    if result.empty_rate:
        lines.append(f"{percent(result.empty_rate)} are empty; --keep-top fills them.")
    threshold = None if adaptation else fitted.threshold
    figures = {
        "rule": rule.name,
        "parameters": rule.parameters,
        "fitted_threshold": None if threshold == math.inf else threshold,
        **scaling_figures(fitted.steps),
        **asdict(result),
        **utility_figures(earned),
        **shift_figures(shift),
        **mix_figures(sets.scores.classes, adaptation.shares if adaptation else None),
        "classes_without_guarantee": fitted.classes_without_guarantee,
        "notes": sets.notes,
        "notices": scores.notices,
        "shortfalls": [asdict(each) for each in shortfalls(sets, promised_error(rule))],
        "unmatched_names": unmatched,
        "mean_unlisted": float(scores.unlisted.mean()),
    }
    if taxonomy is not None:
        nodes = [len(taxonomy.tree.fewest_nodes(members)) for members in sets]
        figures |= {"mean_nodes": sum(nodes) / len(nodes), "max_nodes": max(nodes)}
        figures |= {"unplaced": taxonomy.unplaced, "taxonomy_learnt": taxonomy.learnt}
        lines.append(f"They take {counted(sum(nodes) / len(nodes), 'node')} on average.")
    column = arguments.by or rule.cut_by
    breakdowns = {"value": by_value(sets, column)} if column else {}
    if arguments.breakdown:
        frequency = by_frequency(sets, calibration=other)
        breakdowns |= {"class": by_class(sets), "frequency": frequency, "size": by_size(sets)}
    for name, groups in breakdowns.items():
        figures[f"by_{name}"] = [asdict(group) for group in groups]
        lines.append(f"\nError by {column if name == 'value' else name}:")
        lines += [f"  {g.name}: {with_interval(g.error, g.error_interval)}" for g in groups]
    if arguments.out:
        lines.append(_written(arguments.out, sets_csv(sets, None, taxonomy)))
    if arguments.save_rule:
        lines.append(_written(arguments.save_rule, fitted.to_json()))
    report(figures, lines, as_json=arguments.json)


def _promise(
    rule: Rule,
    sets: Sets,
    calibration: Scores | None,
    shift: Shift | None,
    adapted: Adaptation | None,
) -> list[str]:
    if adapted:
        return [batches.adapted_note(adapted.classes, adapted.shares, adapted.n_renamed)]
    approximate = bool(calibration and calibration.out_of_fold)
    otherwise = ", or use --rule lac with --adapt" if calibration else ""
    return [
        *sentences.guarantee_notes(rule, sets, approximate=approximate),
        *batches.shift_warning(shift, f"{batches.RECALIBRATE}{otherwise}."),
    ]


def _calibration(
    arguments: argparse.Namespace, scores: Scores, rule: Rule
) -> tuple[Scores, list[str]]:
    """The scores to fit on, and the checklist's names that are not among the classes."""
    calibration = reading.calibration_scores(arguments, otherwise=scores)
    match = arguments.checklist and match_checklist(
        scores.classes, reading.checklist_in(arguments.checklist)
    )
    if arguments.pool:
        _need_specimens(calibration, scores, rule)
    calibration = prepared(
        calibration,
        checklist=match.step if match else None,
        scaling=arguments.scaling,
        apart=rule.needs == "labels",
        pool=arguments.pool,
        seed=arguments.seed or 0,
    )
    return calibration, match.unmatched if match else []


def _need_specimens(calibration: Scores, scores: Scores, rule: Rule) -> None:
    lacking = [side for side in (scores, calibration) if not any(side.groups or ())]
    if scores in lacking or (lacking and rule.needs != "nothing"):
        raise InputError(
            "--pool needs to know each sample's specimen, also in any --calibration. Add a "
            "specimen column, or score photos that are in a folder for each specimen."
        )


def _written(path: Path, text: str) -> str:
    with atomic_file(path) as file:
        file.write(text.encode())
    return f"Wrote {path}."


def _rule(arguments: argparse.Namespace) -> Rule:
    rule = rule_flags.rule_named(arguments.rule, arguments, also=_REWARD)
    values = rule_flags.given(arguments, rule.parameter_names())
    if missing := [n for n in rule.parameter_names() if n not in values | defaults_of(rule)]:
        raise InputError(f"--rule {rule.name} needs {rule_flags.flags(missing)}.")
    made = replace(make_rule(rule.name, **values), cut_by=arguments.cut_by or "")
    if arguments.adapt:
        check_adaptable(made)
        if not arguments.calibration:
            raise InputError("--adapt weighs other, labelled scores. Give them with --calibration.")
        if arguments.save_rule:
            raise InputError("An adapted cut is for this batch alone. Leave out --save-rule.")
    return made


def _saved(arguments: argparse.Namespace) -> FittedRule:
    fixed = rule_flags.given(
        arguments, (*rule_flags.PARAMETERS, "calibration", "scaling", "seed", "checklist", "rank")
    )
    fixed |= {name: True for name in ("pool", "adapt", "cut_by") if getattr(arguments, name)}
    if extra := tuple(name for name in fixed if name not in _REWARD):
        raise InputError(f"A saved rule is already fitted. Leave out {rule_flags.flags(extra)}.")
    fitted = read_rule(Source.at(arguments.load_rule))
    if fitted.rule.taxonomic and arguments.taxonomy:
        raise InputError("The saved rule brings its own taxonomy. Leave out --taxonomy.")
    return fitted


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number from 0, not {text}")
    return int(text)
