"""Taking a list of species, as a file or pasted."""

import streamlit as st

from shortlist.core import InputError
from shortlist.core.names.class_names import some_of
from shortlist.data.botany.checklist_files import Checklist, read_checklist
from shortlist.data.source import Source
from shortlist.ui import layout
from shortlist.ui.text import plain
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
