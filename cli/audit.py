"""Say how ambiguous a dataset is, which classes to merge and which labels to check."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from shortlist.api.auditing import AuditReport, report_on
from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, tell, terminal_progress
from shortlist.core.parameters import PARAMETERS
from shortlist.data.photos.finding import check_outside
from shortlist.data.store.model_folders import check_destination
from shortlist.workflows.audit import corrections, documents
from shortlist.workflows.audit.report import WRITERS
from shortlist.workflows.audit.sources import Inputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser, also="a folder or zip of labelled images")
    parser.add_argument(
        "--out",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the report as .html, its figures as .json or every sample as .csv; may be repeated",
    )
    shared.add_parameter(parser, "false_alarms")
    parser.set_defaults(false_alarms=PARAMETERS["false_alarms"].start)
    parser.add_argument("--images", type=Path, metavar="PATH", help="a score file's pictures")
    _add_review_arguments(parser)
    parser.add_argument("--human-votes", metavar="FILE", help="people's votes, a column per class")
    parser.add_argument("--against", metavar="INPUT", help="another model's scores, to compare")
    parser.add_argument("--ordered", action="store_true", help="merge only neighbouring classes")
    parser.add_argument(
        "--order",
        nargs="+",
        default=[],
        metavar="CLASS",
        help="every class in order; implies --ordered",
    )
    parser.add_argument("--backbone", metavar="ID", help="for images, as in train")
    shared.add_device(parser)
    shared.add_json(parser)


def _add_review_arguments(parser: argparse.ArgumentParser) -> None:
    for flag, kind, explanation in (
        ("--to-review", "FILE", "write the next labels to check as a .csv, to fill in"),
        ("--corrected-labels", "FILE", "write every sample's label, after the reviews, as a .csv"),
        ("--corrected-images", "FOLDER", "copy the images to a new folder, by corrected label"),
        ("--retrain", "FOLDER", "train a model on the corrected labels, into this folder"),
    ):
        parser.add_argument(flag, type=Path, metavar=kind, help=explanation)
    parser.add_argument(
        "--reviews",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a table of id and the right label, for the samples checked; may be repeated",
    )
    parser.add_argument(
        "--drop-likely-wrong",
        action="store_true",
        help="in the corrections, leave out unreviewed labels that are likely wrong",
    )


def run(arguments: argparse.Namespace) -> None:
    inputs = Inputs(
        arguments.input,
        arguments.labels,
        arguments.images,
        arguments.human_votes,
        arguments.against,
        arguments.backbone,
        arguments.device,
        read=lambda source, labels: reading.scores_in(source, arguments, labels, quietly=True),
        prepare=partial(reading.at_rank, arguments),
        progress=terminal_progress(),
    )
    _check_outputs(arguments, inputs.originals)
    order = arguments.order if arguments.ordered or arguments.order else None
    found = report_on(inputs, arguments.false_alarms, order, arguments.reviews)
    inputs.progress.step("")
    tell(note for note in found.notes if note not in str(found))
    lines = [str(found), *_write(found, arguments)]
    inputs.progress.step("")
    report(found.to_dict(), lines, as_json=arguments.json)


def _check_outputs(arguments: argparse.Namespace, originals: Path | None) -> None:
    for out in arguments.out:
        shared.check_output(out, arguments, *WRITERS)
    for out in filter(None, [arguments.to_review, arguments.corrected_labels]):
        shared.check_output(out, arguments, ".csv")
    if arguments.to_review:
        documents.check_new_sheet(arguments.to_review)
    if arguments.corrected_images:
        corrections.check_new_folder(arguments.corrected_images, originals)
    if arguments.retrain:
        check_outside(arguments.retrain, originals)
        check_destination(arguments.retrain)


def _write(found: AuditReport, arguments: argparse.Namespace) -> list[str]:
    """Every file asked for, and a line about each. Those that can be refused come first."""
    drop, lines = arguments.drop_likely_wrong, []
    files: list[tuple[Path | None, Callable[[Path], None]]] = [
        (arguments.corrected_labels, partial(found.save_labels, drop_likely_wrong=drop)),
        (arguments.to_review, found.save_to_review),
        *((out, found.save) for out in arguments.out),
    ]
    for out, write in files:
        if out:
            write(out)
            lines.append(f"Wrote {out}.")
    if out := arguments.corrected_images:
        lines.append(found.save_images(out, drop_likely_wrong=drop))
    if out := arguments.retrain:
        lines += [*found.retrain(out, drop_likely_wrong=drop).summary, f"Wrote {out}."]
    if found.wrong_rate is None and found.to_review:
        lines.insert(
            0,
            "To spot-check, fill in the table from --to-review FILE.csv, and give it to --reviews.",
        )
    return lines
