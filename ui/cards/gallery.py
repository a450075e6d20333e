"""Cards in a grid, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from shortlist.core import Taxonomy
from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.core.studies.holdout import Outcome
from shortlist.data.dataset import Dataset
from shortlist.data.set_files import sets_csv
from shortlist.ui import controls, live
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.rendering import render
from shortlist.ui.views.lists import Lists, cards_part

_PER_PAGE = 12


def show_cards(cards: Iterable[str], *, key: str = "") -> None:
    """Each card is HTML. The style sheet lays them out: Streamlit's columns are slow to redraw."""
    with st.container(key=f"sl-grid{key}"):
        for card in cards:
            st.html(card)


def page_of(rows: Sequence[int]) -> Sequence[int]:
    page = controls.pager(-(-len(rows) // _PER_PAGE))
    return rows[(page - 1) * _PER_PAGE : page * _PER_PAGE]


def grid(rows: Sequence[int], card: Callable[[int], str]) -> None:
    """The cards of one page of these rows."""
    show_cards(card(int(row)) for row in page_of(rows))


def gallery(
    lists: Lists,
    rows: Ints,
    dataset: Dataset,
    on_open: Callable[[int], None] | None = None,
    *,
    part: str = "cards",
) -> None:
    def card(row: int) -> str:
        place = render("slot", name=f"{part}/{row}", kind="sl-place")
        if on_open is None:
            return place
        button = card_buttons.Button("Under every rule", partial(on_open, row))
        return place + card_buttons.html(row, button)

    shown = page_of(rows.tolist())
    show_cards(map(card, shown))
    live.show(replace(cards_part(lists, shown, live.pictures_of(dataset)), id=part))


def one_card(lists: Lists, row: int, dataset: Dataset, *, large: bool = False) -> None:
    with st.container(border=True):
        st.html(render("slot", name=f"cards/{row}", kind="sl-place"))
    live.show(cards_part(lists, [row], live.pictures_of(dataset), large=large))


def download_sets(
    outcome: Outcome, rejected: Bools | None, taxonomy: Taxonomy | None = None
) -> None:
    st.download_button(
        "Download the lists (CSV)",
        # Made only on a click. Excel needs the byte-order mark to show accents.
        lambda: sets_csv(outcome.sets, rejected, taxonomy, outcome.parts).encode("utf-8-sig"),
        file_name="shortlist-sets.csv",
        mime="text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
