"""`Dossier`: an audit with a person's choices and decisions, and what follows from those."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from shortlist.core.audit.spot_check import CHECKED_AT_ONCE, WrongLabels
from shortlist.core.numerics.arrays import Ints
from shortlist.data.store.reviews import Decision
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, Order

REVIEWS_FOR_A_LINE = 30


@dataclass(frozen=True, eq=False)
class Dossier:
    audit: Audit
    false_alarms: float = 0.2
    order: Order = None
    votes: Votes | None = None
    other: TwoModels | None = None
    decisions: Mapping[int, Decision] = field(default_factory=dict)

    @property
    def pairing_notices(self) -> list[str]:
        others = [
            self.votes.people if self.votes else None,
            self.other.second if self.other else None,
        ]
        return [
            f"{audit.dataset.name}: {notice}"
            for audit in filter(None, others)
            for notice in audit.scores.notices
        ]

    def corrected_label(self, row: int) -> str:
        """Empty for a dropped sample."""
        decision = self.decisions.get(row, Decision("keep"))
        return self.audit.label_of(row) if decision.action == "keep" else decision.label

    def is_dropped(self, row: int) -> bool:
        return row in self.decisions and self.decisions[row].action == "drop"

    @cached_property
    def suspects(self) -> list[int]:
        return self.audit.suspects(self.false_alarms)

    @cached_property
    def verdicts(self) -> dict[int, bool]:
        """For each reviewed label, whether it was wrong.

        A drop says so, unless the model agrees with the label and the draw has not come near it:
        that is more likely a spare copy or a poor picture.
        """
        scores, check = self.audit.scores, self.audit.spot_check
        if check is None or not self.decisions:
            return {}
        dealt = set(check.order[: 2 * len(self.decisions) + CHECKED_AT_ONCE].tolist())
        labelled, agreed = scores.labelled, scores.best == scores.labels
        return {
            row: self.corrected_label(row) != self.audit.label_of(row)
            for row, decision in self.decisions.items()
            if labelled[row] and (decision.action != "drop" or row in dealt or not agreed[row])
        }

    @cached_property
    def learnt(self) -> WrongLabels | None:
        check = self.audit.spot_check
        return check.learn(self.verdicts) if check and self.verdicts else None

    @property
    def n_drawn(self) -> int:
        return self.learnt.n_drawn if self.learnt else 0

    @property
    def spot_check_is_done(self) -> bool:
        return self.n_drawn >= CHECKED_AT_ONCE or not len(self.undecided(self.draw))

    @property
    def draw(self) -> Ints:
        return self.audit.spot_check.order if self.audit.spot_check else np.empty(0, int)

    @property
    def queue(self) -> Ints:
        """Every labelled row, the likeliest to be wrong first."""
        if self.learnt:
            return self.learnt.queue
        return self.audit.label_check.rows if self.audit.label_check else np.empty(0, int)

    @property
    def line_is_firm(self) -> bool:
        return len(self.verdicts) >= min(REVIEWS_FOR_A_LINE, max(len(self.draw), 1))

    @cached_property
    def likely_wrong(self) -> Ints:
        """Empty until the line rests on enough reviews to act on."""
        return self.learnt.likely_wrong if self.learnt and self.line_is_firm else np.empty(0, int)

    def undecided(self, rows: Ints) -> Ints:
        return rows[~np.isin(rows, list(self.decisions))]

    @property
    def next_to_review(self) -> Ints:
        """The rest of the spot check and, after that, the top of the queue."""
        if self.spot_check_is_done:
            return self.undecided(self.queue)[:CHECKED_AT_ONCE]
        return self.undecided(self.draw)[: CHECKED_AT_ONCE - self.n_drawn]

    def is_flagged(self, row: int) -> bool:
        return row in self.likely_wrong or row in self.suspects

    def standing(self, row: int) -> str:
        """What is thought of a label that nobody has reviewed."""
        if row in self.likely_wrong:
            return "Likely wrong"
        if row in self.suspects:
            return "Suspect"
        scores = self.audit.scores
        is_disputed = scores.labels is not None and 0 <= scores.labels[row] != scores.best[row]
        return "Disputed" if is_disputed else "Not disputed"

    @cached_property
    def corrected_error(self) -> float | None:
        """Of the best name, against the labels as they stand after the decisions."""
        scores = self.audit.scores
        if scores.labels is None or not self.decisions:
            return None
        missed, counts = scores.best != scores.labels, scores.labelled.copy()
        for row, decision in self.decisions.items():
            if decision.action != "keep":
                missed[row] = (
                    scores.best[row] < 0 or scores.classes[scores.best[row]] != decision.label
                )
                counts[row] &= decision.action != "drop"
        return float(missed[counts].mean()) if counts.any() else None
