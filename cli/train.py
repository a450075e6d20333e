"""Train a model on labelled photos."""

import argparse
import warnings
from pathlib import Path

from shortlist.api.photos import train
from shortlist.cli import arguments as shared
from shortlist.cli.output import report, telling_warnings, terminal_progress
from shortlist.models.catalogue import BACKBONE, QUICKER_BACKBONE
from shortlist.models.example_photos import COLLECTIONS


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
        f"quicker, but more often wrong: {QUICKER_BACKBONE.id}",
    )
    parser.add_argument(
        "--determinations", action="store_true", help="add the photos that you have named"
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
    with telling_warnings():
        warnings.filterwarnings("ignore", "Skipped ")  # The report names those files.
        model = train(
            arguments.images,
            arguments.out,
            labels=arguments.labels,
            backbone=arguments.backbone,
            determinations=arguments.determinations,
            top_down=arguments.top_down,
            taxonomy=arguments.taxonomy,
            device=arguments.device,
            progress=terminal_progress(),
        )
    wrote = f"Wrote {arguments.out}. Choose it on Identify, or give it to score as --model."
    report(model.to_dict(), [model.to_text(), wrote], as_json=arguments.json)
