"""Cards in a grid, a page at a time."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from shortlist.core import Sets, Taxonomy
from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.data.photos.pictures import Pictures
from shortlist.data.set_files import sets_csv
from shortlist.ui import controls
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.sample_cards import card_html

_PER_PAGE = 12


def show_cards(cards: Iterable[str], *, key: str = "") -> None:
    """Each card is HTML. The style sheet lays them out: Streamlit's columns are slow to redraw."""
    with st.container(key=f"sl-grid{key}"):
        for card in cards:
            st.html(card)


def grid(rows: Sequence[int], card: Callable[[int], str]) -> None:
    """The cards of one page of these rows."""
    page = controls.pager(-(-len(rows) // _PER_PAGE))
    show_cards(card(int(row)) for row in rows[(page - 1) * _PER_PAGE : page * _PER_PAGE])


def gallery(
    sets: Sets,
    rows: Ints,
    rejected: Bools | None,
    pictures: Pictures,
    *,
    taxonomy: Taxonomy | None = None,
    on_open: Callable[[int], None] | None = None,
) -> None:
    def card(row: int) -> str:
        verdict = None if rejected is None else bool(rejected[row])
        html = card_html(sets, row, pictures.get(row), rejected=verdict, taxonomy=taxonomy)
        if on_open is None:
            return html
        button = card_buttons.Button("Under every rule", partial(on_open, row))
        return html + card_buttons.html(row, button)

    grid(rows.tolist(), card)


def download_sets(sets: Sets, rejected: Bools | None, taxonomy: Taxonomy | None = None) -> None:
    st.download_button(
        "Download the lists (CSV)",
        # Made only on a click. Excel needs the byte-order mark to show accents.
        lambda: sets_csv(sets, rejected, taxonomy).encode("utf-8-sig"),
        file_name="shortlist-sets.csv",
        mime="text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
