"""Widgets that show a setting of the view, and change it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from shortlist.core.parameters import Parameter
from shortlist.ui import view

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
    "false_alarms": (0.01, 0.02, *_hundredths(5, 95, 5)),
    "rate": _hundredths(0, 100, 1),
}
SIZES = ("k", "mean_size")


def showing(
    name: str,
    value: object,
    changes: Callable[[Any], dict[str, object]] | None = None,
    *,
    labels: Mapping[Any, str] | None = None,
) -> dict[str, Any]:
    """Options that make a widget show `value`, and write the user's changes to the view."""
    key, label = f"set_{name}", (labels or {}).get(value)
    # Telling a widget its value redraws it, and a slider would jump back under the user's hand.
    # But a selectbox remembers its label, so it must be told again when that changes.
    relabelled = st.session_state.get(f"{key} label") != label
    if relabelled or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key], st.session_state[f"{key} label"] = value, label

    def on_change() -> None:
        chosen = st.session_state[key]
        view.update(changes(chosen) if changes else {name: chosen})

    options: dict[str, Any] = {"key": key, "on_change": on_change, "persist_state": "session"}
    return options if labels is None else options | {"format_func": labels.get}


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
    st.select_slider(
        known.label,
        sorted(stops),
        format_func=known.shown,
        help=known.help,
        **showing(name, value, lambda chosen: {name: chosen, **(also or {})}),
    )
    return value


def choice(
    widget: Callable[..., object], label: str, name: str, options: Mapping[str, str], **more: Any
) -> str:
    """A selectbox or the like, over ids and their labels. The first is the default."""
    value = view.get(name) if view.get(name) in options else next(iter(options))
    widget(label, list(options), **showing(name, value, labels=options), **more)
    return value


def tabs(options: Mapping[str, str]) -> str:
    """Tabs of which only the open one is computed, and which a link can name."""
    return choice(
        st.segmented_control, "View", "tab", options, required=True, label_visibility="collapsed"
    )


def keep_top_switch() -> bool:
    keep = view.get("keep_top") != "no"
    st.toggle(
        "Always keep the best name",
        help="Otherwise a list is empty when no name is probable enough.",
        **showing("keep_top", keep, lambda on: {"keep_top": None if on else "no"}),
    )
    return keep


def pager(pages: int) -> int:
    """The page to show, from 1."""
    page = min(max(view.whole_number("page", 1), 1), pages)
    if pages > 1:
        st.pagination(pages, **showing("page", page))
    return page
