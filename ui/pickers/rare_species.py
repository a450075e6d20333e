"""Choosing the species whose places are withheld, wherever records are downloaded."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from shortlist.core.names.class_names import some_of
from shortlist.data.records.store import RecordStore
from shortlist.ui.state import dialogs, messages
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.records.rare_species import mark_rare


def pick_rare_species(store: RecordStore, offered: Iterable[str], key: str = "rare") -> None:
    rare = store.log.rare_species()

    def change(chosen: list[str]) -> None:
        """Only by what this tab changed, since another may have marked more."""
        with messages.reporting("Nothing was changed."):
            mark_rare(store, set(chosen) - set(rare))
        if removed := sorted(set(rare) - set(chosen)):
            dialogs.open_dialog("No longer rare?", partial(_ask, store, removed))

    names = sorted({*rare, *offered} - {""}, key=str.casefold)
    st.multiselect(
        "Rare species",
        names,
        rare,
        placeholder="Choose, or type a name",
        accept_new_options=True,
        select_all=False,
        help="This holds for all your surveys. In downloads, their positions are blurred to about "
        "11 km, and their sites, file names and comments are withheld.",
        key=key_for(key, rare, change, among=names),
    )


def _ask(store: RecordStore, names: list[str], key: str) -> None:
    """One Backspace too many takes a name out of the box."""

    def unmark() -> None:
        with messages.reporting("Nothing was changed."):
            store.log.set_rare(names, rare=False)

    st.write(
        plain(f"Downloads from all your surveys will give the exact places of {some_of(names)}.")
    )
    with st.container(horizontal=True):
        if st.button("Keep withholding them", type="primary"):
            dialogs.finish(lambda: None)
        if st.button("Give their places"):
            dialogs.finish(unmark)
