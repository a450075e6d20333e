"""Taking a list of species, as a file or pasted."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.botany.listed_species import Checklist
from shortlist.data.source import Source
from shortlist.ui import controls, layout
from shortlist.ui.state import resources
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import distinct_names
from shortlist.workflows.wording.formatting import counted


def checklist_input(key: str) -> tuple[str, Checklist] | None:
    """The file's name and the species in it, once there are any."""
    file = st.file_uploader("A table of species", key=f"{key}_checklist")
    pasted = st.text_area(
        "Or paste the names, on separate lines or between commas",
        key=f"{key}_names",
        disabled=file is not None,
    )
    if file is not None:
        source = Source(file.name, file.getvalue())
    elif (pasted or "").strip():
        source = Source("Pasted list.txt", (pasted or "").encode())
    else:
        return None
    try:
        checklist = read_checklist(source)
    except InputError as error:
        st.error(plain(str(error)))
        return None
    names = checklist.names
    layout.notes(checklist.notices)
    st.caption(plain(f"{counted(len(names), 'name')}: {some_of(names, 3)}."))
    return source.name, checklist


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
            choose(
                workspace.add_checklist(name, listed.names, listed.common_names, listed.higher_taxa)
            )
            st.rerun()
    return chosen
