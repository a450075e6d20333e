"""The review queue and the copies: keep, relabel or drop."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from shortlist.data.store.reviews import Decision
from shortlist.pages.audit.under_review import DONE, sample_name, standing, subject_of
from shortlist.ui import controls, layout, navigation
from shortlist.ui.cards import card_buttons, reviewer
from shortlist.ui.cards.card_buttons import Button
from shortlist.ui.cards.gallery import grid, show_cards
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import name_html
from shortlist.ui.pickers.name_box import ask_for_name
from shortlist.ui.state import messages, resources
from shortlist.ui.state.history import Deed, Walk, history_of
from shortlist.workflows.audit import findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.documents import Dossier, corrected_labels_csv
from shortlist.workflows.identify.name_search import likeliest_first

_GROUPS_PER_PAGE = 6
_MOST_IN_A_GROUP = 12
_NOT_SAVED = "The decision was not saved."


def show(dossier: Dossier) -> None:
    audit, check = dossier.audit, dossier.audit.label_check
    layout.headline(findings.labels(audit, dossier.false_alarms), findings.labels_basis(audit))
    if check is None:
        navigation.DATA.link("Load the scores again with labels")
        return
    slider, filters = st.columns(2, gap="large", vertical_alignment="center")
    with slider:
        controls.slider("false_alarms")
    with filters.container(horizontal=True, vertical_alignment="bottom"):
        shown = controls.choice(
            st.selectbox,
            "Show",
            "review",
            {"": "The whole queue", "open": "Not yet decided", "decided": "Decided"},
        )
        one_by_one = controls.switch("One by one", "one_by_one", help="With the keyboard.")
    _progress(dossier)
    if one_by_one:
        _one_by_one(dossier, check.rows.tolist(), decided=shown == "decided")
        return
    places: Sequence[int] = range(len(check.rows))
    if shown:
        wanted = shown == "decided"
        places = [
            at for at, row in enumerate(check.rows.tolist()) if (row in dossier.decisions) == wanted
        ]
    flagged = len(audit.suspects(dossier.false_alarms))

    def card(at: int) -> str:
        title = standing(at, at < flagged)
        return review_card(dossier, int(check.rows[at]), title, marked=at < flagged)

    grid(places, card)


def _one_by_one(dossier: Dossier, queue: list[int], *, decided: bool) -> None:
    audit, history = dossier.audit, history_of(dossier.audit.dataset.id)
    walk = Walk(history, queue, {row for row in queue if (row in dossier.decisions) == decided})
    if (row := walk.current) is None:
        reviewer.show_end(walk, "No such sample is left in the queue.")
        return
    subject, before = subject_of(dossier, row, queue.index(row)), dossier.decisions.get(row)
    review = resources.workspace().review_of(audit.dataset.id)

    def undo() -> None:
        review.decide(row, before)
        walk.return_to(row)

    def decide(decision: Decision) -> None:
        with messages.reporting(_NOT_SAVED):
            review.decide(row, decision)
            history.add(Deed((row, decision), f"the decision on {subject.title}", undo))
            walk.leave(row)

    others = [
        Button("Another name", partial(_relabel, audit, row, subject.title, decide), key="n"),
        Button("Drop", partial(decide, Decision("drop")), "Leave it out of the dataset.", "u"),
    ]
    reviewer.show(subject, walk, lambda name: decide(_naming(audit, row, name)), others)


def show_copies(dossier: Dossier) -> None:
    audit = dossier.audit
    if not audit.can_find_copies:
        layout.headline("Finding copies needs the pictures.", "This dataset has none.")
        navigation.DATA.link("Attach pictures", tab="pictures")
        return
    layout.headline(
        findings.copies(audit),
        "A near-copy is resized, saved again or brightened. Crops, flips and turns are not found. "
        "Different labels come first.",
    )
    if not audit.copies:
        return
    _progress(dossier)
    page = controls.pager(-(-len(audit.copies) // _GROUPS_PER_PAGE))
    for at, copies in enumerate(audit.copies[(page - 1) * _GROUPS_PER_PAGE :][:_GROUPS_PER_PAGE]):
        title = (
            "Copy" if copies.exact else "Near-copy"
        ) + ", different labels" * copies.conflicting
        rows = copies.rows[:_MOST_IN_A_GROUP]
        cards = (review_card(dossier, row, title, marked=copies.conflicting) for row in rows)
        show_cards(cards, key=f"-{at}")
        if len(copies.rows) > len(rows):
            st.caption(f"And {len(copies.rows) - len(rows):,} more, which the CSV lists.")
        st.space("xsmall")


def _progress(dossier: Dossier) -> None:
    counts = Counter(decision.action for decision in dossier.decisions.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the corrected labels (CSV)",
            with_latest_decisions(
                dossier, lambda now: corrected_labels_csv(now.audit, now.decisions)
            ),
            "corrected-labels.csv",
            on_click="ignore",
            icon=":material/download:",
        )
        st.caption(
            f"{counts['keep']:,} kept, {counts['relabel']:,} relabelled, {counts['drop']:,} "
            "dropped. Decisions are saved as you go. Your files are never changed."
        )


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
