"""Which photos show one specimen, and which species can occur."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import pandas as pd
import streamlit as st

from shortlist.core import InputError, Scores
from shortlist.ui import controls
from shortlist.ui.pickers.checklist_input import checklist_input
from shortlist.ui.state import messages, resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import distinct_names
from shortlist.workflows.fitting.checklists import Match, match_checklist
from shortlist.workflows.identify.determining import follow_renaming
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.identify.specimen_names import GROUPINGS, specimen_names


def pick_specimens(photos: Scores) -> list[str]:
    grouping = controls.choice(
        st.selectbox,
        "Specimens",
        "specimens",
        GROUPINGS,
        help="Several photos of one plant are pooled into one answer. By file name, `K12_leaf.jpg` "
        "and `K12_bark.jpg` are both of K12.",
    )
    if grouping != "typed":
        return specimen_names(photos.ids, grouping)
    return _typed_specimens(photos)


def _typed_specimens(photos: Scores) -> list[str]:
    before: dict[tuple[str, str], str] = st.session_state.get("typed specimens", {})
    keys = list(zip(photos.ids, photos.draw_keys or (), strict=True))
    editor = f"specimen table {photos.digest}"
    edits = st.session_state.get(editor, {}).get("edited_rows", {})
    typed = before | {
        keys[int(row)]: (cells.get("Specimen") or "").strip() for row, cells in edits.items()
    }
    if typed != before:
        with messages.reporting("The saved determination keeps the specimen’s old name."):
            by_digest = {digest: name for (_, digest), name in typed.items()}
            follow_renaming(resources.workspace().determinations, by_digest)
        st.session_state["typed specimens"] = typed
    names = [typed.get(key, "") for key in keys]
    table = pd.DataFrame({"Specimen": names, "Photo": photos.ids})
    st.data_editor(table, disabled=["Photo"], hide_index=True, key=editor)
    return names


def choose_checklist(current: str, choose: Callable[[str], None]) -> str:
    workspace = resources.workspace()
    stored = {key: item.name for key, item in workspace.items("checklist").items()}
    if current not in ("", *stored):
        st.warning("This link’s checklist is not on this computer, so every species is allowed.")
    chosen = controls.choice(
        st.selectbox,
        "Checklist",
        "checklist",
        {"": "None"} | distinct_names(stored),
        value=current if current in stored else "",
        on_input=choose,
        help="Only the species of your region are offered. Its common names are shown too.",
    )
    with st.popover("Add a checklist", width="stretch"):
        given = checklist_input("identify")
        if st.button("Use this checklist", type="primary", disabled=given is None) and given:
            name, listed = Path(given[0]).stem, given[1]
            choose(workspace.add_checklist(name, listed.names, listed.common_names))
            st.rerun()
    return chosen


def keep_to_plants(classes: tuple[str, ...]) -> bool:
    return plants_among(classes) is not None and controls.switch(
        "Plants only",
        "plants_only",
        usually=True,
        help="This model also knows animals and fungi. A photo that looks like one is marked.",
    )


def pick_checklist(classes: tuple[str, ...]) -> Match | None:
    workspace = resources.workspace()
    chosen = choose_checklist(view.get("checklist"), lambda key: view.update({"checklist": key}))
    if not chosen:
        return None
    try:
        return _match(classes, tuple(workspace.record("checklist", chosen)["names"]))
    except InputError as error:
        st.warning(plain(f"The checklist is not in use. {error}"))
        return None


_match = lru_cache(maxsize=8)(match_checklist)
