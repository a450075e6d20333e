"""A sample of the audit's queue, as the reviewer shows it."""

import numpy as np

from shortlist.ui.cards.reviewer import Choice, Subject
from shortlist.ui.cards.sample_cards import name_html
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.documents import Dossier

DONE = {"keep": "Kept", "relabel": "Relabelled as", "drop": "Dropped"}
_GUESSES, _REFERENCES = 3, 3


def standing(place_in_queue: int, is_suspect: bool) -> str:
    return f"{place_in_queue + 1:,}. {'Suspect' if is_suspect else 'Could be ambiguity'}"


def sample_name(audit: Audit, row: int) -> str:
    return "Row " * (not audit.scores.has_ids) + audit.scores.ids[row]


def subject_of(dossier: Dossier, row: int, place_in_queue: int) -> Subject:
    audit, scores, decision = dossier.audit, dossier.audit.scores, dossier.decisions.get(row)
    label, sample = audit.label_of(row), scores.take([row])
    probabilities = dict(zip(scores.classes, sample.to_dense()[0].tolist(), strict=True))
    guesses = [scores.classes[at] for at in sample.top(_GUESSES)[0][0] if at >= 0]
    new_label = decision.label if decision else ""
    is_suspect = place_in_queue < len(audit.suspects(dossier.false_alarms))
    status = standing(place_in_queue, is_suspect)
    return Subject(
        audit.dataset.id,
        row,
        sample_name(audit, row),
        f"{DONE[decision.action]} {new_label}" if decision else status,
        is_suspect and not decision,
        ["Confirm keeps the label, or changes it to the name that you chose."],
        audit.dataset.pictures.get(row),
        [
            Choice(
                name,
                name_html(name, scores.classes),
                probabilities.get(name),
                "its label" * (name == label),
                _references(audit, name),
            )
            for name in dict.fromkeys(filter(None, [label, *guesses, new_label]))
        ],
        new_label or label,
    )


def _references(audit: Audit, name: str) -> list[bytes]:
    """The samples of this label that the model is surest of."""
    scores = audit.scores
    if name not in scores.classes:
        return []
    rows = np.flatnonzero((scores.labels == scores.classes.index(name)) & (scores.label_rank == 1))
    surest = rows[np.argsort(-scores.label_prob[rows])[:_REFERENCES]].tolist()
    return list(filter(None, map(audit.dataset.pictures.get, surest)))
