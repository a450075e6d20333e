"""Keeping, relabelling or dropping a sample, on a card or in the reviewer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from shortlist.core.numerics.arrays import Ints
from shortlist.data.store.reviews import Decision
from shortlist.pages.audit.under_review import DONE, sample_name, subject_of
from shortlist.ui import keeping
from shortlist.ui.cards import card_buttons, reviewer
from shortlist.ui.cards.card_buttons import Button
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import name_html
from shortlist.ui.pickers.name_box import ask_for_name
from shortlist.ui.state import messages, resources
from shortlist.ui.state.history import Deal, Deed, history_of
from shortlist.workflows.audit import corrections, label_findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.identify.name_search import likeliest_first

_NOT_SAVED = "The decision was not saved."


def show_tally(dossier: Dossier) -> None:
    st.caption(
        f"{label_findings.tally(dossier)} {keeping.decisions()} Your files are never changed."
    )


def download_labels(dossier: Dossier, corrected: Callable[[Dossier], Dossier] = replace) -> None:
    st.download_button(
        "Download the corrected labels (CSV)",
        with_latest_decisions(dossier, lambda now: corrections.labels_csv(corrected(now))),
        "corrected-labels.csv",
        on_click="ignore",
        icon=":material/download:",
    )


def one_by_one(
    dossier: Dossier, order: Ints, status: Callable[[int], str], *, decided: bool = False
) -> None:
    """Deals the undecided samples in this order, or else the decided ones."""
    audit, history = dossier.audit, history_of(dossier.audit.dataset.id)
    wanted = dossier.decisions if decided else set(dossier.undecided(order).tolist())
    walk = Deal(history, order.tolist(), wanted)
    if (row := walk.current) is None:
        reviewer.show_end(walk, "No such sample is left in the queue.")
        return
    subject, before = subject_of(dossier, row, status(row)), dossier.decisions.get(row)
    review = resources.workspace().review_of(audit.dataset.id)

    def undo() -> None:
        review.decide(row, before)
        walk.return_to(row)

    def decide(decision: Decision) -> None:
        with messages.reporting(_NOT_SAVED):
            review.decide(row, decision)
            history.add(Deed((row, decision), f"the decision on {subject.title}", undo))
            walk.leave(row)

    others = [Button("Keep", partial(decide, Decision("keep")), "The label is right.", "k")]
    if rival := audit.best_other_name(row):
        relabel = partial(decide, Decision("relabel", rival))
        others.append(Button("Relabel", relabel, f"Change it to {rival}.", "r"))
    others += [
        Button("Another name", partial(_relabel, audit, row, subject.title, decide), key="n"),
        Button("Drop", partial(decide, Decision("drop")), "Leave it out of the dataset.", "d"),
    ]
    reviewer.show(subject, walk, lambda name: decide(_naming(audit, row, name)), others)


def review_card(dossier: Dossier, row: int, title: str, *, marked: bool) -> str:
    audit, scores, decision = dossier.audit, dossier.audit.scores, dossier.decisions.get(row)
    sample, classes = scores.take([row]), scores.classes
    name, picture = sample_name(audit, row), audit.dataset.pictures.get(row)
    columns, probs = (part[0] for part in sample.top(2))
    card = render(
        "review",
        title=title,
        marked=marked,
        name=name,
        jpeg=picture,
        label=name_html(audit.label_of(row), classes),
        label_probability=None if sample.labels is None else float(sample.label_prob[0]),
        guesses=[
            (name_html(classes[column], classes), probability)
            for column, probability in zip(columns, probs, strict=True)
            if probability >= 0.005
        ],
        done=decision and DONE[decision.action],
        new_label=decision and name_html(decision.label, classes),
    )
    decide = partial(_decide, audit.dataset.id, row)
    buttons = [
        Button("Keep", partial(decide, Decision("keep"))),
        Button("Relabel", partial(_relabel, audit, row, name, decide)),
        Button("Drop", partial(decide, Decision("drop"))),
    ]
    if decision is not None:
        buttons = [Button("Undo", partial(decide, None))]
    return card + card_buttons.html((audit.dataset.id, row), *buttons)


def _decide(dataset_id: str, row: int, decision: Decision | None) -> None:
    with messages.reporting(_NOT_SAVED):
        resources.workspace().review_of(dataset_id).decide(row, decision)


def _naming(audit: Audit, row: int, name: str) -> Decision:
    return Decision("keep") if name == audit.label_of(row) else Decision("relabel", name)


def _relabel(audit: Audit, row: int, sample: str, decide: Callable[[Decision], None]) -> None:
    dataset, label = audit.dataset, audit.label_of(row)
    with messages.reporting("It cannot be relabelled."):
        decisions = resources.workspace().review_of(dataset.id).decisions()
        names = [*likeliest_first(audit.scores, row), *(made.label for made in decisions.values())]
        ask_for_name(
            "Relabel",
            f"{sample}, now {label or 'without a label'}",
            list(filter(None, [dataset.pictures.get(row)])),
            sorted(names, key=lambda name: name == label),
            lambda name: decide(_naming(audit, row, name)),
        )


def with_latest_decisions(
    dossier: Dossier, write: Callable[[Dossier], bytes]
) -> Callable[[], bytes]:
    """For a download. Another tab may have decided more since this page was drawn."""
    review = resources.workspace().review_of(dossier.audit.dataset.id)
    return lambda: write(replace(dossier, decisions=review.decisions()))
