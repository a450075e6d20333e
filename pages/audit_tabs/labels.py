"""The review queue and the copies: keep, relabel or drop."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from html import escape

import streamlit as st

from shortlist.core import InputError
from shortlist.core.names import ClassNames
from shortlist.data.reviews import Decision
from shortlist.ui import card_buttons, controls, layout, navigation, resources
from shortlist.ui.cards import name_html, picture_html
from shortlist.ui.gallery import grid, show_cards
from shortlist.ui.text import plain
from shortlist.workflows.audit import findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.documents import Dossier, corrected_labels_csv
from shortlist.workflows.formatting import percent

_GROUPS_PER_PAGE = 6
_MOST_IN_A_GROUP = 12
_DONE = {"keep": "Kept", "relabel": "Relabelled as", "drop": "Dropped"}


def show(dossier: Dossier) -> None:
    audit, check = dossier.audit, dossier.audit.label_check
    layout.headline(findings.labels(audit, dossier.false_alarms), findings.labels_basis(audit))
    if check is None:
        navigation.DATA.link("Load the scores again with labels")
        return
    slider, filters = st.columns(2, gap="large", vertical_alignment="center")
    with slider:
        controls.slider("false_alarms")
    with filters:
        shown = controls.choice(
            st.selectbox,
            "Show",
            "review",
            {"": "The whole queue", "open": "Not yet decided", "decided": "Decided"},
        )
    _progress(dossier)
    places: Sequence[int] = range(len(check.rows))
    if shown:
        wanted = shown == "decided"
        places = [
            at for at, row in enumerate(check.rows.tolist()) if (row in dossier.decisions) == wanted
        ]
    flagged = len(audit.suspects(dossier.false_alarms))

    def card(at: int) -> str:
        title = f"{at + 1:,}. {'Suspect' if at < flagged else 'Could be ambiguity'}"
        return review_card(dossier, int(check.rows[at]), title, marked=at < flagged)

    grid(places, card)
    take_decisions(audit)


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
    take_decisions(audit)


def _progress(dossier: Dossier) -> None:
    if problem := st.session_state.pop("review problem", None):
        st.error(plain(problem))
    counts = Counter(own.action for own in dossier.decisions.values())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the corrected labels (CSV)",
            partial(corrected_labels_csv, dossier.audit, dossier.decisions),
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
    name, picture = "Row " * (not scores.has_ids) + scores.ids[row], audit.dataset.pictures.get(row)
    columns, probs = (part[0] for part in sample.top(2))
    says = ", ".join(
        f"{name_html(classes[c], classes)} {escape(percent(p, 0))}"
        for c, p in zip(columns, probs, strict=True)
        if p >= 0.005
    )
    label = name_html(audit.label_of(row), classes) or "none"
    if sample.labels is not None:
        label += f" ({escape(percent(float(sample.label_prob[0]), 2))})"
    parts = [
        f'<article class="sl-card sl-large {"sl-rejected" if marked else "sl-neutral"}">',
        f'<p class="sl-verdict">{escape(title)}</p><div class="sl-head">',
        picture_html(picture, name) if picture else "",
        f'<div><p class="sl-id">{escape(name)}</p><p>Label: {label}</p>',
        f'<p class="sl-summary">The model says: {says or "nothing"}</p></div></div>',
    ]
    buttons = card_buttons.html(row, keep="Keep", relabel="Relabel", drop="Drop")
    if decision is not None:
        done = f"{_DONE[decision.action]} {name_html(decision.label, classes)}"
        parts.append(f'<p class="sl-determined">{done}</p>')
        buttons = card_buttons.html(row, undecide="Undo")
    return "".join([*parts, "</article>", buttons])


def take_decisions(audit: Audit) -> None:
    """Act on the buttons of this page's review cards."""
    card_buttons.listen(
        len(audit.scores),
        {"relabel": partial(_relabel, audit)},
        keep=lambda row: _decide(audit, row, Decision("keep")),
        drop=lambda row: _decide(audit, row, Decision("drop")),
        undecide=lambda row: _decide(audit, row, None),
    )


def _decide(audit: Audit, row: int, decision: Decision | None) -> None:
    try:
        resources.workspace().review_of(audit.dataset.id).decide(row, decision)
    except InputError as error:
        st.session_state["review problem"] = f"The decision was not saved. {error}"


@st.dialog("Relabel")
def _relabel(audit: Audit, row: int) -> None:
    scores = audit.scores
    st.text(f"{scores.ids[row]}, now {audit.label_of(row) or 'without a label'}")
    ranked = (-scores.take([row]).to_dense()[0]).argsort(kind="stable")
    names = [
        scores.classes[column] for column in ranked if scores.classes[column] != audit.label_of(row)
    ]
    name = st.selectbox("New label", names, accept_new_options=True)
    if st.button("Save", type="primary") and name and name.strip():
        known = ClassNames(scores.classes).columns(name)
        _decide(
            audit, row, Decision("relabel", scores.classes[known[0]] if known else name.strip())
        )
        st.rerun()
