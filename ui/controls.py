"""Widgets that show a setting of the view, and change it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from shortlist.core.parameters import Parameter
from shortlist.ui import live
from shortlist.ui.state import view
from shortlist.ui.state.binding import key_for
from shortlist.ui.views.parts import Control
from shortlist.ui.views.stops import control_for


def control_of(
    name: str, *, most_names: int | None = None, known: Parameter | None = None
) -> Control:
    """A parameter's stops, and the one that the view is at."""
    known = known or view.SLIDERS[name]
    return replace(control_for(known, view.setting(name, known.start), most_names), name=name)


def slider(
    name: str,
    *,
    most_names: int | None = None,
    known: Parameter | None = None,
    also: Mapping[str, object] | None = None,
) -> float:
    """The slider for a parameter. Moving it also makes the changes in `also`."""
    known = known or view.SLIDERS[name]
    control = control_of(name, most_names=most_names, known=known)
    value: float = known.from_text(control.value)
    if len(control.stops) == 1:
        st.caption(f"{known.label}: {value:g}, the only choice with so few classes.")
    else:
        live.slider(control, lambda stop: view.update({name: stop, **(also or {})}))
    return value


def _chosen(name: str, options: Mapping[str, str]) -> str:
    return view.get(name) if view.get(name) in options else next(iter(options))


def choice(
    widget: Callable[..., object],
    label: str,
    name: str,
    options: Mapping[str, str],
    *,
    value: str | None = None,
    on_input: Callable[[str], None] | None = None,
    **more: Any,
) -> str:
    """A selectbox or radio, over ids and their labels. The first is the default."""
    value = _chosen(name, options) if value is None else value
    index = list(options).index(value) if value in options else None
    key = key_for(name, value if value in options else None, on_input, among=options)
    widget(label, list(options), index=index, format_func=options.get, key=key, **more)
    return value


def several(
    label: str, name: str, options: Mapping[str, str], usually: Sequence[str] = (), **more: Any
) -> list[str]:
    """A multiselect, over ids without commas."""
    text = view.get(name)
    chosen = [each for each in (text.split(",") if text else usually) if each in options]

    def choose(ids: list[str]) -> None:
        view.update({name: ",".join(ids) or "none"})

    key = key_for(name, chosen, choose, among=options)
    st.multiselect(label, list(options), chosen, format_func=options.__getitem__, key=key, **more)
    return chosen


def segments(
    label: str,
    name: str,
    options: Mapping[str, str],
    *,
    required: bool = True,
    on_input: Callable[[str], None] | None = None,
    **more: Any,
) -> str:
    """A row of buttons. Unless one is `required`, none is chosen at first, which gives ""."""
    value = _chosen(name, options) if required or view.get(name) in options else None
    st.segmented_control(
        label,
        list(options),
        default=value,
        required=required,
        format_func=options.__getitem__,
        key=key_for(name, value, on_input, among=options),
        **more,
    )
    return value or ""


def tabs(options: Mapping[str, str], *, keep_page: bool = False) -> str:
    """Tabs of which only the open one is computed, and which a link can name."""

    def open_tab(tab: str) -> None:
        view.update({"tab": tab, "page": view.get("page") if keep_page else None})

    return segments(
        "View", "tab", options, on_input=open_tab, label_visibility="collapsed", wrap=True
    )


def grouped_tabs(groups: Mapping[str, Mapping[str, str]]) -> str:
    """Tabs for the groups, and beside them a choice within the open one. A link names only that."""

    def open_tab(tab: str) -> None:
        view.update({"tab": tab, "page": None})

    tab = _chosen("tab", {name: group for group, within in groups.items() for name in within})
    group = next(group for group, within in groups.items() if tab in within)
    key = key_for("tab_group", group, lambda chosen: open_tab(next(iter(groups[chosen]))))
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.segmented_control(
            "Step", list(groups), default=group, required=True, key=key, wrap=True, **hidden
        )
        if len(within := groups[group]) > 1:
            choice(st.radio, group, "tab", within, on_input=open_tab, horizontal=True, **hidden)
    return tab


def is_on(name: str, *, usually: bool = False) -> bool:
    text = view.get(name).lower()
    return text not in ("no", "false", "off", "0") if text else usually


def switch(label: str, name: str, *, usually: bool = False, **more: Any) -> bool:
    """A toggle, which is in the URL only while it is not as it `usually` is."""
    on = is_on(name, usually=usually)
    unusual = "no" if usually else "yes"
    key = key_for(name, on, lambda now: view.update({name: None if now == usually else unusual}))
    st.toggle(label, on, key=key, **more)
    return on


def keep_top_switch() -> bool:
    return switch(
        "Always keep the best name",
        "keep_top",
        usually=True,
        help="Otherwise a list is empty when no name is probable enough.",
    )


def row_input(row: int, n_rows: int) -> None:
    st.number_input("Row", 0, n_rows - 1, row, width=150, key=key_for("sample", row, among=n_rows))


def pager(pages: int) -> int:
    """The page to show, from 1."""
    page = min(max(view.whole_number("page", 1), 1), pages)
    if pages > 1:
        st.pagination(pages, default=page, key=key_for("page", page, among=pages))
    return page
