"""Score photos with a model, and write a score file."""

import argparse
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli.output import report, tell, terminal_progress
from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data import write_scores
from shortlist.data.photos.finding import find_photos
from shortlist.data.scores.shards import column_in
from shortlist.data.source import Source
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import CARDS
from shortlist.workflows.photos.ray_scoring import Cluster, score_on_ray
from shortlist.workflows.photos.scoring import score_with_each
from shortlist.workflows.wording.formatting import counted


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
        "--out",
        required=True,
        type=Path,
        metavar="FILE.npz",
        help="the score file or, with Ray, a folder for the shards",
    )
    shared.add_photo_table(parser)
    parser.add_argument(
        "--no-cache", action="store_true", help="neither use nor keep the photos' features"
    )
    shared.add_device(parser)
    parser.add_argument(
        "--engine", choices=("local", "ray"), default="local", help="default: local"
    )
    ray = parser.add_argument_group("with --engine ray")
    ray.add_argument(
        "--ray-address", metavar="HOST:PORT", help="default: start Ray on this computer"
    )
    ray.add_argument(
        "--actors", type=_count, metavar="N", help="default: one per GPU, or per two CPUs"
    )
    ray.add_argument(
        "--shard-size",
        type=_count,
        default=Cluster.shard_size,
        metavar="N",
        help=f"photos; default: {Cluster.shard_size}",
    )
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.engine == "ray":
        _run_on_ray(arguments)
        return
    if arguments.ray_address or arguments.actors:
        raise InputError("--ray-address and --actors go with --engine ray. Add that.")
    shared.check_output(arguments.out, arguments, ".npz")
    progress = terminal_progress()
    scores, runs = score_with_each(
        find_photos(arguments.images),
        arguments.model,
        progress,
        device=arguments.device,
        cache_folder=None if arguments.no_cache else Workspace.default().feature_cache,
        table=Source.if_any(arguments.labels),
    )
    progress.step("")
    scored, models = runs[0], " and ".join(run.model for run in runs)
    write_scores(scores, arguments.out)

    tell([*scores.notices, *(f"Skipped {photo}" for photo in scored.unreadable)])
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


def _run_on_ray(arguments: argparse.Namespace) -> None:
    out, images = arguments.out, arguments.images
    if len(arguments.model) > 1:
        raise InputError("Ray takes one model. Score with each, and join them with “ensemble”.")
    if out.suffix.lower() == ".npz" or out.resolve().is_relative_to(images.resolve()):
        raise InputError(f"With Ray, --out is a folder outside the photos, not {out}.")
    cluster = Cluster(
        arguments.ray_address, arguments.actors, arguments.shard_size, arguments.device
    )
    progress, table = terminal_progress(), Source.if_any(arguments.labels)
    done = score_on_ray(images, arguments.model[0], out, cluster, progress, table)
    progress.step("")
    if not done.n_scored + done.n_earlier:
        raise InputError(f"No photo could be read. {done.unreadable[0]}")
    tell([*done.notices, *(f"Skipped {photo}" for photo in done.unreadable)])
    figures = {
        "n": done.n_scored + done.n_earlier,
        "n_scored": done.n_scored,
        "n_labelled": sum(map(bool, column_in(out, "label"))),
        "n_classes": done.n_classes,
        "models": arguments.model,
        "device": "GPU" if done.on_gpus else "CPU",
        "actors": done.actors,
        "out": str(out),
        "unreadable": [asdict(skipped) for skipped in done.unreadable],
        "unmatched_folders": done.unmatched_folders,
    }
    lines = [
        f"Scored {counted(done.n_scored, 'photo')} on {counted(done.actors, 'actor')}; "
        f"{done.n_earlier:,} were there already.",
        f"Open them with: shortlist {out}",
    ]
    report(figures, lines, as_json=arguments.json)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1, not {text}")
    return int(text)
