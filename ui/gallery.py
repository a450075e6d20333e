"""Cards in a grid, a page at a time."""

from collections.abc import Callable, Iterator, Sequence

import streamlit as st

from shortlist.core import Sets, Taxonomy
from shortlist.core.arrays import Bools, Ints
from shortlist.data.pictures import Pictures
from shortlist.data.set_files import sets_csv
from shortlist.ui import controls
from shortlist.ui.cards import card_html

_PER_ROW = 3
_PER_PAGE = 12


def grid(rows: Sequence[int]) -> Iterator[int]:
    """One page of these rows. What is drawn while a row is current goes in its box."""
    page = controls.pager(-(-len(rows) // _PER_PAGE))
    shown = rows[(page - 1) * _PER_PAGE : page * _PER_PAGE]
    for start in range(0, len(shown), _PER_ROW):
        for column, row in zip(st.columns(_PER_ROW), shown[start:], strict=False):
            with column.container(border=True, height="stretch"):
                yield row


def gallery(
    sets: Sets,
    rows: Ints,
    rejected: Bools | None,
    pictures: Pictures,
    *,
    taxonomy: Taxonomy | None = None,
    on_open: Callable[[int], None] | None = None,
) -> None:
    for row in grid(rows.tolist()):
        verdict = None if rejected is None else bool(rejected[row])
        st.html(card_html(sets, row, pictures.get(row), rejected=verdict, taxonomy=taxonomy))
        if on_open is not None:
            st.button(
                "Under every rule",
                key=f"open {row}",
                type="tertiary",
                icon=":material/open_in_full:",
                on_click=on_open,
                args=(row,),
            )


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
