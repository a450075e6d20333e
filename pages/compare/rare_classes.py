"""Misses among common, middling and rare classes, and a better rule when the rare ones suffer."""

import streamlit as st

from shortlist.core import LAC, Rule
from shortlist.ui import layout
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.pickers.rule_picker import choose
from shortlist.ui.text import plain
from shortlist.workflows.studies import rare_classes
from shortlist.workflows.wording.formatting import percent, with_interval
from shortlist.workflows.wording.sentences import describe


def advice(in_force: RuleInForce, rule: Rule) -> tuple[str, Rule | None] | None:
    allowed = in_force.beside(LAC).parameters["mean_error"]
    return rare_classes.advice(in_force.holdout, rule, allowed, in_force.keep_top)


def advise(in_force: RuleInForce, rule: Rule) -> None:
    with st.container():
        if found := advice(in_force, rule):
            sentence, better = found
            st.warning(plain(sentence))
            if better and better != in_force.rule:
                st.button(plain(f"Use “{better.title}”"), on_click=choose, args=(better,))


def show(in_force: RuleInForce, rule: Rule) -> None:
    holdout = in_force.holdout
    layout.section(
        "Common, middling and rare classes",
        f"{rare_classes.bands_note(holdout)} The table gives the misses on held-out samples, with "
        "95% intervals. Each rule is fitted afresh.",
    )
    allowed = in_force.beside(LAC).parameters["mean_error"]
    layout.table(
        {
            "Rule": describe(each.rule),
            "Names per list": f"{each.result.mean_size:.2f}",
            "All": percent(each.result.error),
        }
        | {
            group.name.capitalize(): with_interval(group.error, group.error_interval)
            for group in each.groups
        }
        for each in rare_classes.spreads(holdout, rule, allowed, in_force.keep_top)
    )
