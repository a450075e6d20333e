"""The spot check: labels drawn at random, and then the likeliest to be wrong."""

import streamlit as st

from shortlist.core.audit.spot_check import CHECKED_AT_ONCE
from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, navigation
from shortlist.ui.text import plain
from shortlist.workflows.audit import label_findings
from shortlist.workflows.audit.dossier import Dossier

_INVITATION = (
    "The labels are dealt at random, so many will be right. Skip only those that you cannot judge."
)


def show(dossier: Dossier) -> None:
    layout.headline(label_findings.share_wrong(dossier), label_findings.basis(dossier))
    if not dossier.audit.has_labels:
        navigation.DATA.link("Load the scores again with labels")
        return
    st.caption(plain(label_findings.outlook(dossier) if dossier.learnt else _INVITATION))
    if not len(dossier.audit.dataset.pictures):
        navigation.DATA.link("Attach the pictures, to judge the labels by eye", tab="pictures")
    if dossier.spot_check_is_done and not controls.is_on("at_random"):
        deciding.one_by_one(dossier, dossier.queue, lambda row: "From the top of the queue")
    else:
        size = min(CHECKED_AT_ONCE, len(dossier.draw))
        status = f"Spot check {dossier.n_drawn + 1:,}" + f" of {size}" * (dossier.n_drawn < size)
        deciding.one_by_one(dossier, dossier.draw, lambda row: status)
    if dossier.spot_check_is_done:
        controls.switch(
            "Keep drawing at random",
            "at_random",
            help="This narrows the estimate. The top of the queue finds wrong labels faster.",
        )
    deciding.show_tally(dossier)
