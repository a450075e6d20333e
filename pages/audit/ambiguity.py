"""How ambiguous the dataset is, how far to trust that, and what to do."""

import streamlit as st

from shortlist.charts.confidence.reliability import reliability_diagram
from shortlist.pages.audit import pictures
from shortlist.ui import layout
from shortlist.ui.text import plain
from shortlist.workflows.audit import conclusions, findings, label_findings
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.wording.formatting import interval_note


def show(dossier: Dossier) -> None:
    audit = dossier.audit
    basis = "Expected by the model, not measured: there are no labels."
    if audit.has_labels:
        basis = f"Measured on all {audit.top_1.n_labelled:,} labels."
    layout.headline(
        findings.ambiguity(audit),
        f"{basis}{interval_note(audit.top_1.error_interval)} {findings.MIXTURE}",
    )
    if corrected := label_findings.corrected_error(dossier):
        st.write(plain(corrected))
    what_to_do = st.container(border=True)
    lengths, trust = st.columns(2, gap="large")
    with lengths:
        layout.section("How long must a list be?")
        layout.table(findings.lengths_table(audit))
        if note := findings.lengths_note(audit):
            st.caption(note)
        st.write(plain(findings.adaptive(audit)))
        st.caption(plain(findings.spread(audit)))
    with trust:
        layout.section("How far can the scores be trusted?")
        st.write(plain(findings.trust(audit)))
        if audit.reliability is not None:
            chart = reliability_diagram({"These scores": audit.reliability})
            layout.chart(chart, alt="How often the best name is right, against its probability")
    if left_out := findings.left_out(audit):
        st.caption(plain(f"Left out: {' '.join(left_out)} Add what is missing on Data and models."))
    with what_to_do:  # Last, since it may have to wait for the pictures.
        pictures.look_through(audit, for_odd_ones=True)
        steps = conclusions.actions(dossier)
        st.markdown("**What to do**\n\n" + "\n".join(f"1. {plain(step)}" for step in steps))
