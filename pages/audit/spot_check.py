"""The spot check: labels drawn at random, and then the likeliest to be wrong."""

from functools import partial

import numpy as np
import streamlit as st

from shortlist.core.audit.spot_check import CHECKED_AT_ONCE
from shortlist.data.store.reviews import Place
from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, navigation
from shortlist.ui.state.walks import Walk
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
        wanted = set(dossier.undecided(dossier.queue).tolist())
        walk = deciding.walk_through(dossier, "queue", dossier.queue, wanted)
        deciding.one_by_one(dossier, walk, lambda row: ("From the top of the queue", "labels"))
    else:
        wanted, order = set(dossier.still_to_draw.tolist()), np.roll(dossier.draw, -dossier.n_dealt)
        walk = deciding.walk_through(dossier, "draw", order, wanted)
        deciding.one_by_one(dossier, walk, partial(_status, dossier, walk))
    if dossier.spot_check_is_done:
        controls.switch(
            "Keep drawing at random",
            "at_random",
            help="This narrows the estimate. The top of the queue finds wrong labels faster.",
        )
    deciding.show_tally(dossier)


def _status(dossier: Dossier, walk: Walk, row: int) -> tuple[str, Place]:
    """A link or Back can lead to a sample that the draw has not come to, which is then picked."""
    draw = dossier.draw
    at = int(np.flatnonzero(draw == row)[0])
    if set(draw[dossier.n_dealt : at].tolist()).intersection(walk.wanted).difference(walk.trail):
        return "Not part of the spot check", "labels"
    dealt = draw[: max(at, dossier.n_dealt)].tolist()
    number = sum(each in dossier.on_labels for each in dealt) + 1
    size, skipped = (
        min(CHECKED_AT_ONCE, len(draw)),
        len(set(dealt).intersection(walk.wanted) - {row}),
    )
    heading = f"Spot check {number:,}" + f" of {size}" * (number <= size)
    return heading + f", with {skipped:,} skipped" * bool(skipped), "spot check"
