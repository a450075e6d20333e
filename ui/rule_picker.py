"""Choosing a rule and setting its sliders."""

from collections import defaultdict
from collections.abc import Callable

import streamlit as st

from shortlist.core import RULES, PointwiseError, Rule, Scores, TopK, make_rule
from shortlist.core.rules.registry import defaults_of
from shortlist.ui import controls, view
from shortlist.ui.text import plain

_SHOWN_AT_FIRST = 4


def pick_rule(lacks: Callable[[type[Rule]], str | None]) -> type[Rule]:
    """The rule chosen, or the nearest that the data supports. `lacks` says what one misses."""
    wanted = RULES.get(view.get("rule"))
    if wanted is None:
        st.warning(plain(f"There is no rule called “{view.get('rule')}”. Choose one below."))
    rule = wanted or TopK
    if lacks(rule):
        rule = PointwiseError if rule.family == "error" else TopK

    listed = list(RULES.values())
    in_more = rule in listed[_SHOWN_AT_FIRST:]
    if in_more:
        st.session_state["more_rules"] = True
    if not st.session_state.get("more_rules"):
        listed = listed[:_SHOWN_AT_FIRST]
    st.radio(
        "Rule",
        [option.name for option in listed if not lacks(option)],
        format_func=lambda name: plain(RULES[name].title),
        **controls.showing("rule", rule.name),
    )
    st.toggle("More rules", key="more_rules", disabled=in_more, persist_state="session")

    waiting_for = defaultdict(list)
    for option in RULES.values():
        if (missing := lacks(option)) and (option in listed or option is wanted):
            waiting_for[missing].append(option.title)
    unavailable = [
        f"{' and '.join(titles)} {'needs' if len(titles) == 1 else 'need'} {missing}."
        for missing, titles in waiting_for.items()
    ]
    st.caption(f"**{plain(rule.title)}:** {rule.goal}")
    if unavailable:
        st.caption(" ".join(unavailable))
    return rule


def lacking_in(scores: Scores) -> Callable[[type[Rule]], str | None]:
    def lacks(rule: type[Rule]) -> str | None:
        if rule.needs == "labels" and scores.labels is None:
            return "labels: add a label column to the score file"
        return None

    return lacks


def at_current_settings(rule: type[Rule]) -> Rule:
    defaults = defaults_of(rule)
    values = {name: view.parameter(name, defaults.get(name)) for name in rule.parameter_names()}
    return make_rule(rule.name, **values)


def rule_slider(rule: type[Rule], name: str, n_classes: int) -> None:
    """A slider of this rule. Moving it chooses the rule too."""
    controls.slider(
        name, most_names=n_classes, default=defaults_of(rule).get(name), also={"rule": rule.name}
    )
