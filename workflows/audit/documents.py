"""An audit as JSON and CSV, and a review as a corrected table of labels."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from shortlist.data.store.reviews import Decision
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.workflows.audit import findings
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, Order


@dataclass(frozen=True, eq=False)
class Dossier:
    """An audit with the choices and the extras that go into its documents."""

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


def as_json(dossier: Dossier) -> dict[str, Any]:
    audit, votes, other = dossier.audit, dossier.votes, dossier.other
    ids = audit.scores.ids
    document = _figures(audit, dossier) | {
        "duplicates": [[ids[row] for row in copies.rows] for copies in audit.copies],
        "duplicate_details": [
            {"exact": copies.exact, "conflicting": copies.conflicting} for copies in audit.copies
        ],
        "same_names": audit.same_names,
        "summary": findings.summary(audit, dossier.false_alarms, dossier.order),
        "actions": findings.actions(audit, dossier.false_alarms, dossier.order),
        "left_out": findings.left_out(audit),
        "votes": None,
        "other": None,
    }
    if votes is not None:
        document["votes"] = _figures(votes.people, dossier) | {
            "correlation": votes.correlation,
            "divided": votes.split,
            "rules": [
                vars(measured)
                | {"rule": measured.rule.name, "parameters": measured.rule.parameters}
                for measured in votes.true_errors
            ],
        }
    if other is not None:
        difference, interval = other.error_difference or (None, None)
        document["other"] = _figures(other.second, dossier) | {
            "same_best_name": float(other.same_best_name.mean()),
            "error_difference": difference,
            "error_difference_interval": interval,
            "doubted_by_both": [ids[row] for row in other.doubted_by_both],
        }
    return document


def figures_json(dossier: Dossier) -> bytes:
    return json.dumps(as_json(dossier), allow_nan=False).encode()


def _figures(audit: Audit, dossier: Dossier) -> dict[str, Any]:
    scores, check, merges = audit.scores, audit.label_check, audit.merges(dossier.order)
    return {
        "n": len(scores),
        "n_labelled": audit.top_1.n_labelled,
        "n_classes": scores.n_classes,
        "basis": audit.top_1.basis,
        "top_1_error": audit.top_1.error,
        "top_1_error_interval": audit.top_1.error_interval,
        "expected_top_1_error": audit.top_1.expected_error,
        "lengths": [asdict(length) for length in audit.lengths],
        "k": audit.gain.k,
        "gain": audit.gain.gain,
        "gain_interval": audit.gain.gain_interval,
        "expected_gain": audit.gain.expected_gain,
        "dispersion": audit.dispersion,
        "ece": audit.reliability and audit.reliability.ece,
        "looks_trained_on": audit.looks_trained_on,
        "classes": [vars(summary) for summary in audit.classes],
        "merges": [merge.classes for merge in merges],
        "merge_details": [vars(merge) for merge in merges],
        "false_alarms": dossier.false_alarms,
        "suspects": [scores.ids[row] for row in audit.suspects(dossier.false_alarms)],
        "queue": [scores.ids[row] for row in check.rows.tolist()] if check else [],
        "temperature": check and check.temperature,
        "noise_rate": check and check.noise_rate,
        "n_impossible": check and check.n_impossible,
    }


def samples_csv(dossier: Dossier) -> bytes:
    return csv_bytes(sample_rows(dossier))


def sample_rows(dossier: Dossier) -> list[dict[str, object]]:
    """Every sample, in the queue's order, and then those without a place in it."""
    audit, scores, check = dossier.audit, dossier.audit.scores, dossier.audit.label_check
    queued = (
        dict(zip(check.rows.tolist(), check.label_probs.tolist(), strict=True)) if check else {}
    )
    suspects = set(audit.suspects(dossier.false_alarms))
    copy_group = {
        row: number for number, copies in enumerate(audit.copies, 1) for row in copies.rows
    }
    best, probs = (part[:, 0].tolist() for part in scores.top(1))
    return [
        {
            "id": scores.ids[row],
            "rank": rank if row in queued else "",
            "suspect": str(row in suspects).lower(),
            "label": audit.label_of(row),
            "label_probability": float(f"{queued[row]:.6g}") if row in queued else "",
            "best_name": scores.classes[best[row]] if best[row] >= 0 else "",
            "best_probability": float(f"{probs[row]:.6g}"),
            "list_size": int(audit.list_sizes[row]),
            "copy_group": copy_group.get(row, ""),
            "new_label": dossier.decisions[row].label if row in dossier.decisions else "",
            "decision": dossier.decisions[row].action if row in dossier.decisions else "",
        }
        for rank, row in enumerate(dict.fromkeys([*queued, *range(len(scores))]), start=1)
    ]


def corrected_labels_csv(audit: Audit, decisions: Mapping[int, Decision]) -> bytes:
    """Every sample in its own order. A dropped one has no label."""
    rows = []
    for row, sample in enumerate(audit.scores.ids):
        given, decision = audit.label_of(row), decisions.get(row)
        label = given if decision is None or decision.action == "keep" else decision.label
        action = decision.action if decision else ""
        rows.append({"id": sample, "label": label, "original_label": given, "decision": action})
    return csv_bytes(rows)
