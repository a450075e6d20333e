"""Putting two datasets' scores on the same rows and columns."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from shortlist.core import InputError, Regrouping, Scores
from shortlist.core.names.class_names import some_of
from shortlist.core.names.matching import NameIndex, matching_columns
from shortlist.core.names.sample_ids import IdIndex
from shortlist.core.numerics.arrays import Ints, frozen
from shortlist.core.steps.ensembles import BY_POSITION, matching_rows
from shortlist.data.dataset import Dataset


def aligned(other: Dataset, dataset: Dataset, notices: Sequence[str] = ()) -> Dataset:
    """The other's scores, with this dataset's rows, classes, ids and labels.

    Their notices say only how the two were paired.
    """
    ours, theirs = dataset.scores, other.scores
    try:
        for step in dataset.origin.steps if dataset.origin else ():
            theirs = _regrouped_alike(theirs, step)
        if theirs.n_classes != ours.n_classes:
            raise InputError(
                f"It has {theirs.n_classes:,} classes, not {ours.n_classes:,}. Use scores over the "
                "same classes."
            )
        columns = list(matching_columns(theirs.classes, ours.classes, need_names=False))
        rows, on_pairing = matching_rows(theirs, ours)
    except InputError as error:
        raise InputError(f"{other.name} does not match {dataset.name}. {error}") from error
    theirs, labels = theirs.take(rows), ours.labels
    if theirs.labels is not None and labels is not None:
        clash = theirs.labelled & ours.labelled & (np.argsort(columns)[theirs.labels] != labels)
        if 2 * clash.sum() > ours.labelled.sum():
            raise InputError(
                f"Most labels of {other.name} differ from those of {dataset.name}, so they are "
                "not the same samples in the same order. Give both the same ids."
            )
    names = None if labels is None else _label_names(ours, ours.classes)
    described: dict[str, Any] = {
        "classes": ours.classes,
        "labels": names if len(set(ours.classes)) == ours.n_classes else labels,
        "ids": ours.ids,
        "groups": ours.groups,
        "notices": [*notices, *on_pairing],
    }
    scores = _moved(theirs, np.argsort(columns), **described).with_columns(ours.columns)
    return replace(other, scores=scores, pictures={}, all_labels=None)


def _regrouped_alike(scores: Scores, step: Regrouping) -> Scores:
    """Scores over the classes from before a merge are merged too."""
    if scores.n_classes != len(step.classes):
        return scores
    order = matching_columns(step.classes, scores.classes, need_names=False)
    targets = tuple(step.targets[column] for column in order)
    return Regrouping(scores.classes, targets, step.names).apply(scores)


def on_common_ground(dataset: Dataset, other: Dataset) -> tuple[Dataset, Dataset, Ints] | None:
    """Both over the samples that they share and the classes that either has, and the first's rows.

    That suits a model and its retrained successor. None, unless most of the smaller one is shared.
    """
    ours, theirs = dataset.scores, other.scores
    rows = dict(enumerate(range(len(ours)))) if len(ours) == len(theirs) else {}
    if ours.has_ids and theirs.has_ids:
        rows, _ = IdIndex(theirs.ids).match_moved(ours.ids)
    index, classes, columns = NameIndex(ours.classes), list(ours.classes), []
    for name in theirs.classes:
        found = index.columns(name)
        columns.append(found[0] if found else len(classes))
        classes += [] if found else [name]
    n_shared = ours.n_classes + theirs.n_classes - len(classes)
    if (
        2 * len(set(rows.values())) <= min(len(ours), len(theirs))
        or 2 * n_shared <= min(ours.n_classes, theirs.n_classes)
        or len(set(columns)) < len(columns)
        or len(set(classes)) < len(classes)
        or all(map(str.isdecimal, classes))
    ):
        return None

    notices = []
    if len(rows) < max(len(ours), len(theirs)):
        notices.append(f"They are compared on the {len(rows):,} samples that both have.")
    if not (ours.has_ids and theirs.has_ids):
        notices.append(BY_POSITION)
    lacking = sorted(set(ours.classes) - {classes[column] for column in columns})
    for side, names in ((dataset, classes[ours.n_classes :]), (other, lacking)):
        if names:
            notices.append(f"{side.name} lacks {some_of(names)}, so it is wrong about those.")
    ours, theirs = ours.take(list(rows)), theirs.take(list(rows.values()))
    our_names = _label_names(ours, ours.classes)
    their_names = _label_names(theirs, [classes[column] for column in columns])
    # A photo of a species that this model lacks had no label here.
    is_new = np.isin(their_names, classes[ours.n_classes :])
    our_names = np.where((our_names == "") & is_new, their_names, our_names)
    shared: dict[str, Any] = {"classes": classes, "ids": ours.ids, "groups": ours.groups}
    first = _moved(ours, np.arange(ours.n_classes), labels=our_names, **shared)
    first = first.with_columns(ours.columns)
    second = _moved(theirs, np.array(columns), labels=their_names, **shared)
    first_dataset = Dataset(dataset.id, dataset.name, dataset.provenance, first)
    return (
        first_dataset,
        aligned(replace(other, scores=second), first_dataset, notices),
        np.array(list(rows)),
    )


def all_on_common_ground(
    dataset: Dataset, others: Sequence[Dataset]
) -> tuple[list[Dataset], Ints] | None:
    """As `on_common_ground`, for several. The first comes first."""
    rows, moved = np.arange(len(dataset.scores)), []
    # Each narrows the ground, so the earlier ones are moved again once it is settled.
    for other in (*others, *others[:-1]):
        if (common := on_common_ground(dataset, other)) is None:
            return None
        dataset, rows = common[0], rows[common[2]]
        moved.append(common[1])
    return [dataset, *moved[len(others) :], moved[len(others) - 1]], rows


def _label_names(scores: Scores, classes: Sequence[str]) -> np.ndarray:
    columns = np.full(len(scores), -1) if scores.labels is None else scores.labels
    return np.array([*classes, ""])[columns]


def _moved(scores: Scores, columns: Ints, **described: Any) -> Scores:
    """With each class in the given column, and nothing in any other."""
    if scores.cut_short:
        lengths, listed, probs = scores.to_lists()
        return Scores.from_lists(lengths, columns[listed], probs, **described)
    dense = scores.to_dense()
    matrix = np.zeros((len(scores), len(described["classes"])), dense.dtype)
    matrix[:, columns] = dense
    return Scores(frozen(matrix), out_of_fold=scores.out_of_fold, **described)
