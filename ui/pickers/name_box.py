"""The dialog in which a person names a sample, on any page."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import dialogs
from shortlist.ui.text import plain
from shortlist.workflows.identify.common_names import NO_COMMON_NAMES, CommonNames
from shortlist.workflows.identify.name_search import NameSearch

_NAMES_SHOWN = 6
_PICTURES_SHOWN = 4


def ask_for_name(
    title: str,
    subject: str,
    pictures: Sequence[bytes],
    names: Iterable[str],
    save: Callable[[str], None],
    common: CommonNames = NO_COMMON_NAMES,
) -> None:
    """`names` are those on offer, likeliest first."""
    html = render("subject", name=subject, jpegs=pictures[:_PICTURES_SHOWN])
    dialogs.open_dialog(title, partial(_draw, html, NameSearch(names, common), save))


def _draw(subject: str, search: NameSearch, save: Callable[[str], None], key: str) -> None:
    picture, form = st.columns([2, 3])
    picture.html(subject)
    # Save stands above the names, so that it does not move while they change.
    with form.container(horizontal=True, vertical_alignment="bottom", wrap=False, key="name-box"):
        text = st.text_input(
            "Name",
            placeholder="Type a name, or its start",
            max_chars=TYPED_CHARACTERS,
            autocomplete="off",
            live=True,
            key=f"name {key}",
        )
        pressed = st.button("Save", type="primary")
    found = search.find(text)
    known = [*found.matches, *found.similar] if text.strip() else search.names
    options = {name: plain(search.common.beside(name)) for name in known[:_NAMES_SHOWN]}
    if found.new:
        options[found.new] = plain(f"Add “{found.new}” as a new name")
    chosen = form.radio(
        "Save it as",
        list(options),
        index=0 if found.matches else None,
        format_func=options.__getitem__,
        key=f"chosen {key} {text}",
    )
    if found.matches and (more := len(known) - _NAMES_SHOWN) > 0:
        form.caption(f"And {more:,} more. Type on to find them.")
    if pressed and chosen is not None:
        dialogs.finish(partial(save, chosen))
    if pressed:
        problem = "That is not a known name. Choose one of these" if found.new else "Choose a name"
        form.warning(f"{problem}, then press Save.")
