"""Make a model from a checklist of names, with no photos."""

import argparse
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, terminal_progress
from shortlist.cli.reading import checklist_in
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import BIOCLIP
from shortlist.workflows.catalogue.new_models import register_model
from shortlist.workflows.training.zero_shot import zero_shot_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "checklist", metavar="CHECKLIST", type=Path, help="a table of species, or one on each line"
    )
    parser.add_argument("--out", required=True, type=Path, metavar="FOLDER", help="the model")
    parser.add_argument(
        "--backbone", metavar="ID", help=f"an open_clip model; default: {BIOCLIP.id}"
    )
    shared.add_device(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    names, out = checklist_in(arguments.checklist), arguments.out.resolve()
    progress = terminal_progress()
    classes = zero_shot_model(
        names, out, progress, backbone=arguments.backbone, device=arguments.device
    )
    progress.step("")
    register_model(Workspace.default(), out.name, out)
    line = f"Wrote {arguments.out}, which chooses among {len(classes):,} species, uncalibrated."
    report({"n_classes": len(classes), "out": str(arguments.out)}, [line], as_json=arguments.json)
