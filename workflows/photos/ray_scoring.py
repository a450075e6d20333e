"""Scoring photos on Ray Data: an actor for each GPU or share of the CPUs, and a shard per batch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shortlist.core import InputError
from shortlist.data.photos.finding import find_photos, photo_finder
from shortlist.data.scores import shards
from shortlist.data.source import Source
from shortlist.models import hub
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.labelling import labels_among
from shortlist.workflows.photos.ray_session import connected_to_ray
from shortlist.workflows.runtime.progress import SILENT, Progress

_CPUS_PER_ACTOR = 2
_FELL_BACK = "Ray has GPUs, but PyTorch could not use them all, so the CPU scored some photos."


@dataclass(frozen=True)
class Cluster:
    address: str | None = None
    """None starts Ray on this computer, on loopback."""
    actors: int | None = None
    shard_size: int = 256
    device: str = "auto"


@dataclass(frozen=True)
class Sharded:
    n_scored: int
    n_earlier: int
    n_classes: int
    actors: int
    on_gpus: bool
    unreadable: list[Unreadable]
    unmatched_folders: list[str]
    notices: list[str]


class _Scorer:
    """Lives in an actor. It writes its own shards, so that all finished work survives a kill."""

    def __init__(self, images: Path, model: str, device: str, out: Path) -> None:
        self._named, self._out = photo_finder(images), out
        self._classifier = load_classifier(model, device)

    def __call__(self, batch: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        names = batch["id"].tolist()
        encoded, unreadable = encode_photos(
            [*map(self._named, names)], self._classifier.encoder, keep_pictures=False
        )
        if encoded:
            read = [photo.position for photo in encoded]
            logits = self._classifier.logits_from(np.stack([photo.features for photo in encoded]))
            columns = {name: batch[name][read].tolist() for name in ("id", "label", "group")}
            columns["digest"] = [photo.digest for photo in encoded]
            shards.write_shard(
                self._out, columns, logits.reshape(-1, *logits.shape[-2:]).swapaxes(0, 1)
            )
        reasons = {skipped.name: skipped.reason for skipped in unreadable}
        problems = np.array([reasons.get(name, "") for name in names], object)
        on_gpu = np.full(len(names), "CPU" not in self._classifier.device_name)
        return {"id": batch["id"], "problem": problems, "on_gpu": on_gpu}


def score_on_ray(
    images: Path,
    model: str,
    out: Path,
    cluster: Cluster,
    progress: Progress = SILENT,
    table: Source | None = None,
) -> Sharded:
    """Score the photos that `out` lacks. Every machine must see the same `images` and `out`."""
    images, out, model = images.resolve(), out.resolve(), hub.canonical_name(model)
    names = [photo.name for photo in find_photos(images)]
    classifier = load_classifier(model, "cpu", progress)
    given = labels_among(names, classifier.classes, classifier.synonyms, table)
    shards.start_or_resume(out, hub.digest_of(hub.fetch(model)), classifier.classes)
    earlier = set(shards.column_in(out, "id"))
    waiting = [
        {"id": name, "label": label or "", "group": group}
        for name, label, group in zip(names, given.labels, given.specimens, strict=True)
        if name not in earlier
    ]
    unreadable, actors, on_gpus, fell_back, done = [], 0, False, False, 0
    if waiting:
        progress.step("Starting Ray")
        with connected_to_ray(cluster.address) as ray:
            actors, share = _shares(ray.cluster_resources(), cluster)
            on_gpus = "num_gpus" in share
            n_shards = -(-len(waiting) // cluster.shard_size)
            actors = min(actors, n_shards)
            results = ray.data.from_items(waiting, override_num_blocks=n_shards).map_batches(
                _Scorer,
                fn_constructor_args=(images, model, cluster.device if on_gpus else "cpu", out),
                batch_size=cluster.shard_size,
                compute=ray.data.ActorPoolStrategy(size=actors),
                **share,
            )
            try:
                for done, row in enumerate(results.iter_rows(), start=1):
                    progress.step(f"Scored {done:,} of {len(waiting):,} photos", done, len(waiting))
                    fell_back |= on_gpus and not row["on_gpu"]
                    if row["problem"]:
                        unreadable.append(Unreadable(row["id"], row["problem"]))
            except ray.exceptions.RayError as error:
                reason = str(error).strip().splitlines()[-1][:300]
                raise InputError(
                    f"A Ray worker failed: {reason} Check that every machine has Shortlist and "
                    "sees the photos, the model and the output. The same command then carries on."
                ) from error
    return Sharded(
        done - len(unreadable),
        len(earlier),
        len(classifier.classes),
        actors,
        on_gpus and not fell_back,
        sorted(unreadable, key=lambda skipped: skipped.name),
        sorted(set(given.unknown) - {""}),
        given.notices + [_FELL_BACK] * fell_back,
    )


def _shares(resources: dict[str, float], cluster: Cluster) -> tuple[int, dict[str, float]]:
    """How many actors, and what each reserves.

    >>> _shares({"CPU": 16, "GPU": 2}, Cluster()), _shares({"CPU": 8}, Cluster())
    ((2, {'num_cpus': 2, 'num_gpus': 1}), (4, {'num_cpus': 2}))
    """
    cpus, gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    if cluster.device == "mps" or (cluster.device == "cuda" and not gpus):
        raise InputError(f"Ray finds no {cluster.device} device. Use --device cpu.")
    gpus *= cluster.device != "cpu"
    actors = cluster.actors or gpus or max(1, cpus // _CPUS_PER_ACTOR)
    if actors > (most := min(cpus, gpus or cpus)):
        raise InputError(f"There is room for {most} actors, not {actors}. Ask for fewer.")
    share: dict[str, float] = {"num_cpus": min(_CPUS_PER_ACTOR, cpus // actors)}
    return actors, share | ({"num_gpus": 1} if gpus else {})
