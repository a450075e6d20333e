"""Say how ambiguous a dataset is, which classes to merge and which labels to check."""

import argparse
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report, tell, terminal_progress
from shortlist.core.names.class_names import some_of
from shortlist.core.parameters import PARAMETERS
from shortlist.data import read_scores
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import check_outside
from shortlist.data.scores.review_files import read_reviews
from shortlist.data.source import Source
from shortlist.data.store.atomic import write_as
from shortlist.data.store.model_folders import check_destination
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.audit import comparisons, conclusions, corrections, documents, findings
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, class_order
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.report import WRITERS
from shortlist.workflows.audit.sources import dataset_at, photos_at, with_pictures
from shortlist.workflows.catalogue.datasets import names_dataset, open_dataset
from shortlist.workflows.catalogue.derived import rolled_up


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
    _check_outputs(arguments)
    workspace = Workspace.default()
    audit = Audit(_dataset(arguments, workspace))
    decisions = workspace.review_of(audit.dataset.id).decisions() if audit.dataset.id else {}
    for path in arguments.reviews:
        decisions |= read_reviews(Source.at(path), audit.dataset)
    ordered = arguments.ordered or arguments.order
    dossier = Dossier(
        audit,
        arguments.false_alarms,
        class_order(audit.scores.classes, arguments.order) if ordered else None,
        arguments.human_votes and Votes(audit, _votes(arguments.human_votes, workspace)),
        arguments.against and TwoModels(audit, _rival(arguments)),
        decisions,
    )
    tell(dossier.pairing_notices)
    lines = [findings.TRAINED_ON] * audit.looks_trained_on
    lines += [*conclusions.summary(dossier), findings.MIXTURE]
    for title, rows in (
        ("Suspects, worst first", dossier.suspects),
        ("Next in the queue", dossier.undecided(dossier.queue)[:5].tolist()),
    ):
        if rows:
            lines.append(f"{title}: {some_of([audit.scores.ids[row] for row in rows], 10)}.")
    if dossier.order:
        lines.append(findings.merges_basis(audit, dossier.order))
    if dossier.votes:
        lines += [comparisons.people(dossier.votes), comparisons.people_basis(dossier.votes)]
    if dossier.other:
        lines += [
            comparisons.two_models(dossier.other),
            comparisons.two_models_basis(dossier.other),
        ]
    lines += [f"Left out: {what}" for what in findings.left_out(audit)]
    steps = conclusions.actions(dossier)
    lines += ["", "What to do:", *(f"  {at}. {step}" for at, step in enumerate(steps, start=1))]
    if not dossier.spot_check_is_done:
        lines.append(
            "To spot-check, fill in the table from --to-review FILE.csv, and give it to --reviews."
        )
    lines += _write(dossier, arguments)
    report(documents.as_json(dossier), lines, as_json=arguments.json)


def _originals(arguments: argparse.Namespace) -> Path | None:
    return arguments.images or photos_at(arguments.input)


def _check_outputs(arguments: argparse.Namespace) -> None:
    for out in arguments.out:
        shared.check_output(out, arguments, *WRITERS)
    for out in filter(None, [arguments.to_review, arguments.corrected_labels]):
        shared.check_output(out, arguments, ".csv")
    if arguments.to_review:
        documents.check_new_sheet(arguments.to_review)
    if arguments.corrected_images:
        corrections.check_new_folder(arguments.corrected_images, _originals(arguments))
    if arguments.retrain:
        check_outside(arguments.retrain, _originals(arguments))
        check_destination(arguments.retrain)


def _write(dossier: Dossier, arguments: argparse.Namespace) -> list[str]:
    """Every file asked for, and a line about each."""
    corrected = (
        corrections.without_likely_wrong(dossier) if arguments.drop_likely_wrong else dossier
    )
    originals, progress, lines = _originals(arguments), terminal_progress(), []
    for out, writers, content in (
        *((out, WRITERS, dossier) for out in arguments.out),
        (arguments.to_review, {".csv": documents.review_sheet_csv}, dossier),
        (arguments.corrected_labels, {".csv": corrections.labels_csv}, corrected),
    ):
        if out:
            write_as(out, writers, content)
            lines.append(f"Wrote {out}.")
    if out := arguments.corrected_images:
        lines.append(
            corrections.write_images(corrected, corrections.originals_at(originals), out, progress)
        )
    if out := arguments.retrain:
        training = corrections.retrain(
            corrected,
            originals,
            out,
            progress,
            backbone=arguments.backbone,
            device=arguments.device,
        )
        lines += [*training.summary, f"Wrote {out}."]
    progress.step("")
    return lines


def _dataset(arguments: argparse.Namespace, workspace: Workspace) -> Dataset:
    progress = terminal_progress()
    dataset, notes = dataset_at(
        workspace,
        arguments.input,
        lambda: reading.scores_in(arguments.input, arguments, arguments.labels),
        progress,
        labels=arguments.labels,
        backbone=arguments.backbone,
        device=arguments.device,
    )
    dataset, on_pictures = with_pictures(dataset, arguments.images, progress)
    progress.step("")
    tell([*notes, *on_pictures])
    if not (arguments.taxonomy or arguments.rank):
        return dataset
    taxonomy = reading.taxonomy_for(dataset.scores, arguments.taxonomy)
    return rolled_up(dataset, taxonomy, arguments.rank) if arguments.rank else dataset


def _rival(arguments: argparse.Namespace) -> Dataset:
    scores = reading.scores_in(arguments.against, arguments, None)
    return Dataset("", Path(arguments.against).stem, "", scores)


def _votes(source: str, workspace: Workspace) -> Dataset:
    """Flags on how to read INPUT do not apply: votes are no logits."""
    if names_dataset(workspace, source):
        return open_dataset(workspace, source)
    votes = read_scores(source)
    tell(votes.notices, Path(source).name)
    return Dataset("", Path(source).stem, "", votes)
