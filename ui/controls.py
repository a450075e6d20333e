"""Widgets that show a setting of the view, and change it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from shortlist.core.parameters import Parameter
from shortlist.ui.state import view
from shortlist.ui.state.binding import key_for
from shortlist.workflows.fitting.rule_choice import SIZES

# Fine steps near zero: a confident model's lists change only at very small probabilities.
_SMALL = (0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04)
_LONG = (12, 15, 20, 25, 30, 40, 50, 75, 100)


def _hundredths(first: int, last: int, step: int) -> tuple[float, ...]:
    return tuple(value / 100 for value in range(first, last + 1, step))


_ERRORS = (*_SMALL, *_hundredths(5, 10, 1), *_hundredths(15, 50, 5))
_STOPS: dict[str, tuple[float, ...]] = {
    "k": (*range(1, 11), *_LONG),
    "nodes": tuple(range(1, 7)),
    "mean_size": (*_hundredths(100, 300, 10), *_hundredths(350, 1000, 50), *map(float, _LONG)),
    "error": _ERRORS,
    "mean_error": _ERRORS[3:],
    "threshold": _ERRORS,
    "penalty": (0.0, *_SMALL[3:], *_hundredths(5, 50, 5)),
    "beta": (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0, 20.0),
    "cost": (0.0, *_SMALL[3:], *_hundredths(5, 100, 5)),
    "wariness": _hundredths(0, 60, 5),
    "false_alarms": (0.01, 0.02, *_hundredths(5, 95, 5)),
    "rate": _hundredths(0, 100, 1),
    "selective_error": _ERRORS[3:-4],
    "confidence": (0.5, 0.8, 0.9, 0.95, 0.99),
}


def _stops(known: Parameter, value: float, most_names: int | None) -> set[float]:
    stops = set(_STOPS[known.name])
    if known.name in SIZES and most_names is not None:
        stops = {stop for stop in stops if stop < most_names}
        stops.add(known.checked(min(most_names, _LONG[-1])))
    return stops | {value}


def stops_around(name: str, value: float, *, most_names: int) -> list[float]:
    """A slider's stops, from the nearest to `value` to the farthest."""
    stops = sorted(_stops(view.SLIDERS[name], value, most_names))
    return sorted(stops, key=lambda stop: abs(stops.index(stop) - stops.index(value)))


def slider(
    name: str,
    *,
    most_names: int | None = None,
    known: Parameter | None = None,
    also: Mapping[str, object] | None = None,
) -> float:
    """The slider for a parameter. Moving it also makes the changes in `also`."""
    known = known or view.SLIDERS[name]
    value: float = view.setting(name, known.start)
    if known.name in SIZES and most_names is not None:
        value = known.checked(min(value, most_names))
    stops = _stops(known, value, most_names)
    if len(stops) == 1:
        st.caption(f"{known.label}: {value:g}, the only choice with so few classes.")
        return value
    key = key_for(name, value, lambda chosen: view.update({name: chosen, **(also or {})}))
    st.select_slider(
        known.label, sorted(stops), value, format_func=known.shown, help=known.help, key=key
    )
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


def is_on(name: str, *, usually: bool = False) -> bool:
    return view.get(name) not in ("no", "false", "off", "0") if view.get(name) else usually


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
