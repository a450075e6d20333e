"""Name photos, as the Identify page does: a list and a verdict for each specimen."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading, rule_flags
from shortlist.cli.output import mix_figures, report, shift_figures, terminal_progress
from shortlist.core import LAC
from shortlist.core.names.class_names import some_of
from shortlist.core.parameters import PARAMETERS
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.fitting.rule_choice import USUAL_RULE, rule_with
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.identification import Answers
from shortlist.workflows.identify.whole_job import GROUPINGS, WRITERS, identify_photos


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", metavar="IMAGES", type=Path, help="a folder, a zip or one photo")
    parser.add_argument(
        "--model",
        required=True,
        metavar="FOLDER",
        help="a model that you trained, or any other that the score command takes",
    )
    parser.add_argument(
        "--specimens",
        choices=GROUPINGS,
        default="photo",
        help="pool the photos of each folder, those with one file name, or all; default: photo",
    )
    shared.add_checklist(parser)
    parser.add_argument(
        "--plants-only", action="store_true", help="with iNat21, offer no animals or fungi"
    )
    shared.add_parameter(parser, "cost")
    shared.add_parameter(parser, "wariness")
    rule_flags.add_rule(parser)
    shared.add_scaling(parser)
    shared.add_adapt(parser)
    parser.add_argument("--taxonomy", metavar="FILE", help="default: the genera in the names")
    parser.add_argument(
        "--allow-empty", action="store_true", help="do not keep the best name in an empty list"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="write a .csv or .xlsx table")
    shared.add_device(parser)
    shared.add_json(parser)
    parser.set_defaults(cost=PARAMETERS["cost"].start, wariness=PARAMETERS["wariness"].start)


def run(arguments: argparse.Namespace) -> None:
    kind = rule_flags.rule_named(
        arguments.rule or (LAC if arguments.adapt else USUAL_RULE).name, arguments
    )
    given = rule_flags.given(arguments)
    if arguments.out:
        shared.check_output(arguments.out, arguments, *WRITERS)
    progress = terminal_progress()
    named = identify_photos(
        Workspace.default(),
        arguments.images,
        arguments.model,
        progress,
        rule=rule_with(kind, given, sys.maxsize) if arguments.rule or given else None,
        cost=arguments.cost,
        wariness=arguments.wariness,
        grouping=arguments.specimens,
        checklist=arguments.checklist,
        plants_only=arguments.plants_only,
        scaling=arguments.scaling,
        taxonomy=arguments.taxonomy,
        keep_top=not arguments.allow_empty,
        adapt=arguments.adapt,
        device=arguments.device,
    )
    progress.step("")
    answers, identification = named.answers, named.answers.identification
    scored, rule, unmatched = identification.batch, answers.rule, named.unmatched_names
    for skipped in scored.unreadable:
        print(f"Skipped {skipped}", file=sys.stderr)
    if arguments.taxonomy and identification.taxonomy:
        reading.announced(identification.taxonomy)

    specimens = [_specimen(answers, specimen) for specimen in range(len(answers.sets))]
    lines = [_line(answers, specimen) for specimen in range(len(answers.sets))]
    lines += ["", words.tally(answers), words.basis(answers, named.title), *named.notes]
    if unmatched:
        lines.append(f"On the checklist, but unknown to the model: {some_of(unmatched)}.")
    if arguments.out:
        named.save(arguments.out)
        lines.append(f"Wrote {arguments.out}.")
    adapter = identification.adapter
    figures = {
        "n": len(specimens),
        "n_photos": len(scored.photos),
        "specimens": specimens,
        "rule": rule.name,
        "parameters": rule.parameters,
        "cost": arguments.cost,
        "wariness": arguments.wariness,
        "basis": "expected",
        "model": named.model,
        "device": scored.device,
        "notes": named.notes,
        "unmatched_names": unmatched,
        "unreadable": [asdict(skipped) for skipped in scored.unreadable],
        **shift_figures(identification.shift),
        **mix_figures(identification.photos.classes, adapter.shares if adapter else None),
    }
    report(figures, lines, as_json=arguments.json)


def _specimen(answers: Answers, specimen: int) -> dict[str, object]:
    identification = answers.identification
    return {
        "id": identification.specimens.ids[specimen],
        "photos": [identification.photos.ids[row] for row in identification.rows[specimen]],
        "best_name": identification.best_names[specimen],
        "set": answers.sets.names(specimen),
        "verdict": words.verdict_of(answers, specimen).name.lower(),
        "cautions": words.cautions(identification, specimen),
        **answers.familiarity_and_group(specimen),
    }


def _line(answers: Answers, specimen: int) -> str:
    identification, verdict = (
        answers.identification,
        words.TITLES[words.verdict_of(answers, specimen)],
    )
    names = some_of(answers.sets.names(specimen)) or "an empty list"
    answer = f"{identification.specimens.ids[specimen]}: {names} ({verdict.lower()})."
    more = [words.look_alikes(answers, specimen), *words.cautions(identification, specimen)]
    return " ".join(filter(None, [answer, *more]))
