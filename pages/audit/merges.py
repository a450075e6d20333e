"""Merges to consider, and trying one."""

from collections.abc import Sequence

import streamlit as st

from shortlist.pages.audit import pictures
from shortlist.ui import controls, layout
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.audit import findings
from shortlist.workflows.audit.audit import Audit, Order, class_order
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.catalogue.datasets import dataset_names
from shortlist.workflows.catalogue.derived import add_merged

_MOST_TO_ORDER = 60


def current_order(audit: Audit) -> Order:
    if not controls.is_on("ordered"):
        return None
    given = view.get("order").split(",")
    if sorted(given) == sorted(map(str, range(audit.scores.n_classes))):
        return tuple(map(int, given))
    return class_order(audit.scores.classes)


def show(dossier: Dossier) -> None:
    audit, order, classes = dossier.audit, dossier.order, dossier.audit.scores.classes
    pictures.look_through(audit)
    layout.headline(findings.merges(dossier), findings.merges_basis(audit, order))
    controls.switch("The classes are ordered, as growth stages are", "ordered")
    if order is not None and len(classes) <= _MOST_TO_ORDER:
        key = f"order {audit.dataset.id}"
        st.multiselect(
            "To change the order, choose every class in turn",
            range(len(classes)),
            format_func=classes.__getitem__,
            key=key,
            on_change=lambda: view.update({"order": ",".join(map(str, st.session_state[key]))}),
        )
    if found := audit.merges(order):
        layout.table(findings.merges_table(audit, order))
    layout.warn_of(
        "These differ only by authority, and may be one species entered twice",
        [" and ".join(names) for names in audit.same_names],
    )
    if len(classes) < 3:
        return
    layout.section(
        "Try a merge", "It makes a new dataset, which every page then shows. This one stays."
    )
    suggested, by_hand = st.columns(2, gap="large")
    if found:
        steps = range(1, len(found) + 1)
        last = suggested.selectbox(
            "The suggested steps, up to",
            steps,
            format_func=lambda n: f"{n}. {findings.group_name(found[n - 1])}",
        )
        if suggested.button("Try these steps", type="primary"):
            _try(audit, [merge.columns for merge in found[:last]])
    chosen = by_hand.multiselect(
        "Or classes of your choice",
        range(len(classes)),
        format_func=classes.__getitem__,
        key=f"merge {audit.dataset.id}",
    )
    if by_hand.button("Try merging these", disabled=not 1 < len(chosen) < len(classes)):
        _try(audit, [chosen])


def _try(audit: Audit, groups: Sequence[Sequence[int]]) -> None:
    view.open_related(add_merged(resources.workspace(), audit.dataset, groups))
    st.rerun()


def offer_the_way_back(audit: Audit) -> None:
    if (origin := audit.dataset.origin) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            plain(
                f"This is {audit.dataset.provenance} It started with a copy of the original’s "
                "review decisions. Those that you make here do not change the original."
            )
        )
        if origin.dataset in dataset_names(resources.workspace()):
            st.button("Go back", on_click=view.open_related, args=(origin.dataset,))
