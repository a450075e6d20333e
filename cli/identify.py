"""Name photos, as the Identify page does: a list and a verdict for each specimen."""

import argparse
import sys
from pathlib import Path

from shortlist.api.photos import identify
from shortlist.cli import arguments as shared
from shortlist.cli import reading, rule_flags
from shortlist.cli.output import report, telling_warnings, terminal_progress
from shortlist.core import LAC
from shortlist.core.parameters import PARAMETERS
from shortlist.workflows.fitting.rule_choice import USUAL_RULE, rule_with
from shortlist.workflows.identify.from_files import GROUPINGS, WRITERS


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
    with telling_warnings():
        found = identify(
            arguments.images,
            arguments.model,
            rule=rule_with(kind, given, sys.maxsize) if arguments.rule or given else None,
            cost=arguments.cost,
            wariness=arguments.wariness,
            specimens=arguments.specimens,
            checklist=arguments.checklist,
            plants_only=arguments.plants_only,
            scaling=arguments.scaling,
            taxonomy=arguments.taxonomy,
            keep_top=not arguments.allow_empty,
            adapt=arguments.adapt,
            device=arguments.device,
            progress=terminal_progress(),
        )
    if arguments.taxonomy and found.taxonomy:
        reading.announced(found.taxonomy)
    lines = [found.to_text()]
    if arguments.out:
        found.save(arguments.out)
        lines.append(f"Wrote {arguments.out}.")
    report(found.to_dict(), lines, as_json=arguments.json)
