"""Train a model on labelled photos."""

import argparse
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, terminal_progress
from shortlist.core.names.class_names import some_of
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BACKBONE, LARGER_BACKBONE
from shortlist.models.example_photos import COLLECTIONS
from shortlist.workflows.training import training_jobs
from shortlist.workflows.training.retraining import change_table
from shortlist.workflows.training.species_report import species_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "images",
        metavar="IMAGES",
        type=Path,
        help="a folder or zip with a folder for each species; a trained model, to use its photos "
        f"again; or an example to download: {', '.join(COLLECTIONS)}",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="FOLDER", help="the model")
    shared.add_photo_table(parser)
    parser.add_argument(
        "--backbone",
        metavar="ID",
        help=f"a timm, transformers or open_clip model, by name or folder; default: {BACKBONE.id}; "
        f"slower and better: {LARGER_BACKBONE.id}",
    )
    parser.add_argument(
        "--determinations", action="store_true", help="add the photos that you named on Identify"
    )
    parser.add_argument(
        "--top-down", action="store_true", help="a softmax at each group of a taxonomy, chained"
    )
    parser.add_argument(
        "--taxonomy", type=Path, metavar="FILE", help="implies --top-down; default: the genera"
    )
    shared.add_device(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    progress = terminal_progress()
    training, dataset_id = training_jobs.train_into(
        Workspace.default(),
        arguments.images,
        arguments.out,
        progress,
        labels=arguments.labels,
        backbone=arguments.backbone,
        determinations=arguments.determinations,
        top_down=arguments.top_down,
        taxonomy=arguments.taxonomy,
        device=arguments.device,
    )
    progress.step("")

    scores = training.scores
    figures = {
        "n": len(scores),
        "n_tested": int(scores.labelled.sum()),
        "n_classes": scores.n_classes,
        "top_1_error": training.top_1_error,
        "average_2_error": training.average_2_error,
        "basis": "held_out",
        "species": [asdict(species) for species in training.species],
        "advice": training.advice,
        "missing_species": training.missing_species,
        "changes": [asdict(change) for change in training.changes],
        "few_photos": training.few_photos,
        "untested": training.untested,
        "conflicts": training.conflicts,
        "unlabelled": training.omissions.unlabelled,
        "unreadable": [asdict(skipped) for skipped in training.omissions.unreadable],
        "rows_without_photo": training.omissions.rows_without_photo,
        "notices": [*training.omissions.notices, *scores.notices],
        "device": training.device,
        "out": str(arguments.out),
        "dataset": dataset_id,
    }
    lines = [
        *training.summary,
        *_columns(species_table(training.species)),
        *_columns(change_table(training.changes)),
        *training.advice,
        *(f"{what}: {some_of(items, 3)}" for what, items in training.problems.items() if items),
        *scores.notices,
        f"Wrote {arguments.out}. Choose it on Identify, or give it to score as --model.",
    ]
    report(figures, lines, as_json=arguments.json)


def _columns(rows: list[dict[str, object]]) -> list[str]:
    return ["", *pd.DataFrame(rows).to_string(index=False).splitlines(), ""] if rows else []
