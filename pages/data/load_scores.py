"""Loading a score file, with a preview of how it was read and the means to correct that."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shortlist.core import InputError, Scores
from shortlist.core.names.class_names import some_of
from shortlist.data.dataset import Dataset
from shortlist.data.scores.score_files import ReadOptions, read_source
from shortlist.data.source import Source
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.roles import ROLES, Layout
from shortlist.ui import controls, layout, long_work
from shortlist.ui.state import resources
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.new_datasets import add_score_file
from shortlist.workflows.wording.sentences import reading_sentence

_VALUES = {
    "auto": "Probabilities, percentages or votes",
    "logits": "Logits",
    "percent": "Percentages",
    "votes": "Votes",
}
_EXAMPLES = 3


@dataclass
class _Preview:
    of: tuple[Source, ReadOptions]
    scores: Scores | None = None
    problem: str = ""
    columns: pd.DataFrame | None = None
    roles: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()

    def note_layout(self, found: Layout) -> None:
        table = found.table
        first = table.cells.head(_EXAMPLES).astype(str).fillna("")
        self.roles, self.sheets = tuple(found.roles), table.sheets
        self.columns = pd.DataFrame(
            {
                "Column": table.names,
                "Read as": [ROLES[role] for role in found.roles],
                "First cells": [" | ".join(cells) for _, cells in first.items()],
            }
        )


def _preview(source: Source, options: ReadOptions) -> _Preview:
    preview: _Preview | None = st.session_state.get("preview")
    if preview is None or preview.of != (source, options):
        preview = _Preview((source, options))
        try:
            with st.spinner("Reading the file"):
                preview.scores = read_source(source, options, preview.note_layout)
        except InputError as error:
            preview.problem = str(error)
        st.session_state["preview"] = preview
    return preview


def _source(file: UploadedFile | None) -> Source | None:
    return None if file is None else Source(file.name, file.getvalue())


def show(workspace: Workspace, dataset: Dataset | None) -> None:
    st.write(
        "A spreadsheet with a column per class or a row per candidate, a NumPy or Parquet file, or "
        "replies from Pl@ntNet or iNaturalist. You will see how it was read before anything "
        "is stored."
    )
    # Any kind of file is let in, since the reader's message says how to convert one.
    file = st.file_uploader("A score file", key="score_file")
    source = _source(file)
    if file is None or source is None:
        st.session_state.pop("preview", None)
        return

    # Choices are keyed by the file, so that another one starts afresh.
    chosen: dict[str | int, str] = st.session_state.setdefault(f"roles {file.file_id}", {})
    summary, (choices, columns) = st.container(), st.columns([2, 3], gap="large")
    with choices:
        values = st.selectbox(
            "The numbers are",
            list(_VALUES),
            format_func=_VALUES.__getitem__,
            key=f"values {file.file_id}",
        )
        from_1 = st.checkbox("Labels are numbers that count from 1", key=f"from 1 {file.file_id}")
        with st.expander("Labels or class names in another file"):
            labels = st.file_uploader("Labels", key=f"labels {file.file_id}")
            classes = st.file_uploader(
                "Class names, in column order", key=f"classes {file.file_id}"
            )
    options = ReadOptions(
        values=values,
        labels=_source(labels),
        classes=_source(classes),
        labels_from_1=from_1,
        columns=dict(chosen),
        sheet=st.session_state.get(f"sheet {file.file_id}"),
        within=resources.score_limits(),
    )
    preview = _preview(source, options)
    scores = preview.scores
    with summary:
        if scores is None:
            st.error(plain(preview.problem))
        else:
            st.markdown(f"**{plain(reading_sentence(scores))}**")
            st.caption(plain(f"Classes: {some_of(scores.classes, 8)}"))
            layout.notes(scores.notices)
        long_work.start_button(
            "Load the scores",
            "Storing the scores",
            None if scores is None else lambda _: add_score_file(workspace, source.name, scores),
        )
    with choices:
        sheets = st.session_state.setdefault(f"sheets {file.file_id}", []) or preview.sheets
        st.session_state[f"sheets {file.file_id}"] = sheets
        if len(sheets) > 1:
            st.selectbox("Sheet", sheets, key=f"sheet {file.file_id}", on_change=chosen.clear)
    with columns:
        _role_editor(preview, chosen)


def _role_editor(preview: _Preview, chosen: dict[str | int, str]) -> None:
    if preview.columns is None:
        return
    names = list(preview.columns["Column"])
    st.dataframe(preview.columns, hide_index=True, height=min(280, 38 + 35 * len(names)))
    column_box, role_box = st.columns(2)
    column = column_box.selectbox(
        "Correct a column",
        range(len(names)),
        format_func=lambda at: f"{at + 1}. {names[at]}",
        key=f"column among {hash(tuple(names))}",
    )

    def assign(role: str) -> None:
        if role not in ("class", "ignore"):
            for other in [at for at, had in chosen.items() if had == role]:
                del chosen[other]
        chosen[column] = role

    role = preview.roles[column]
    controls.choice(
        role_box.selectbox, "It holds", f"role_{column}", ROLES, value=role, on_input=assign
    )
