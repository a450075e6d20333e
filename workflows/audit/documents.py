"""An audit as JSON and CSV."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from shortlist.core import InputError
from shortlist.core.audit.spot_check import CHECKED_AT_ONCE
from shortlist.core.numerics.arrays import Ints
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.workflows.audit import conclusions, findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import is_settled


def as_json(dossier: Dossier) -> dict[str, Any]:
    audit, votes, other = dossier.audit, dossier.votes, dossier.other
    ids = audit.scores.ids
    document = (
        _figures(audit, dossier)
        | review_figures(dossier)
        | {
            "duplicates": [[ids[row] for row in copies.rows] for copies in audit.copies],
            "duplicate_details": [
                {"exact": copies.exact, "conflicting": copies.conflicting, "splits": copies.splits}
                | {"settled": is_settled(dossier, copies)}
                for copies in audit.copies
            ],
            "strays": [ids[row] for row in audit.strays],
            "same_names": audit.same_names,
            "summary": conclusions.summary(dossier),
            "actions": conclusions.actions(dossier),
            "left_out": findings.left_out(audit),
            "votes": None,
            "other": None,
        }
    )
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


def review_figures(dossier: Dossier) -> dict[str, Any]:
    ids, learnt = dossier.audit.scores.ids, dossier.learnt

    def named(rows: Ints) -> list[str]:
        return [ids[row] for row in rows.tolist()]

    return {
        "queue": named(dossier.queue),
        "to_review": named(dossier.draw[:CHECKED_AT_ONCE]),
        "next_to_review": named(dossier.next_to_review),
        "n_reviewed": len(dossier.verdicts),
        "n_drawn": dossier.n_drawn,
        "likely_wrong": learnt and named(learnt.likely_wrong),
        "wrong_rate": learnt and learnt.wrong_rate,
        "wrong_rate_interval": learnt and learnt.wrong_rate_interval,
        "expected_finds": dossier.forecast and dossier.forecast.expected_finds,
        "corrected_top_1_error": dossier.corrected_error,
    }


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
        "disputed": [scores.ids[row] for row in audit.disputed],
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
    suspects, disputed, strays = set(dossier.suspects), set(audit.disputed), set(audit.strays)
    likely, learnt = set(dossier.likely_wrong.tolist()), dossier.forecast
    chances = (
        dict(zip(learnt.queue.tolist(), learnt.chances.tolist(), strict=True)) if learnt else {}
    )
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
            "disputed": str(row in disputed).lower(),
            "likely_wrong": str(row in likely).lower(),
            "wrong_chance": round(chances[row], 4) if row in chances else "",
            "stray": str(row in strays).lower(),
            **dossier.provenance_of(row),
        }
        for rank, row in enumerate(
            dict.fromkeys([*dossier.queue.tolist(), *range(len(scores))]), start=1
        )
    ]


def check_new_sheet(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may hold your reviews. Choose another name.")


def review_sheet_csv(dossier: Dossier) -> bytes:
    """The next samples to review, with two empty columns for a person to fill in."""
    audit = dossier.audit
    if not len(dossier.next_to_review):
        raise InputError("There is no label left to review. Add labels, or export the corrections.")
    return csv_bytes(
        [
            {
                "id": audit.scores.ids[row],
                "given_label": audit.label_of(row),
                "best_other_name": audit.best_other_name(row),
                "label": "",
                "decision": "",
            }
            for row in dossier.next_to_review.tolist()
        ]
    )
