"""What the user is looking at: the dataset, the rule and every setting, mirrored in the URL.

Streamlit's own URL binding writes an option's label and drops values that it does not know.
Links here carry ids, which outlive rewording, and a link to missing data has to say so.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from shortlist.core import InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.workflows.catalogue.datasets import DEFAULT_DATASET
from shortlist.workflows.fitting.rule_choice import USUAL_RULE
from shortlist.workflows.runtime.hosting import START_DATASET_VARIABLE

# The Compare page's targets take the same values as two parameters, but are set apart from them.
SLIDERS = PARAMETERS | {
    f"match_{name}": replace(
        PARAMETERS[name], label=label, help="Every rule is turned to meet this."
    )
    for name, label in (
        ("mean_size", "Names per list, on average"),
        ("mean_error", "Misses, at most"),
    )
}
_EVERY_PAGE = (
    "dataset", "rule", *PARAMETERS, "scaling", "keep_top", "taxonomy", "saved_rule", "adapt_saved",
    "cut_by",
)  # fmt: skip
# Any other setting is its own page's, even where two pages use one name.
_SHARED = {*_EVERY_PAGE, "subject", "model", "checklist"}
_OTHER_DATASETS = ("votes", "against")
_ABOUT_ONE_DATASET = {"class", "sample", "page", "shortest", "longest", "find", "own", "rival"}
_ABOUT_ONE_DATASET |= {"order", "batch", "adapt_saved", "photo", "region", *_OTHER_DATASETS}
_ABOUT_ONE_DATASET |= {"cut_by", "by_column", "value", "zoom", "models"}


@dataclass
class _View:
    page: str | None = None
    values: dict[tuple[str | None, str], str] = field(default_factory=dict)
    urls: list[dict[str, str]] = field(default_factory=list)
    """The last one that the browser reported, and those sent to it since."""
    in_url: tuple[str, ...] = ()

    def key(self, name: str) -> tuple[str | None, str]:
        return None if name in _SHARED else self.page, name


def _view() -> _View:
    view: _View = st.session_state.setdefault("view", _View())
    start = os.environ.get(START_DATASET_VARIABLE, DEFAULT_DATASET)
    view.values.setdefault((None, "dataset"), start)
    view.values.setdefault((None, "rule"), USUAL_RULE.name)
    return view


def current_page() -> str | None:
    return _view().page


def get(name: str) -> str:
    view = _view()
    return view.values.get(view.key(name), "")


def carried() -> dict[str, str]:
    """The settings that follow the user from page to page."""
    return {name: value for name in _EVERY_PAGE if (value := get(name))}


def settings() -> dict[str, str]:
    """All that the current page can see."""
    view = _view()
    return {name: text for (page, name), text in view.values.items() if page in (None, view.page)}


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


def update(changes: Mapping[str, object]) -> None:
    """Change settings; None returns one to its default. Call it from a callback, or rerun."""
    view = _view()
    values = dict(view.values)
    if changes.get("dataset", get("dataset")) != get("dataset"):
        values = {key: text for key, text in values.items() if key[1] not in _ABOUT_ONE_DATASET}
    # Any other change reorders the gallery, so it starts again from its first page.
    if "sample" not in changes:
        values.pop(view.key("page"), None)
    for name, value in changes.items():
        if value is None or value == "":
            values.pop(view.key(name), None)
        else:
            text = str(value)
            values[view.key(name)] = text.removesuffix(".0") if isinstance(value, float) else text
    view.values = values


def open_related(dataset_id: str) -> None:
    """Go to another dataset of the same samples, and keep comparing it with the same others."""
    update({"dataset": dataset_id, **{name: get(name) for name in _OTHER_DATASETS}})


def sync(page: str, page_settings: Iterable[str], *, alone: bool = False) -> list[str]:
    """Follow a new URL, then write the view back to it. Gives what was wrong with the URL.

    A page that stands `alone` has only its own settings in its URL.
    """
    view, url, problems = _view(), st.query_params.to_dict(), []
    view.in_url = (*(() if alone else _EVERY_PAGE), *page_settings)
    context = get_script_run_ctx()
    if view.page != page:
        view.page, view.urls = page, []
        update({"tab": None})
    if url in view.urls and not (context and context.is_history_navigation):
        # Input that overlaps a redraw arrives with the URL from before that redraw.
        del view.urls[: view.urls.index(url)]
    else:
        problems = _follow(url, view.in_url) if url else []
        view.urls = [url]
    write_url()
    return problems


def write_url() -> None:
    """`sync` does this, so a page needs it only after it has changed the view while drawing."""
    view = _view()
    wanted = {name: value for name in view.in_url if (value := get(name))}
    if wanted != view.urls[-1]:
        view.urls.append(wanted)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)


def _follow(url: Mapping[str, str], names: Sequence[str]) -> list[str]:
    changes, problems = {name: url.get(name) for name in names}, []
    for name in filter(changes.get, SLIDERS):
        try:
            SLIDERS[name].from_text(url[name])
        except InputError as error:
            changes[name] = None
            problems.append(f"In this link, {name} {error}. The usual value is used.")
    update(changes)
    return problems
