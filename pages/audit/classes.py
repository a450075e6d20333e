"""Each class's figures, the map of look-alikes, and the samples behind one of its cells."""

import numpy as np
import pandas as pd
import streamlit as st

from shortlist.charts.datasets.audit import CELL, OTHERS, cooccurrence
from shortlist.core import Sets
from shortlist.core.audit.lookalikes import OTHER, CooccurrenceMap
from shortlist.ui import controls, layout
from shortlist.ui.cards.gallery import gallery
from shortlist.ui.state import view
from shortlist.ui.views.lists import Lists
from shortlist.workflows.audit import findings
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.wording.formatting import counted, percent


def show(dossier: Dossier) -> None:
    audit, classes = dossier.audit, dossier.audit.scores.classes
    layout.headline(findings.classes(audit), findings.lists_used(audit))
    _table(audit)
    layout.section(
        "Which look alike?", "Look-alikes stand side by side. Click a cell for its samples."
    )
    found = audit.lookalikes.map()
    if OTHER in found.columns:
        by_name = sorted(enumerate(classes), key=lambda pair: pair[1])
        options = {"": "The most confused classes"} | {
            str(column): name for column, name in by_name
        }
        if around := controls.choice(
            st.selectbox, "Show the map around", "class", options, width=400
        ):
            found = audit.lookalikes.map(around=int(around))
    cell = _cell(found)
    layout.chart(
        cooccurrence(found, classes, cell),
        key="audit_map",
        on_select=_take_click,
        alt="How often each class’s lists hold each other class",
    )
    names = {str(c): OTHERS if c == OTHER else classes[c] for c in found.columns}
    with st.container(horizontal=True):
        for label, setting, value in zip(
            ("Samples of", "Whose list holds"), ("own", "rival"), cell, strict=True
        ):
            controls.choice(st.selectbox, label, setting, names, value=str(value))
    rows = audit.lookalikes.rows_behind(found.columns, *cell)
    st.caption(f"{counted(len(rows), 'sample')}.")
    if len(rows):
        sets = Sets.from_sizes(audit.scores, audit.list_sizes)
        gallery(Lists(lambda _: sets), rows, audit.dataset)


def _table(audit: Audit) -> None:
    error = "Error" if audit.has_labels else "Expected error"
    rows = [
        {
            "Class": summary.name,
            "Samples": summary.n,
            error: summary.error
            and round(summary.error, 3),  # The table would cut it off, not round.
            "Names per list": summary.mean_size,
            "Look-alikes": "; ".join(
                f"{name} ({percent(share, 0)})" for name, share in summary.lookalikes
            ),
        }
        for summary in [
            *audit.hardest_classes,
            *(summary for summary in audit.classes if not summary.n),
        ]
    ]
    formats = {
        error: st.column_config.NumberColumn(format="percent", step=0.001),
        "Look-alikes": st.column_config.TextColumn(width="large"),
        "Names per list": st.column_config.NumberColumn(format="%.2f"),
    }
    layout.long_table(
        pd.DataFrame(rows),
        column_config=formats,
        height=min(250, 38 + 35 * len(rows)),
    )


def _cell(found: CooccurrenceMap) -> tuple[int, int]:
    """The one chosen or, by default, the fullest among the classes that are named."""
    named = len(found.columns) - (OTHER in found.columns)
    fullest = np.unravel_index(found.counts[:named, :named].argmax(), (named, named))
    known = {str(column): column for column in found.columns}
    true_class, rival = (
        known.get(view.get(setting), found.columns[at])
        for setting, at in zip(("own", "rival"), fullest, strict=True)
    )
    return true_class, rival


def _take_click() -> None:
    for cell in st.session_state["audit_map"]["selection"][CELL]:
        view.update({"own": cell["own"], "rival": cell["rival"]})
