"""Score photos with a model, and write a score file."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, terminal_progress
from shortlist.core import combine
from shortlist.core.names import matching_columns, some_of
from shortlist.data import write_scores
from shortlist.data.photos import find_photos
from shortlist.data.source import Source
from shortlist.data.workspace import Workspace
from shortlist.models.catalogue import CARDS
from shortlist.workflows.classifiers import load_classifier
from shortlist.workflows.formatting import counted
from shortlist.workflows.score import ScoredPhotos, score_photos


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
        action="append",
        metavar="ID_OR_FOLDER",
        help="a model that you trained, or a timm or transformers classifier on Hugging Face or "
        f"in a folder ({offered}); repeat it for an ensemble",
    )
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE.npz", help="the score file"
    )
    shared.add_photo_table(parser)
    parser.add_argument(
        "--no-cache", action="store_true", help="neither use nor keep the photos' features"
    )
    shared.add_device(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    shared.check_output(arguments.out, ".npz", arguments)
    photos = find_photos(arguments.images)
    progress = terminal_progress()
    runs: list[ScoredPhotos] = []
    for model in arguments.model:
        classifier = load_classifier(model, arguments.device, progress)
        if runs:
            matching_columns(runs[0].required_scores().classes, classifier.classes, need_names=True)
        runs.append(
            score_photos(
                photos,
                classifier,
                progress,
                keep_pictures=False,
                cache_folder=None if arguments.no_cache else Workspace.default().feature_cache,
                table=arguments.labels and Source.at(arguments.labels),
            )
        )
    progress.step("")
    scored, models = runs[0], " and ".join(run.model for run in runs)
    parts = [run.required_scores() for run in runs]
    scores = combine(parts) if len(parts) > 1 else parts[0]
    write_scores(scores, arguments.out)

    for skipped in scored.unreadable:
        print(f"Skipped {skipped}", file=sys.stderr)
    n_labelled = int(scores.labelled.sum())
    lines = [
        f"Scored {counted(len(scores), 'photo')} with {models} on the {scored.device}.",
        f"{n_labelled:,} took a label from {arguments.labels or 'the name of their folder'}.",
    ]
    if scored.unmatched_folders:
        lines.append(f"Not among the model's classes: {some_of(scored.unmatched_folders)}.")
    figures = {
        "n": len(scores),
        "n_labelled": n_labelled,
        "n_classes": scores.n_classes,
        "models": [run.model for run in runs],
        "device": scored.device,
        "out": str(arguments.out),
        "unreadable": [asdict(skipped) for skipped in scored.unreadable],
        "unmatched_folders": scored.unmatched_folders,
    }
    report(figures, [*lines, f"Wrote {arguments.out}."], as_json=arguments.json)
