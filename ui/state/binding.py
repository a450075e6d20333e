"""Ties a widget to a value, so that only a person's input changes that value.

Input can overlap a redraw. The browser then reports widgets as they were before it, and Streamlit
may stop a callback half way. So the server never tells a widget a new value, whose old one could
come back looking like input: it draws a new widget instead. And each run looks for input itself.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from shortlist.ui.state import view

_GENERATIONS = 64


@dataclass
class _Binding:
    generation: int
    value: object
    """What the widget shows, as far as the server has heard."""
    shape: object
    on_input: Callable[[Any], None]


def _bindings() -> dict[str, _Binding]:
    bindings: dict[str, _Binding] = st.session_state.setdefault("bindings", {})
    return bindings


def _key(name: str, binding: _Binding) -> str:
    # Streamlit trims a key to make its CSS class, which so stays the same for every generation.
    return f"set_{name}" + " " * binding.generation


def key_for(
    name: str, value: object, on_input: Callable[[Any], None] | None = None, *, among: object = None
) -> str:
    """The key for a widget that is given `value` as its default. `among` is its options or range.

    Input changes the view's setting `name`, unless there is an `on_input`.
    """
    on_input = on_input or (lambda chosen: view.update({name: chosen}))
    bindings, shape = _bindings(), (view.current_page(), among)
    generation = 0
    if before := bindings.get(name):
        is_new = (before.value, before.shape) != (value, shape)
        generation = (before.generation + is_new) % _GENERATIONS
    bindings[name] = _Binding(generation, value, shape, on_input)
    return _key(name, bindings[name])


def take_input() -> None:
    """Before anything is drawn. If the run is stopped here, the next takes the same input again."""
    for name, binding in list(_bindings().items()):
        value = st.session_state.get(_key(name, binding), binding.value)
        if value != binding.value:
            binding.on_input(value)
            binding.value = value
