"""A model's scores beside people's votes, or beside another model's, for the same samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shortlist.core import RULES, InputError, Rule, doubts
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.core.numerics.intervals import Interval, paired_interval
from shortlist.core.studies.holdout import Holdout
from shortlist.data.dataset import Dataset
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.studies.alignment import aligned, on_common_ground

ALLOWED_ERROR = 0.05
QUEUE_COMPARED = 100
_CLEAR = 0.8
_BINS = 10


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
        columns, probs = self.model.scores.best, self.model.scores.ordered(1)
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
        self.first = audit
        self.rows: Ints = np.arange(len(audit.scores))
        """The audited dataset's, for the samples that are compared."""
        try:
            other = aligned(other, audit.dataset)
        except InputError:
            if (common := on_common_ground(audit.dataset, other)) is None:
                raise
            first, other, self.rows = common
            self.first = Audit(first)
        self.second = Audit(other)

    @cached_property
    def same_best_name(self) -> np.ndarray:
        first, second = (audit.scores.best for audit in (self.first, self.second))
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
        ours = first.rows[:QUEUE_COMPARED].tolist()
        return [int(self.rows[row]) for row in ours if row in theirs and agreed[row]]
