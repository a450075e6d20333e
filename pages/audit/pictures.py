"""Copies of a picture, and pictures that are unlike all the others."""

import streamlit as st

from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, navigation, waiting
from shortlist.ui.cards.gallery import grid, show_cards
from shortlist.workflows.audit import picture_findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier

_GROUPS_PER_PAGE = 6
_MOST_IN_A_GROUP = 12


def look_through(audit: Audit) -> None:
    """Call it before anything that speaks of copies or odd pictures."""
    if len(audit.dataset.pictures) and not audit.has_looked_through:
        waiting.wait_for(audit, "Looking through the pictures", audit.look_through)


def show_copies(dossier: Dossier) -> None:
    audit = dossier.audit
    if not audit.can_find_copies:
        _ask_for_pictures("copies")
        return
    look_through(audit)
    layout.headline(picture_findings.copies(audit), picture_findings.NEAR_COPIES)
    if not audit.copies:
        return
    page = controls.pager(-(-len(audit.copies) // _GROUPS_PER_PAGE))
    for at, copies in enumerate(audit.copies[(page - 1) * _GROUPS_PER_PAGE :][:_GROUPS_PER_PAGE]):
        title, rows = picture_findings.copies_title(copies), copies.rows[:_MOST_IN_A_GROUP]
        marked = copies.conflicting or copies.straddling
        cards = (deciding.review_card(dossier, row, title, marked=marked) for row in rows)
        show_cards(cards, key=f"-{at}")
        if len(copies.rows) > len(rows):
            st.caption(f"And {len(copies.rows) - len(rows):,} more, which the CSV lists.")
        st.space("xsmall")
    deciding.show_tally(dossier)


def show_strays(dossier: Dossier) -> None:
    audit = dossier.audit
    if not len(audit.dataset.pictures):
        _ask_for_pictures("odd ones")
        return
    look_through(audit)
    layout.headline(picture_findings.strays(audit), picture_findings.strays_basis(audit))
    if audit.strays:
        grid(audit.strays, lambda row: deciding.review_card(dossier, row, "Odd", marked=True))
        deciding.show_tally(dossier)


def _ask_for_pictures(sought: str) -> None:
    layout.headline(f"Finding {sought} needs the pictures.", "This dataset has none.")
    navigation.DATA.link("Attach pictures", tab="pictures")
