"""Two or three plain questions that lead to a rule."""

import streamlit as st

from shortlist.core import LAC, Rule
from shortlist.core.studies.compare import settings_of
from shortlist.pages.compare import rare_classes
from shortlist.ui import controls, layout, navigation
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.workflows.fitting.advice import LIMITS, SCOPES, advise, labels_matter
from shortlist.workflows.studies import scripts
from shortlist.workflows.wording.sentences import basis_note, sets_sentence


def show(in_force: RuleInForce, rules: tuple[Rule, ...]) -> None:
    holdout, rule = in_force.holdout, in_force.rule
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
    guarantee = in_force.beside(LAC)
    if advised is LAC and (found := rare_classes.advice(in_force, guarantee)):
        reason, better = found
        advised = type(better or guarantee)
    with answer.container(border=True):
        layout.headline(f"Use this rule: {advised.title}", advised.goal)
        st.write(plain(reason))
        if missing := rule_picker.lacking_in(holdout.scores)(advised):
            st.info(f"On this dataset it needs {missing}.")
            return
        tried = in_force.beside(advised)
        outcome = holdout.apply(tried, keep_top=in_force.keep_top)
        exhibits().script = scripts.of_lists(
            in_force.dataset, holdout, outcome, keep_top=in_force.keep_top
        )
        result = outcome.evaluation
        st.write(plain(f"On this dataset, at {settings_of(tried)}: {sets_sentence(result)}"))
        st.caption(plain(basis_note(result.basis, result.n_labelled, result.error_interval)))
        if advised.name == rule.name and in_force.saved is None:
            st.success("It is your rule now. Its sliders are in the sidebar.")
            navigation.EXPLORE.link("See its lists")
        else:
            label = "Use it" if in_force.saved is None else "Use it in place of the saved rule"
            st.button(label, type="primary", on_click=rule_picker.choose, args=(tried,))
        if limit != "misses" or scope != "average":
            rare_classes.advise(in_force, tried)
    if has_labels:
        rare_classes.show(in_force, tried)
