"""Saving the current rule in the workspace, and applying one that was saved."""

import streamlit as st

from shortlist.core import FittedRule, InputError
from shortlist.data.dataset import Dataset
from shortlist.data.limits import RULE_BYTES
from shortlist.data.rule_files import read_rule
from shortlist.data.source import Source
from shortlist.ui import controls
from shortlist.ui.state import messages, resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import distinct_names
from shortlist.workflows.wording.sentences import describe


def _apply(rule_id: str) -> None:
    view.update({"saved_rule": rule_id, "adapt_saved": None})


def pick_saved_rule() -> FittedRule | None:
    workspace = resources.workspace()
    upload = st.session_state.get("rule_file")
    if upload is not None and st.session_state.get("rule file taken") != upload.file_id:
        try:
            fitted = read_rule(Source(upload.name, upload.getvalue()))
            rule_id = workspace.add_rule(
                upload.name.removesuffix(".json"), fitted, f"Read from {upload.name}."
            )
        except InputError as error:
            st.error(plain(str(error)))
        else:
            st.session_state["rule file taken"] = upload.file_id
            _apply(rule_id)
            st.rerun()

    names = distinct_names({item.id: item.name for item in workspace.items("rule").values()})
    if view.get("saved_rule") not in ("", *names):
        messages.warn("The link names a saved rule that is not here, so the rule picker is used.")
        view.update({"saved_rule": None})
    rule_id = controls.choice(
        st.selectbox, "Apply a saved rule", "saved_rule", {"": "None"} | names, on_input=_apply
    )
    st.file_uploader(
        "Or add one from a file", type="json", key="rule_file", max_upload_size=RULE_BYTES // 10**6
    )
    return workspace.open_rule(rule_id) if rule_id else None


def save_controls(fitted: FittedRule, dataset: Dataset) -> None:
    if st.button("Save this rule", help="With its cut, its scaling and the class names."):
        workspace = resources.workspace()
        name = f"{describe(fitted.rule, fitted.steps)}{',' * bool(fitted.steps)} on {dataset.name}"
        with messages.reporting("The rule was not saved."):
            rule_id = workspace.add_rule(name, fitted, f"Fitted on {dataset.name}.")
            messages.confirm(f"Saved as “{workspace.name_of('rule', rule_id)}”.")
        st.rerun()
    st.download_button(
        "Download this rule",
        fitted.to_json,
        file_name=f"{fitted.rule.name}.json",
        mime="application/json",
        on_click="ignore",
    )
