"""The three groups of labels, and the queue of those to review."""

import numpy as np
import streamlit as st

from shortlist.core.numerics.arrays import Ints
from shortlist.pages.audit import deciding
from shortlist.ui import controls, layout, navigation
from shortlist.ui.cards.gallery import grid
from shortlist.ui.state import view
from shortlist.ui.text import plain
from shortlist.workflows.audit import label_findings
from shortlist.workflows.audit.dossier import Dossier

_HELD = "audit queue"


def show(dossier: Dossier) -> None:
    layout.headline(label_findings.share_wrong(dossier), label_findings.basis(dossier))
    if not dossier.audit.has_labels:
        navigation.DATA.link("Load the scores again with labels")
        return
    if not controls.is_on("one_by_one"):
        _groups(dossier)
    slider, filters = st.columns(2, gap="large", vertical_alignment="center")
    with slider:
        controls.slider("false_alarms")
    with filters.container(horizontal=True, vertical_alignment="bottom"):
        shown = controls.choice(
            st.selectbox,
            "Show",
            "review",
            {"": "The whole queue", "open": "Not yet decided", "decided": "Decided"},
        )
        one_by_one = controls.switch("One by one", "one_by_one", help="With the keyboard.")
    if one_by_one:
        let_go()
        undecided = set(dossier.undecided(dossier.queue).tolist())
        wanted = dossier.decisions.keys() - undecided if shown == "decided" else undecided
        walk = deciding.walk_through(dossier, "queue", dossier.queue, wanted)
        deciding.one_by_one(dossier, walk, lambda row: (dossier.standing(row), "labels"))
    else:
        _cards(dossier, shown)
    deciding.show_tally(dossier)
    if outlook := label_findings.outlook(dossier):
        st.write(plain(outlook))
    deciding.download_labels(dossier)


def _groups(dossier: Dossier) -> None:
    if not dossier.spot_check_is_done:
        label = "Go on with the spot check" if dossier.n_drawn else "Start the spot check"
        st.button(
            label, type="primary", on_click=view.update, args=[{"tab": "check", "photo": None}]
        )
    layout.table(label_findings.groups_table(dossier))


def let_go() -> None:
    st.session_state.pop(_HELD, None)


def _held_queue(dossier: Dossier) -> Ints:
    """Each decision sorts the queue again, but cards must not move from under the pointer."""
    held = st.session_state.setdefault(_HELD, {})
    queue: Ints = held.setdefault(dossier.audit.dataset.id, dossier.queue)
    return queue


def _cards(dossier: Dossier, shown: str) -> None:
    queue = _held_queue(dossier)
    places = np.arange(len(queue))
    if shown:
        places = places[np.isin(queue, dossier.undecided(queue)) == (shown == "open")]

    def card(at: int) -> str:
        row = int(queue[at])
        title = f"{at + 1:,}. {dossier.standing(row)}"
        return deciding.review_card(dossier, row, title, "labels", marked=dossier.is_flagged(row))

    grid(places.tolist(), card)
    if not np.array_equal(queue, dossier.queue):
        st.button("Sort again by what your decisions have taught", on_click=let_go)
