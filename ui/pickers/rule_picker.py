"""Choosing a rule and setting its sliders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter

import streamlit as st

from shortlist.core import RULES, Rule, Scores, Taxonomy, TopK
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout
from shortlist.ui.pickers.taxonomy_picker import pick_taxonomy
from shortlist.ui.state import view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.fitting.rule_choice import rule_with, stand_in_for
from shortlist.workflows.studies.by_column import useful_columns
from shortlist.workflows.wording.sentences import everyday_title

_SHOWN_AT_FIRST = 4


def pick_rule(lacks: Callable[[type[Rule]], str | None], *, everyday: bool = False) -> type[Rule]:
    """The rule chosen, or the nearest that the data supports. `lacks` says what one misses."""
    wanted = RULES.get(view.get("rule"))
    if wanted is None:
        st.warning(plain(f"There is no rule called “{view.get('rule')}”. Choose one below."))
    rule = wanted or TopK
    if lacks(rule):
        rule = stand_in_for(rule)

    listed, title = list(RULES.values()), everyday_title if everyday else attrgetter("title")
    in_more = rule in listed[_SHOWN_AT_FIRST:]
    if in_more:
        st.session_state["more rules"] = True
    if not (more := st.session_state.get("more rules", False)):
        listed = listed[:_SHOWN_AT_FIRST]
    options = {option.name: plain(title(option)) for option in listed if not lacks(option)}
    controls.choice(st.radio, "Rule", "rule", options, value=rule.name)
    key = key_for("more_rules", more, partial(st.session_state.__setitem__, "more rules"))
    st.toggle("More rules", more, key=key, disabled=in_more)

    st.caption(f"**{plain(title(rule))}:** {rule.goal}")
    layout.unavailable(
        (title(option), lacks(option)) for option in RULES.values() if option in (*listed, wanted)
    )
    return rule


def lacking_in(scores: Scores) -> Callable[[type[Rule]], str | None]:
    def lacks(rule: type[Rule]) -> str | None:
        if rule.needs == "labels" and scores.labels is None:
            return "labels: add a label column to the score file"
        return None

    return lacks


def at_current_settings(rule: type[Rule], n_classes: int, taxonomy: Taxonomy | None = None) -> Rule:
    values = {
        name: view.setting(name, rule.parameter(name).start) for name in rule.parameter_names()
    }
    return rule_with(rule, values, n_classes, taxonomy)


def choose(rule: Rule) -> None:
    """Put this very rule in force, in place of any saved one."""
    view.update({"rule": rule.name, **rule.parameters, "cut_by": rule.cut_by})
    view.update({"saved_rule": None, "adapt_saved": None})


def rule_control(rule: type[Rule], name: str, n_classes: int) -> None:
    """The control for one of a rule's parameters. Moving a slider chooses the rule too."""
    known = rule.parameter(name)
    if known.choices:
        controls.choice(st.selectbox, known.label, name, known.choices, help=known.help)
    elif name != "beta" or view.setting("utility") == "f-beta":
        controls.slider(
            name,
            most_names=n_classes,
            known=known,
            also={"rule": rule.name},
        )


def rule_for(dataset: Dataset) -> Rule:
    """The picker and its controls for a dataset, and the rule that they describe."""
    scores = dataset.scores
    chosen = pick_rule(lacking_in(scores))
    for name in chosen.parameter_names():
        rule_control(chosen, name, scores.n_classes)
    taxonomy = pick_taxonomy(scores.classes, dataset) if chosen.taxonomic else None
    rule = at_current_settings(chosen, scores.n_classes, taxonomy)
    if chosen.needs == "nothing" or not (columns := useful_columns(scores)):
        return rule
    options = {"": "All samples together"} | {name: f"Each {name}" for name in columns}
    why = "Each value of the column then keeps the rule’s promise on its own."
    column = controls.choice(st.selectbox, "One cut for", "cut_by", options, help=why)
    return replace(rule, cut_by=column)
