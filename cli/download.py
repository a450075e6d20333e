"""Download a model now, to use it later without a connection."""

import argparse

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, terminal_progress
from shortlist.models.catalogue import BACKBONES, CARDS
from shortlist.workflows.photos.classifiers import download_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    offered = ", ".join([*CARDS, *BACKBONES])
    parser.add_argument("model", metavar="ID", help=f"a Hugging Face name, such as {offered}")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    progress = terminal_progress()
    folder = download_model(arguments.model, progress)
    progress.step("")
    figures = {"model": arguments.model, "folder": str(folder)}
    report(figures, [f"{arguments.model} is ready, in {folder}."], as_json=arguments.json)
