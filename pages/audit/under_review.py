"""A sample of the audit's queue, as the reviewer shows it."""

import numpy as np

from shortlist.ui.cards.reviewer import Choice, Subject
from shortlist.ui.cards.sample_cards import name_html, sample_name
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier

DONE = {"keep": "Kept", "relabel": "Relabelled as", "drop": "Dropped"}
_GUESSES, _REFERENCES = 3, 3


def subject_of(dossier: Dossier, row: int, status: str) -> Subject:
    audit, scores, decision = dossier.audit, dossier.audit.scores, dossier.on_labels.get(row)
    label, sample = audit.label_of(row), scores.take([row])
    probabilities = dict(zip(scores.classes, sample.to_dense()[0].tolist(), strict=True))
    guesses = [scores.classes[at] for at in sample.top(_GUESSES)[0][0] if at >= 0]
    is_spare = dossier.is_dropped(row) and dossier.decisions[row].about == "picture"
    new_label = decision.label if decision else ""
    remarks = {audit.best_other_name(row): "best other name", label: "its label"}
    return Subject(
        audit.dataset.id,
        row,
        sample_name(audit.scores, row),
        f"{DONE[decision.action]} {new_label}" if decision else status,
        False,
        ["Is the label right? Relabel takes the best other name."]
        + ["The picture stays dropped either way."] * is_spare,
        audit.dataset.pictures.get(row),
        [
            Choice(
                name,
                name_html(name, scores.classes),
                probabilities.get(name),
                remarks.get(name, ""),
                _references(audit, name, row),
                pinned=name in remarks,
            )
            for name in dict.fromkeys(filter(None, [label, *guesses, new_label]))
        ],
        new_label or label,
    )


def _references(audit: Audit, name: str, besides: int) -> list[bytes]:
    """The other samples of this label that the model is surest of."""
    scores = audit.scores
    if name not in scores.classes:
        return []
    rows = np.flatnonzero((scores.labels == scores.classes.index(name)) & (scores.label_rank == 1))
    rows = rows[rows != besides]
    surest = rows[np.argsort(-scores.label_prob[rows])[:_REFERENCES]].tolist()
    return list(filter(None, map(audit.dataset.pictures.get, surest)))
