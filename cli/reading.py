"""INPUT, and the flags that say how to read it."""

import argparse
from pathlib import Path

from shortlist.cli.output import tell
from shortlist.core import InputError, Scores, Taxonomy
from shortlist.core.taxonomy.learning import usual_taxonomy
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.dataset import Dataset
from shortlist.data.scores.score_files import ReadOptions, read_source
from shortlist.data.source import Source
from shortlist.data.store.model_folders import is_own_model, read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.roles import ROLES
from shortlist.workflows.catalogue.datasets import names_dataset, open_dataset
from shortlist.workflows.catalogue.derived import rolled_up
from shortlist.workflows.studies.taxonomies import (
    LEARNT,
    NAMES,
    taxonomy_named,
)

_MAP_ABOVE_MB = 256


def add_input(parser: argparse.ArgumentParser, *, optional: bool = False, also: str = "") -> None:
    parser.add_argument(
        "input",
        metavar="INPUT",
        nargs="?" if optional else None,
        help="a score file, a trained model's folder, or a dataset's id such as digits"
        + f"; or {also}" * bool(also),
    )
    add_reading_flags(parser)
    if not optional:
        parser.add_argument(
            "--taxonomy",
            metavar="FILE",
            help=f"a table of ranks, or of parent,child rows; or {NAMES} or {LEARNT}",
        )
        parser.add_argument(
            "--map-above",
            type=float,
            default=_MAP_ABOVE_MB,
            metavar="MB",
            help="read a larger NumPy matrix or folder of shards from disk in chunks; "
            f"default: {_MAP_ABOVE_MB}",
        )
        parser.add_argument("--rank", metavar="NAME", help="add up the classes, such as by genus")


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a score file")
    values = group.add_mutually_exclusive_group()
    for kind, what in (
        ("logits", "logits"),
        ("votes", "counts of votes"),
        ("percent", "percentages"),
    ):
        values.add_argument(
            f"--{kind}",
            dest="values",
            action="store_const",
            const=kind,
            help=f"the numbers are {what}",
        )
    group.add_argument(
        "--labels", type=Path, metavar="FILE", help="labels, in an .npy, a table or JSON"
    )
    group.add_argument("--classes", type=Path, metavar="FILE", help="class names, in column order")
    group.add_argument("--labels-from-1", action="store_true", help="label 1 is the first class")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        type=_role,
        metavar="HEADER=ROLE",
        help=f"what a column is: {', '.join(ROLES)}",
    )
    group.add_argument(
        "--sheet", metavar="NAME", help="of a workbook; default: the first with content"
    )


def add_calibration(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    parser.add_argument(
        "--calibration",
        required=required,
        metavar="INPUT",
        help="fit on these scores, and not on INPUT itself",
    )
    parser.add_argument("--calibration-labels", type=Path, metavar="FILE", help="their labels")


def input_scores(arguments: argparse.Namespace) -> Scores:
    return input_with_taxonomy(arguments)[0]


def input_with_taxonomy(arguments: argparse.Namespace) -> tuple[Scores, Taxonomy | None]:
    """The scores at any --rank, and their taxonomy if one is named."""
    scores = scores_in(arguments.input, arguments, arguments.labels)
    if not (getattr(arguments, "taxonomy", None) or getattr(arguments, "rank", None)):
        return scores, None
    taxonomy = taxonomy_for(scores, arguments.taxonomy)
    if not arguments.rank:
        return scores, taxonomy
    return taxonomy.roll_up(arguments.rank).apply(scores), taxonomy.above(arguments.rank)


def taxonomy_for(scores: Scores, source: str | None) -> Taxonomy:
    return announced(usual_taxonomy(scores) if source is None else taxonomy_named(source, scores))


def at_rank(arguments: argparse.Namespace, dataset: Dataset) -> Dataset:
    if not (arguments.taxonomy or arguments.rank):
        return dataset
    taxonomy = taxonomy_for(dataset.scores, arguments.taxonomy)
    return rolled_up(dataset, taxonomy, arguments.rank) if arguments.rank else dataset


def announced(taxonomy: Taxonomy) -> Taxonomy:
    tell([*taxonomy.notices, *taxonomy.notes], "Taxonomy")
    return taxonomy


def checklist_in(path: Path) -> list[str]:
    checklist = read_checklist(Source.at(path))
    tell(checklist.notices)
    return checklist.names


def calibration_scores(arguments: argparse.Namespace, otherwise: Scores) -> Scores:
    if arguments.calibration is None:
        if arguments.calibration_labels:
            raise InputError(
                "--calibration-labels goes with --calibration. For INPUT, use --labels."
            )
        return otherwise
    scores = scores_in(arguments.calibration, arguments, arguments.calibration_labels)
    return scores.through(otherwise.steps)


def scores_in(
    source: str, arguments: argparse.Namespace, labels: Path | None, *, quietly: bool = False
) -> Scores:
    workspace = Workspace.default()
    is_model = is_own_model(Path(source))
    if labels is not None and (is_model or names_dataset(workspace, source)):
        raise InputError(f"{source} is a stored dataset. Labels can be joined to a file only.")
    if is_model:
        scores = read_training_photos(Path(source)).scores
    elif names_dataset(workspace, source):
        scores = open_dataset(workspace, source).scores
    else:
        options = ReadOptions(
            values=arguments.values or "auto",
            labels=Source.at(labels) if labels else None,
            classes=arguments.classes and Source.at(arguments.classes),
            labels_from_1=arguments.labels_from_1,
            columns=dict(arguments.column),
            sheet=arguments.sheet,
            map_above=arguments.map_above * 1e6 if "map_above" in arguments else None,
        )
        scores = read_source(Source.at(source), options)
    if not quietly:
        tell(scores.notices, Path(source).name)
    return scores


def files_read(arguments: argparse.Namespace) -> list[str | Path]:
    names = ["input", "calibration", "labels", "classes", "calibration_labels", "checklist"]
    names += ["taxonomy", "human_votes", "against"]
    given = (getattr(arguments, name, None) for name in (*names, "inputs", "reviews"))
    return [each for it in filter(None, given) for each in (it if isinstance(it, list) else [it])]


def _role(text: str) -> tuple[str, str]:
    header, sign, role = text.rpartition("=")
    if not sign or role not in ROLES:
        raise argparse.ArgumentTypeError(f"must be HEADER=ROLE, with one of {', '.join(ROLES)}")
    return header, role
