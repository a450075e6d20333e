"""A model's scores beside people's votes, or beside another model's, for the same samples."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from shortlist.core import RULES, InputError, Regrouping, Rule, Scores, doubts
from shortlist.core.names.matching import matching_columns
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.core.numerics.intervals import Interval, paired_interval
from shortlist.core.steps.ensembles import matching_rows
from shortlist.data.dataset import Dataset
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.studies.holdout import Holdout

ALLOWED_ERROR = 0.05
QUEUE_COMPARED = 100
_CLEAR = 0.8
_BINS = 10


def aligned(other: Dataset, dataset: Dataset) -> Dataset:
    """The other's scores, with this dataset's rows, classes, ids and labels.

    Their notices say only how the two were paired.
    """
    ours, theirs = dataset.scores, other.scores
    try:
        for step in dataset.origin.steps if dataset.origin else ():
            theirs = _regrouped_alike(theirs, step)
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
    names = None if labels is None else np.array([*ours.classes, ""])[labels]
    described: dict[str, Any] = {
        "classes": ours.classes,
        "labels": names if len(set(ours.classes)) == ours.n_classes else labels,
        "ids": ours.ids,
        "groups": ours.groups,
        "notices": on_pairing,
    }
    if theirs.cut_short:
        lengths, listed, probs = theirs.to_lists()
        scores = Scores.from_lists(lengths, np.argsort(columns)[listed], probs, **described)
    else:
        scores = Scores(
            frozen(theirs.to_dense()[:, columns]), out_of_fold=theirs.out_of_fold, **described
        )
    return replace(other, scores=scores, pictures={}, all_labels=None)


def _regrouped_alike(scores: Scores, step: Regrouping) -> Scores:
    """Scores over the classes from before a merge are merged too."""
    if scores.n_classes != len(step.classes):
        return scores
    order = matching_columns(step.classes, scores.classes, need_names=False)
    targets = tuple(step.targets[column] for column in order)
    return Regrouping(scores.classes, targets, step.names).apply(scores)


@dataclass(frozen=True)
class TrueError:
    """A list's true error is the share of the votes that it leaves out."""

    rule: Rule
    mean_size: float
    expected_error: float
    true_error: float
    over_limit: float
    """The share of samples whose true error is above the one allowed."""


class Votes:
    def __init__(self, audit: Audit, votes: Dataset) -> None:
        self.model, self.people = audit, Audit(aligned(votes, audit.dataset), of_votes=True)

    @cached_property
    def correlation(self) -> float | None:
        """Spearman's, between the entropies of the scores and of the votes."""
        from scipy.stats import spearmanr

        entropies = [doubts(side.scores, "entropy") for side in (self.model, self.people)]
        return (
            float(spearmanr(entropies[0], entropies[1]).statistic)
            if all(map(np.ptp, entropies))
            else None
        )

    @cached_property
    def split(self) -> dict[str, float]:
        """The shares of samples whose best name is under 80%: for both, for one, or for neither."""
        model, people = (
            side.scores.ordered(1) < _CLEAR - 1e-6 for side in (self.model, self.people)
        )
        cells = {
            "both": model & people,
            "model_only": model & ~people,
            "people_only": ~model & people,
            "neither": ~model & ~people,
        }
        return {name: float(rows.mean()) for name, rows in cells.items()}

    @cached_property
    def by_confidence(self) -> list[tuple[float, float, int]]:
        """By bin: the best name's mean probability, its mean share of the votes, and the count."""
        columns, probs = self.model.scores.top(1)[0][:, 0], self.model.scores.ordered(1)
        shares = np.nan_to_num(self.people.scores.prob_of(columns))
        bins = np.minimum(probs * _BINS, _BINS - 1).astype(int)
        return [
            (float(probs[rows].mean()), float(shares[rows].mean()), int(rows.sum()))
            for rows in (bins == number for number in np.unique(bins))
        ]

    @cached_property
    def true_errors(self) -> list[TrueError]:
        """Each rule at two names or at 5%, fitted on one half and measured on the other."""
        holdout, votes = Holdout(self.model.scores), Holdout(self.people.scores).test.to_dense()
        found = []
        for kind in RULES.values():
            if kind.taxonomic or (kind.needs == "labels" and not self.model.has_labels):
                continue
            rule = rule_with(kind, {}, self.model.scores.n_classes)
            sets = holdout.test_sets(rule)
            errors: Floats = 1 - (votes * sets.to_mask()).sum(axis=1, dtype=np.float64)
            figures = sets.sizes, 1 - sets.mass, errors, errors > ALLOWED_ERROR + 1e-6
            found.append(TrueError(rule, *(max(0.0, float(figure.mean())) for figure in figures)))
        return found


class TwoModels:
    def __init__(self, audit: Audit, other: Dataset) -> None:
        self.first, self.second = audit, Audit(aligned(other, audit.dataset))

    @cached_property
    def same_best_name(self) -> np.ndarray:
        first, second = (audit.scores.top(1)[0][:, 0] for audit in (self.first, self.second))
        return np.asarray(first == second)

    @cached_property
    def error_difference(self) -> tuple[float, Interval] | None:
        """The first's top-1 error less the second's, with its paired interval."""
        labelled = self.first.scores.labelled
        first, second = (
            (audit.scores.label_rank > 1)[labelled] for audit in (self.first, self.second)
        )
        interval = paired_interval(first, second)
        return None if interval is None else (float(first.mean() - second.mean()), interval)

    @cached_property
    def doubted_by_both(self) -> list[int]:
        """The rows that are near the top of both queues, and for which both give one other name."""
        first, second = self.first.label_check, self.second.label_check
        if first is None or second is None:
            return []
        agreed = self.same_best_name & (self.first.scores.label_rank > 1)
        theirs = set(second.rows[:QUEUE_COMPARED].tolist())
        return [
            row for row in first.rows[:QUEUE_COMPARED].tolist() if row in theirs and agreed[row]
        ]
