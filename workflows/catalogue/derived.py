"""Datasets made from other datasets, which keep what belongs to their samples."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import numpy as np

from shortlist.core import InputError, Regrouping, Scores, SpotCheck, Taxonomy, combine
from shortlist.core.names.class_names import MERGED_BY, some_of
from shortlist.core.steps.ensembles import matching_rows
from shortlist.data.dataset import Dataset, Origin
from shortlist.data.photos.pictures import all_pictures
from shortlist.data.store.workspace import Workspace


def regrouped(dataset: Dataset, step: Regrouping, name: str, provenance: str) -> Dataset:
    labels = dataset.all_labels
    if labels is not None:
        labels = np.array([*step.targets, -1])[labels]
    origin = Origin(dataset.id, (*(dataset.origin.steps if dataset.origin else ()), step))
    scores = step.apply(dataset.scores)
    return Dataset(
        "",
        name,
        provenance,
        scores,
        dataset.pictures,
        all_labels=labels,
        origin=origin,
        features=dataset.features,
    )


def rolled_up(dataset: Dataset, taxonomy: Taxonomy, rank: str) -> Dataset:
    provenance = f"{dataset.name}, with its classes added up by {rank}."
    name, step = f"{dataset.name} by {rank}", taxonomy.roll_up(rank)
    return regrouped(dataset, step, name, " ".join([provenance, *taxonomy.notes]))


def add_rolled_up(workspace: Workspace, dataset: Dataset, taxonomy: Taxonomy, rank: str) -> str:
    return _add_regrouped(workspace, dataset, rolled_up(dataset, taxonomy, rank))


def add_merged(workspace: Workspace, dataset: Dataset, groups: Sequence[Sequence[int]]) -> str:
    """The dataset with each group of columns as one class. A later one may contain an earlier."""
    classes = dataset.scores.classes
    names = list(classes)
    for group in groups:
        for column in group:
            names[column] = MERGED_BY.join(classes[member] for member in group)
    merged = [name for name in dict.fromkeys(names) if name not in classes]
    made = regrouped(
        dataset,
        Regrouping.renaming(classes, names),
        f"{dataset.name.removesuffix(', merged')}, merged",
        f"{dataset.name}, with these classes merged: {some_of(merged)}.",
    )
    return _add_regrouped(workspace, dataset, made)


def _add_regrouped(workspace: Workspace, dataset: Dataset, made: Dataset) -> str:
    made_id = workspace.add_dataset(
        made.name,
        made.scores,
        made.provenance,
        pictures=all_pictures(dataset.pictures, len(dataset.scores)),
        features=made.features() if made.features and not made.scores.has_features else None,
        all_labels=made.all_labels,
        origin=made.origin,
    )
    step = cast(Regrouping, made.scores.steps[-1])
    new_name = {old: step.names[at] for old, at in zip(step.classes, step.targets, strict=True)}
    original = workspace.review_of(dataset.id)
    draw = original.inherited_draw()
    if draw is None and dataset.scores.labels is not None:
        draw = SpotCheck(dataset.scores).draw
    workspace.review_of(made_id).inherit(original, draw, new_name)
    return made_id


def add_combined(workspace: Workspace, members: Sequence[Dataset]) -> str:
    scores, pictures = combine([member.scores for member in members]), dict[int, bytes]()
    for member in reversed(members):
        member_pictures = all_pictures(member.pictures, len(scores))
        rows = matching_rows(member.scores, scores)[0].tolist()
        pictures |= {
            row: member_pictures[theirs]
            for row, theirs in enumerate(rows)
            if theirs in member_pictures
        }
    provenance = f"An ensemble of: {'; '.join(member.name for member in members)}."
    return workspace.add_dataset(
        f"{members[0].name} ensemble", scores, provenance, pictures=pictures
    )


def add_relabelled_or_new(workspace: Workspace, name: str, scores: Scores, provenance: str) -> str:
    """Scores that are stored already, though with other labels, bring their pictures with them."""
    for dataset_id in workspace.items("dataset"):
        if 0 < len(workspace.pictures_of(dataset_id)) <= len(scores):
            with suppress(InputError):  # It may be the damaged one that this is to repair.
                if _same_samples((twin := workspace.open_dataset(dataset_id)).scores, scores):
                    pictures = all_pictures(twin.pictures, len(scores))
                    return workspace.add_dataset(name, scores, provenance, pictures=pictures)
    return workspace.add_dataset(name, scores, provenance)


def _same_samples(one: Scores, other: Scores) -> bool:
    return one.ids == other.ids and all(map(np.array_equal, one.top(1), other.top(1)))
