"""What the user is looking at: the dataset, the rule and every setting, mirrored in the URL.

Streamlit's own URL binding writes an option's label and drops values that it does not know.
Links here carry ids, which outlive rewording, and a link to missing data has to say so.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from shortlist.core import AverageK, InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.workflows.datasets import DEFAULT_DATASET
from shortlist.workflows.hosting import START_DATASET_VARIABLE

# The Compare page's targets take the same values as two parameters, but are set apart from them.
SLIDERS = PARAMETERS | {
    f"match_{name}": replace(
        PARAMETERS[name], label=label, help="Every rule is turned to meet this."
    )
    for name, label in (("mean_size", "Names per list, at most"), ("mean_error", "Misses, at most"))
}
_EVERY_PAGE = ("dataset", "rule", *PARAMETERS, "scaling", "keep_top", "taxonomy")
_ABOUT_ONE_DATASET: tuple[str, ...] = ("class", "sample", "page", "shortest", "longest", "find")
_ABOUT_ONE_DATASET += ("own", "rival", "order", "votes", "against")


def _values() -> dict[str, str]:
    values: dict[str, str] = st.session_state.setdefault("view", {})
    values.setdefault("dataset", os.environ.get(START_DATASET_VARIABLE, DEFAULT_DATASET))
    values.setdefault("rule", AverageK.name)
    return values


def get(name: str) -> str:
    return _values().get(name, "")


def carried() -> dict[str, str]:
    """The settings that follow the user from page to page."""
    return {name: value for name in _EVERY_PAGE if (value := get(name))}


def whole_number(name: str, default: int) -> int:
    text = get(name)
    return int(text) if text.isdecimal() and len(text) < 16 else default


def setting(name: str, default: object = None) -> Any:
    """A parameter's value. `sync` has already checked any that came from a link."""
    known = SLIDERS[name]
    return known.from_text(get(name) or str(known.start if default is None else default))


def parameter(name: str) -> float:
    value: float = setting(name)
    return value


def update(changes: dict[str, object]) -> None:
    """Change settings; None returns one to its default. Call it from a callback, or rerun."""
    values = _values()
    if changes.get("dataset", values["dataset"]) != values["dataset"]:
        changes = dict.fromkeys(_ABOUT_ONE_DATASET) | changes
    # Any other change reorders the gallery, so it starts again from its first page.
    if not changes.keys() & {"page", "sample", "tab"}:
        values.pop("page", None)
    for name, value in changes.items():
        if value is None or value == "":
            values.pop(name, None)
        else:
            values[name] = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    st.session_state["view changed"] = True


def sync(page: str, page_settings: Iterable[str]) -> list[str]:
    """Follow a new URL, then write the view back to it. Gives what was wrong with the URL."""
    url = st.query_params.to_dict()
    names = (*_EVERY_PAGE, *page_settings)
    problems = []
    if st.session_state.get("view page") != page:
        st.session_state["view page"] = page
        for name in ("tab", "page"):  # Several pages have these, each with its own meaning.
            _values().pop(name, None)
    # A widget's change can arrive together with the URL from before it.
    changed_here = st.session_state.pop("view changed", False)
    if url and url != st.session_state.get("view url") and not changed_here:
        values = _values()
        for name in names:
            values.pop(name, None)
            if url.get(name):
                try:
                    if name in SLIDERS:
                        SLIDERS[name].from_text(url[name])
                    values[name] = url[name]
                except InputError as error:
                    problems.append(f"In this link, {name} {error}. The usual value is used.")
    wanted = {name: value for name in names if (value := get(name))}
    if wanted != url:
        st.query_params.from_dict(wanted)
    st.session_state["view url"] = wanted
    return problems
