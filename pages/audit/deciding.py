"""Keeping, relabelling or dropping a sample, on a card or in the reviewer."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

import streamlit as st

from shortlist.core.numerics.arrays import Ints
from shortlist.data.store.reviews import Decision, Place
from shortlist.pages.audit.under_review import DONE, subject_of
from shortlist.ui import keeping
from shortlist.ui.cards import card_buttons, reviewer
from shortlist.ui.cards.card_buttons import Button, FormButton
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import name_html, sample_name
from shortlist.ui.pickers.name_box import name_button
from shortlist.ui.state import messages, resources
from shortlist.ui.state.walks import LastStep, QueueWalk, Walk, trail_in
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


def walk_through(dossier: Dossier, name: str, order: Ints, wanted: Collection[int]) -> Walk:
    """Undo offers this visit's own decisions, and those that were there when it began."""
    dataset_id, trail = dossier.audit.dataset.id, trail_in(f"{name} of {dossier.audit.dataset.id}")
    walk, own = QueueWalk(trail, None, order.tolist(), wanted), _undoable(dossier)
    last = next((each for each in reversed(dossier.log) if each.id in own), None)
    if last is None:
        return walk

    def undo() -> None:
        own.discard(last.id)  # If it is refused, it must not bar the way to those before it.
        resources.workspace().review_of(dataset_id).undo(last)
        walk.return_to(last.row)

    summary = f"the decision on {sample_name(dossier.audit.scores, last.row)}"
    return replace(walk, last_step=LastStep(last.id, summary, undo))


def _undoable(dossier: Dossier) -> set[str]:
    earlier = {each.id for each in dossier.log if each.place in ("spot check", "labels")}
    ids: set[str] = st.session_state.setdefault(f"undoable in {dossier.audit.dataset.id}", earlier)
    return ids


def one_by_one(dossier: Dossier, walk: Walk, status: Callable[[int], tuple[str, Place]]) -> None:
    """`status` gives a sample's heading, and the place that a decision on it is made at."""
    if (row := walk.current) is None:
        reviewer.show_end(walk, "No such sample is left in the queue.")
        return
    audit, (heading, place) = dossier.audit, status(row)
    subject = subject_of(dossier, row, heading)

    def decide(decision: Decision) -> None:
        with messages.reporting(_NOT_SAVED):
            _undoable(dossier).add(_save(dossier, decision.made_at(place)).id)
            walk.leave(row)

    others: list[Button | FormButton] = [
        Button("Keep", partial(decide, Decision(row, "keep")), "The label is right.", "k")
    ]
    if rival := audit.best_other_name(row):
        relabel = partial(decide, Decision(row, "relabel", rival))
        others.append(Button("Relabel", relabel, f"Change it to {rival}.", "r"))
    others += [
        _relabelling("Another name", dossier, row, decide, key="n"),
        Button("Drop", partial(decide, Decision(row, "drop")), "It is wrong: leave it out.", "d"),
    ]
    reviewer.show(subject, walk, lambda name: decide(_naming(audit, row, name)), others)


def review_card(dossier: Dossier, row: int, title: str, place: Place, *, marked: bool) -> str:
    audit, scores, decision = dossier.audit, dossier.audit.scores, dossier.decisions.get(row)
    of_pictures = Decision(row, "keep").made_at(place).about == "picture"
    if decision and (decision.about, decision.action) == ("picture", "keep") and not of_pictures:
        decision = None  # Its label is still in question.
    sample, classes = scores.take([row]), scores.classes
    name, picture = sample_name(audit.scores, row), audit.dataset.pictures.get(row)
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

    def decide(made: Decision) -> None:
        with messages.reporting(_NOT_SAVED):
            _save(dossier, made.made_at(place))

    keep = Button("Keep", partial(decide, Decision(row, "keep")))
    drop = Button("Drop", partial(decide, Decision(row, "drop")))
    buttons: list[Button | FormButton] = [keep, _relabelling("Relabel", dossier, row, decide), drop]
    if decision is not None:
        buttons = [Button("Undo", partial(_undo, dossier, decision))]
        # A spare copy goes without taking back what was said of its label.
        buttons += [drop] * (of_pictures and decision.action != "drop")
    latest = dossier.latest.get(row)
    return card + card_buttons.html((audit.dataset.id, row, place, latest and latest.id), *buttons)


def _save(dossier: Dossier, decision: Decision) -> Decision:
    review = resources.workspace().review_of(dossier.audit.dataset.id)
    return review.decide(decision, over=dossier.latest.get(decision.row))


def _undo(dossier: Dossier, decision: Decision) -> None:
    with messages.reporting("Nothing was taken back."):
        resources.workspace().review_of(dossier.audit.dataset.id).undo(decision)


def _naming(audit: Audit, row: int, name: str) -> Decision:
    return Decision(row, "keep") if name == audit.label_of(row) else Decision(row, "relabel", name)


def _relabelling(
    title: str, dossier: Dossier, row: int, decide: Callable[[Decision], None], key: str = ""
) -> FormButton:
    audit, label = dossier.audit, dossier.audit.label_of(row)

    def names() -> list[str]:
        known = [
            *likeliest_first(audit.scores, row),
            *(made.label for made in dossier.decisions.values()),
        ]
        return sorted(known, key=lambda name: name == label)

    subject = f"{sample_name(audit.scores, row)}, now {label or 'without a label'}"
    return name_button(
        title,
        subject,
        names,
        lambda name, _: decide(_naming(audit, row, name)),
        of_plants=False,
        key=key,
    )


def with_latest_decisions(
    dossier: Dossier, write: Callable[[Dossier], bytes]
) -> Callable[[], bytes]:
    """For a download. Another tab may have decided more since this page was drawn."""
    workspace = resources.workspace()
    return lambda: write(dossier.as_reviewed_in(workspace))
