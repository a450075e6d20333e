"""Copies of a picture, and pictures that are unlike all the others."""

from functools import partial

import streamlit as st

from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, navigation, waiting
from shortlist.ui.cards.gallery import grid, show_cards
from shortlist.workflows.audit import picture_findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.open_copies import what_is_left

_GROUPS_PER_PAGE = 6
_MOST_IN_A_GROUP = 12


def look_through(audit: Audit, *, for_odd_ones: bool = False) -> None:
    """Call it before anything that speaks of copies or odd pictures."""
    has_looks = len(audit.dataset.pictures) or audit.dataset.features
    if has_looks and not audit.has_looked_through(for_odd_ones=for_odd_ones):
        waiting.wait_for(
            audit, "Looking through the pictures", partial(audit.look_through, for_odd_ones=False)
        )
        if for_odd_ones:
            waiting.wait_for(
                audit, "Comparing the pictures", partial(audit.look_through, for_odd_ones=True)
            )


def show_copies(dossier: Dossier) -> None:
    audit = dossier.audit
    if not audit.can_find_copies:
        _ask_for_pictures("copies")
        return
    look_through(audit)
    layout.headline(picture_findings.copies(dossier), picture_findings.NEAR_COPIES)
    if not audit.copies:
        return
    page = controls.pager(-(-len(audit.copies) // _GROUPS_PER_PAGE))
    for at, copies in enumerate(audit.copies[(page - 1) * _GROUPS_PER_PAGE :][:_GROUPS_PER_PAGE]):
        title, rows = picture_findings.copies_title(dossier, copies), copies.rows[:_MOST_IN_A_GROUP]
        left = what_is_left(dossier, copies)
        marked = left.conflicting or left.straddling
        cards = (deciding.review_card(dossier, row, title, "copies", marked=marked) for row in rows)
        show_cards(cards, key=f"-{at}")
        if len(copies.rows) > len(rows):
            st.caption(f"And {len(copies.rows) - len(rows):,} more, which the CSV lists.")
        st.space("xsmall")
    deciding.show_tally(dossier)


def show_strays(dossier: Dossier) -> None:
    audit = dossier.audit
    if not (len(audit.dataset.pictures) or audit.dataset.features):
        _ask_for_pictures("odd ones")
        return
    look_through(audit, for_odd_ones=True)
    layout.headline(picture_findings.strays(dossier), picture_findings.strays_basis(audit))
    if audit.strays:
        grid(
            audit.strays,
            lambda row: deciding.review_card(dossier, row, "Odd", "odd ones", marked=True),
        )
        deciding.show_tally(dossier)


def _ask_for_pictures(sought: str) -> None:
    layout.headline(f"Finding {sought} needs the pictures.", "This dataset has none.")
    navigation.DATA.link("Attach pictures", tab="pictures")
