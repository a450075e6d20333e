"""What the workspace holds: using, renaming, exporting, sharing and deleting it."""

import shutil
from contextlib import suppress

import streamlit as st

from shortlist.core import InputError
from shortlist.data.dataset import Dataset
from shortlist.data.store.descriptions import Kind
from shortlist.data.store.shelves import Item
from shortlist.data.store.workspace import Workspace
from shortlist.ui import layout
from shortlist.ui.state import messages, view
from shortlist.ui.state.classroom import in_classroom
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.damage import damage_in
from shortlist.workflows.catalogue.datasets import DEFAULT_DATASET
from shortlist.workflows.catalogue.exports import exports_of
from shortlist.workflows.catalogue.uses import uses_of

_KINDS: dict[Kind, tuple[str, str]] = {
    "dataset": ("Datasets", "None yet. Load a score file, or score some photos."),
    "model": ("Your models", "None yet. Train one under Plant models, or score some photos."),
    "rule": ("Rules", "None yet. Save one on the Explore page."),
    "checklist": ("Checklists", "None yet. Add one on the Identify page."),
    "taxonomy": ("Taxonomies", "None yet. Load one on the Taxonomy page."),
}
_WHAT_GOES = {
    "dataset": "Its scores and small pictures are deleted for good. Your original files stay.",
    "model": "A model that was made on this page is deleted for good. Any other is forgotten, with "
    "its calibration, and its downloaded files or its folder stay.",
    "rule": "It is deleted for good.",
    "checklist": "It is deleted for good. Your original file stays.",
    "taxonomy": "It is deleted for good. Your original file stays.",
}


def show(workspace: Workspace, dataset: Dataset | None) -> None:
    for kind in _KINDS:
        if kind != "model":
            show_items(workspace, kind)
    if cached := sum(path.stat().st_size for path in workspace.feature_cache.glob("*.sqlite")):
        st.button(
            f"Empty the photo cache ({cached / 1e6:,.1f} MB)",
            help="It holds features and small copies of every photo that a model has looked at, so "
            "that it need not look again. Nothing else is lost.",
            on_click=shutil.rmtree,
            args=(workspace.feature_cache, True),
        )
    st.caption("Your models are listed under Models.")
    if not in_classroom():
        st.caption(plain(f"All of this is kept in {workspace.root}."))


def show_items(workspace: Workspace, kind: Kind) -> None:
    (title, when_empty), items = _KINDS[kind], workspace.items(kind)
    st.markdown(f"**{title}**")
    if not items:
        st.caption(when_empty)
    for item in items.values():
        # Without a key, an open confirmation would pass to the item that moves up.
        with st.container(border=True, key=f"stored {kind} {item.id}"):
            _show_item(workspace, kind, item)


def _show_item(workspace: Workspace, kind: Kind, item: Item) -> None:
    damage = damage_in(workspace, kind, item.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(
            item.name + " (shared with classrooms)" * (item.own and item.shared), width="stretch"
        )
        if kind == "dataset":
            current = view.get("dataset") == item.id
            st.button(
                "In use" if current else "Use",
                key=f"use {item.id}",
                disabled=current,
                on_click=view.update,
                args=({"dataset": item.id},),
            )
        if item.own:
            _offer_changes(workspace, kind, item)
            _offer_deletion(workspace, kind, item)
    if damage:
        st.warning(plain(damage))


def _offer_changes(workspace: Workspace, kind: Kind, item: Item) -> None:
    key = f"{kind} {item.id}"
    with st.popover("Change or export", key=f"change {key}"):
        name = st.text_input("Name", item.name, key=f"name {key}")
        if st.button("Rename", key=f"rename {key}"):
            with messages.reporting(f"“{item.name}” was not renamed."):
                workspace.rename(kind, item.id, name)
                messages.confirm(f"Renamed to “{name.strip()}”.")
            st.rerun()
        with suppress(InputError):  # The item's warning says why.
            for what, (file_name, content) in exports_of(workspace, kind, item.id).items():
                st.download_button(
                    f"Export the {what}", content, file_name, key=f"{what} {key}", on_click="ignore"
                )
        label = "Stop sharing" if item.shared else "Share with classrooms"
        if not in_classroom() and st.button(label, key=f"share {key}"):
            with messages.reporting("Nothing was changed."):
                workspace.share(kind, item.id, not item.shared)
            st.rerun()


def _offer_deletion(workspace: Workspace, kind: Kind, item: Item) -> None:
    key = f"{kind} {item.id}"
    with st.popover("Delete", key=f"confirm {key}"):
        st.text(f"Delete {item.name}?")
        st.write(_WHAT_GOES[kind])
        layout.warnings(uses_of(workspace, kind, item.id))
        if st.button("Yes, delete it", key=f"delete {key}", type="primary"):
            with messages.reporting(f"“{item.name}” was not deleted."):
                workspace.delete(kind, item.id)
                messages.confirm(f"Deleted “{item.name}”.")
                if kind == "dataset" and view.get("dataset") == item.id:
                    view.update({"dataset": DEFAULT_DATASET})
                for setting in ("saved_rule", "checklist", "taxonomy"):
                    if view.get(setting) == item.id:
                        view.update({setting: None})
            st.rerun()
