"""Train a model on labelled photos."""

import argparse
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, terminal_progress
from shortlist.core import InputError, Taxonomy
from shortlist.core.names import some_of
from shortlist.data.model_folders import check_destination, is_own_model
from shortlist.data.photos import find_photos
from shortlist.data.source import Source
from shortlist.data.workspace import Workspace
from shortlist.models.catalogue import BACKBONE
from shortlist.models.example_photos import COLLECTIONS
from shortlist.workflows import additions, training_jobs
from shortlist.workflows.taxonomies import load_taxonomy, placed
from shortlist.workflows.train import Material, train_model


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
        help=f"a timm, transformers or open_clip model, by name or folder; default: {BACKBONE.id}",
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
    images, out = arguments.images, arguments.out.resolve()
    check_destination(out)
    workspace, progress = Workspace.default(), terminal_progress()
    top_down = Taxonomy.from_names if arguments.top_down else None
    if arguments.taxonomy:
        top_down = partial(placed, load_taxonomy(Source.at(arguments.taxonomy)))
    photos = []
    if str(images) in COLLECTIONS and not images.exists():
        photos = training_jobs.download_example(workspace, str(images), progress)
    elif not is_own_model(images):
        photos = find_photos(images)
        if images.is_dir() and out.is_relative_to(images.resolve()):
            raise InputError(f"{out} is among the photos. Choose a folder outside {images}.")
    material = Material(
        photos,
        arguments.labels and Source.at(arguments.labels),
        str(images) if is_own_model(images) else None,
        workspace.determinations.all() if arguments.determinations else (),
        workspace.determinations.names_by_photo() if is_own_model(images) else {},
    )
    training = train_model(
        material,
        out,
        progress,
        backbone=arguments.backbone,
        top_down=top_down,
        device=arguments.device,
        cache_folder=workspace.feature_cache,
    )
    progress.step("")
    dataset_id = None
    try:
        dataset_id = additions.register_model(workspace, out.name, out, training.photos)
    except InputError as error:
        print(f"The model is saved, but the dashboard will not list it. {error}", file=sys.stderr)

    scores = training.scores
    figures = {
        "n": len(scores),
        "n_tested": int(scores.labelled.sum()),
        "n_classes": scores.n_classes,
        "top_1_error": training.top_1_error,
        "average_2_error": training.average_2_error,
        "basis": "held_out",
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
        *(f"{what}: {some_of(items, 3)}" for what, items in training.problems.items() if items),
        *scores.notices,
        f"Wrote {arguments.out}. Choose it on Identify, or give it to score as --model.",
    ]
    report(figures, lines, as_json=arguments.json)
