"""Two or three plain questions that lead to a rule."""

import streamlit as st

from shortlist.core import Rule, evaluate
from shortlist.ui import controls, layout, navigation, rule_picker, view
from shortlist.ui.text import plain
from shortlist.workflows.advice import LIMITS, SCOPES, advise, labels_matter
from shortlist.workflows.holdout import Holdout
from shortlist.workflows.wording import basis_note, sets_sentence


def show(holdout: Holdout, rule: Rule, rules: tuple[Rule, ...]) -> None:
    has_labels = holdout.scores.labels is not None
    questions, answer = st.columns(2, gap="large")
    with questions:
        limit = controls.choice(st.radio, "**What do you want to limit?**", "limit", LIMITS)
        scope, labelled = "", has_labels
        if limit in SCOPES:
            scope = controls.choice(st.radio, "**Where must it hold?**", "scope", SCOPES[limit])
        if labels_matter(limit, scope):
            options = {"yes": "Yes", "no": "No"} if has_labels else {"no": "No", "yes": "Yes"}
            question = "**Do you know the right name for some samples?**"
            labelled = controls.choice(st.radio, question, "labels", options) == "yes"

    advised, reason = advise(limit, scope, has_labels=labelled)
    with answer.container(border=True):
        layout.headline(f"Use this rule: {advised.title}", advised.goal)
        st.write(reason)
        if missing := rule_picker.lacking_in(holdout.scores)(advised):
            st.info(f"On this dataset it needs {missing}.")
            return
        sets = holdout.test_sets(rule_picker.at_current_settings(advised))
        result = evaluate(sets, holdout.test)
        st.write(plain(f"On this dataset: {sets_sentence(result)}"))
        st.caption(plain(basis_note(result.basis, result.n_labelled, result.error_interval)))
        if advised.name == rule.name:
            st.success("It is your rule now. Its sliders are in the sidebar.")
            navigation.EXPLORE.link("See its lists")
        else:
            st.button(
                "Use it", type="primary", on_click=view.update, args=({"rule": advised.name},)
            )
