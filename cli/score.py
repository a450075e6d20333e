"""Score photos with a pretrained model, and write a score file."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, terminal_progress
from shortlist.data import write_scores
from shortlist.data.photos import find_photos
from shortlist.models.catalogue import CARDS
from shortlist.models.devices import DEVICES
from shortlist.workflows.classifiers import load_classifier
from shortlist.workflows.score import score_photos
from shortlist.workflows.wording import counted, some_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "images",
        metavar="IMAGES",
        type=Path,
        help="a folder, a zip or one photo; sub-folders named after classes give labels",
    )
    offered = "; ".join(f"{card.subject.lower()}: {card.id}" for card in CARDS.values())
    parser.add_argument(
        "--model",
        required=True,
        metavar="ID_OR_FOLDER",
        help=f"a timm or transformers classifier on Hugging Face or in a folder ({offered})",
    )
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE.npz", help="the score file"
    )
    parser.add_argument("--device", choices=DEVICES, default="auto", help="default: auto")
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    shared.check_output(arguments.out, ".npz")
    photos = find_photos(arguments.images)
    progress = terminal_progress()
    classifier = load_classifier(arguments.model, arguments.device, progress)
    scored = score_photos(photos, classifier, progress, keep_pictures=False)
    progress.step("")
    scores = scored.required_scores()
    write_scores(scores, arguments.out)

    for skipped in scored.unreadable:
        print(f"Skipped {skipped}", file=sys.stderr)
    n_labelled = int(scores.labelled.sum())
    lines = [
        f"Scored {counted(len(scores), 'photo')} with {scored.model} on the {scored.device}.",
        f"{n_labelled:,} took a label from their folder's name.",
    ]
    if scored.unmatched_folders:
        lines.append(f"Not among the model's classes: {some_of(scored.unmatched_folders)}.")
    figures = {
        "n": len(scores),
        "n_labelled": n_labelled,
        "n_classes": scores.n_classes,
        "model": scored.model,
        "device": scored.device,
        "out": str(arguments.out),
        "unreadable": [asdict(skipped) for skipped in scored.unreadable],
        "unmatched_folders": scored.unmatched_folders,
    }
    report(figures, [*lines, f"Wrote {arguments.out}."], as_json=arguments.json)
