"""`Dossier`: an audit with a person's choices and decisions, and what follows from those."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from shortlist.core.audit.spot_check import CHECKED_AT_ONCE, Draw, SpotCheck, WrongLabels
from shortlist.core.numerics.arrays import Ints
from shortlist.data.store.reviews import Decision
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, Order


@dataclass(frozen=True, eq=False)
class Dossier:
    audit: Audit
    false_alarms: float = 0.2
    order: Order = None
    votes: Votes | None = None
    other: TwoModels | None = None
    log: Sequence[Decision] = ()
    """Give these through `as_reviewed_in` and `with_table`, which see that each has a place."""
    inherited_draw: Draw | None = None

    def as_reviewed_in(self, workspace: Workspace) -> Dossier:
        """With the stored decisions as they stand now, in place of any that it had."""
        if not self.audit.dataset.id:
            return self
        review = workspace.review_of(self.audit.dataset.id)
        stored = [each for each in review.decisions() if 0 <= each.row < len(self.audit.scores)]
        blank = replace(self, log=(), inherited_draw=review.inherited_draw())
        earlier = blank.with_table([each for each in stored if not each.place]).log
        return replace(blank, log=[*earlier, *(each for each in stored if each.place)])

    def with_table(self, decisions: Sequence[Decision]) -> Dossier:
        """With these added. Those without a place are the spot check's if they follow its draw."""
        drawn = self._drawn_among(decisions)
        log = list(self.log)
        for each in decisions:
            if each.place:
                log.append(each)
            elif each.action == "drop" and self._is_spare(each.row, is_drawn=each.row in drawn):
                log.append(each.made_at("spare"))
            else:
                log.append(each.made_at("spot check" if each.row in drawn else "table"))
                if each.action != "drop" and each.row in self.on_pictures and each.row not in drawn:
                    log.append(Decision(each.row, "keep").made_at("spare"))
        return replace(self, log=log)

    def _drawn_among(self, decisions: Sequence[Decision]) -> set[int]:
        if self.check is None or not decisions:
            return set()
        answers = [each.row for each in decisions if not each.place and each.action != "drop"]
        decided = {*self.on_labels, *(each.row for each in decisions)}
        end = self.check.reach(answers, decided, self.n_dealt)
        drops = {each.row for each in decisions if not each.place and each.action == "drop"}
        if end > self.n_dealt or not self.spot_check_is_done:  # A drop counts if none was skipped.
            end += len([*takewhile((drops | self.on_labels.keys()).__contains__, self.draw[end:])])
        return set(self.draw[:end].tolist()) - self.on_labels.keys()

    def _is_spare(self, row: int, *, is_drawn: bool) -> bool:
        """Whether a table drops it for its picture, and not for a wrong label."""
        if row in self.on_labels:
            return self.on_labels[row].action != "drop"
        return not (is_drawn or self.audit.is_disputed(row))

    # What stands, by row

    @cached_property
    def latest(self) -> dict[int, Decision]:
        return {each.row: each for each in self.log}

    @cached_property
    def on_labels(self) -> dict[int, Decision]:
        return {each.row: each for each in self.log if each.about == "label"}

    @cached_property
    def on_pictures(self) -> dict[int, Decision]:
        return {each.row: each for each in self.log if each.about == "picture"}

    @cached_property
    def decisions(self) -> dict[int, Decision]:
        """What becomes of each sample. A dropped picture goes, whatever was said of its label."""
        dropped = {row: each for row, each in self.on_pictures.items() if each.action == "drop"}
        return self.on_pictures | self.on_labels | dropped

    def provenance_of(self, row: int) -> dict[str, str]:
        """The last cells of a table's row. A dropped picture's label may have been reviewed."""
        if (decision := self.decisions.get(row)) is None:
            return {"where": "", "reviewed_as": ""}
        if (review := self.on_labels.get(row, decision)) is decision:
            return {"where": decision.place, "reviewed_as": ""}
        label = self._label_after(row, review)
        return {"where": f"{review.place}; {decision.place}", "reviewed_as": label}

    def corrected_label(self, row: int) -> str:
        """Empty for a dropped sample."""
        return self._label_after(row, self.decisions.get(row))

    def _label_after(self, row: int, decision: Decision | None) -> str:
        is_changed = decision is not None and decision.action != "keep"
        return decision.label if decision and is_changed else self.audit.label_of(row)

    def is_dropped(self, row: int) -> bool:
        return row in self.decisions and self.decisions[row].action == "drop"

    @cached_property
    def verdicts(self) -> dict[int, bool]:
        """For each reviewed label, whether it was wrong."""
        labelled = self.audit.scores.labelled
        return {
            row: self._label_after(row, decision) != self.audit.label_of(row)
            for row, decision in self.on_labels.items()
            if labelled[row]
        }

    # The spot check

    @cached_property
    def check(self) -> SpotCheck | None:
        own, inherited = self.audit.spot_check, self.inherited_draw
        return own.with_draw(inherited) if own and inherited else own

    @property
    def draw(self) -> Ints:
        return self.check.order if self.check else np.empty(0, int)

    @cached_property
    def n_dealt(self) -> int:
        """How far along the draw the spot check has come, skips included."""
        drawn = [each.row for each in self.log if each.place == "spot check"]
        return int(np.flatnonzero(np.isin(self.draw, drawn)).max(initial=-1)) + 1

    @cached_property
    def learnt(self) -> WrongLabels | None:
        return (
            self.check.learn(self.verdicts, self.n_dealt) if self.check and self.verdicts else None
        )

    @property
    def n_drawn(self) -> int:
        return self.learnt.n_drawn if self.learnt else 0

    @cached_property
    def still_to_draw(self) -> Ints:
        """The skipped ones come last. A dropped picture's label is checked like any other."""
        rest = np.roll(self.draw, -self.n_dealt)
        return np.asarray(rest[~np.isin(rest, list(self.on_labels))])

    @property
    def spot_check_is_done(self) -> bool:
        return self.n_drawn >= CHECKED_AT_ONCE or not len(self.still_to_draw)

    # The queue

    @cached_property
    def suspects(self) -> list[int]:
        return self.audit.suspects(self.false_alarms)

    @property
    def queue(self) -> Ints:
        """Every labelled row, the likeliest to be wrong first."""
        if self.learnt:
            return self.learnt.queue
        return self.audit.label_check.rows if self.audit.label_check else np.empty(0, int)

    @property
    def forecast(self) -> WrongLabels | None:
        """What the reviews say of the other labels, once enough of them were drawn at random."""
        return self.learnt if self.learnt and self.learnt.is_firm else None

    @cached_property
    def likely_wrong(self) -> Ints:
        return self.learnt.likely_wrong if self.learnt else np.empty(0, int)

    def undecided(self, rows: Ints) -> Ints:
        """Those whose label is still in question."""
        return rows[~np.isin(rows, [*self.on_labels, *filter(self.is_dropped, self.on_pictures)])]

    @property
    def next_to_review(self) -> Ints:
        """The rest of the spot check and, after that, the top of the queue."""
        if self.spot_check_is_done:
            return self.undecided(self.queue)[:CHECKED_AT_ONCE]
        return self.still_to_draw[: CHECKED_AT_ONCE - self.n_drawn]

    def is_flagged(self, row: int) -> bool:
        return row in self.likely_wrong or row in self.suspects

    def standing(self, row: int) -> str:
        """What is thought of a label that nobody has reviewed."""
        if row in self.likely_wrong:
            return "Likely wrong"
        if row in self.suspects:
            return "Suspect"
        return "Disputed" if self.audit.is_disputed(row) else "Not disputed"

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
