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
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.audit import comparisons, documents, findings
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, class_order
from shortlist.workflows.audit.report import WRITERS
from shortlist.workflows.audit.sources import dataset_at, with_pictures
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


def run(arguments: argparse.Namespace) -> None:
    for out in arguments.out:
        shared.check_output(out, arguments, *WRITERS)
    workspace = Workspace.default()
    audit = Audit(_dataset(arguments, workspace))
    ordered = arguments.ordered or arguments.order
    dossier = documents.Dossier(
        audit,
        arguments.false_alarms,
        class_order(audit.scores.classes, arguments.order) if ordered else None,
        arguments.human_votes and Votes(audit, _votes(arguments.human_votes, workspace)),
        arguments.against and TwoModels(audit, _rival(arguments)),
        workspace.review_of(audit.dataset.id).decisions() if audit.dataset.id else {},
    )
    tell(dossier.pairing_notices)
    lines = [findings.TRAINED_ON] * audit.looks_trained_on
    lines += [*findings.summary(audit, dossier.false_alarms, dossier.order), findings.MIXTURE]
    if suspects := audit.suspects(dossier.false_alarms):
        lines.append(
            f"Suspects, worst first: {some_of([audit.scores.ids[row] for row in suspects], 10)}."
        )
    elif audit.label_check is not None:
        first = [audit.scores.ids[row] for row in audit.label_check.rows[:5]]
        lines.append(f"The queue starts with: {some_of(first)}.")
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
    steps = findings.actions(audit, dossier.false_alarms, dossier.order)
    lines += ["", "What to do:", *(f"  {at}. {step}" for at, step in enumerate(steps, start=1))]
    for out in arguments.out:
        write_as(out, WRITERS, dossier)
        lines.append(f"Wrote {out}.")
    report(documents.as_json(dossier), lines, as_json=arguments.json)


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
