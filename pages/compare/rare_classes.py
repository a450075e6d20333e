"""Misses among common, middling and rare classes, and a better rule when the rare ones suffer."""

import streamlit as st

from shortlist.core import Rule
from shortlist.ui import layout
from shortlist.ui.pickers.rule_in_force import InForce
from shortlist.ui.state import view
from shortlist.ui.text import plain
from shortlist.workflows.studies import rare_classes
from shortlist.workflows.studies.compare import settings_of
from shortlist.workflows.wording.formatting import percent, with_interval


def advice(in_force: InForce, rule: Rule) -> tuple[str, Rule | None] | None:
    allowed = view.parameter("mean_error")
    return rare_classes.advice(in_force.holdout, rule, allowed, in_force.keep_top)


def advise(in_force: InForce, rule: Rule) -> None:
    with st.container():
        if found := advice(in_force, rule):
            sentence, better = found
            st.warning(plain(sentence))
            if better and better != in_force.rule:
                changes = {"rule": better.name, "saved_rule": None}
                st.button(plain(f"Use “{better.title}”"), on_click=view.update, args=(changes,))


def show(in_force: InForce, rule: Rule) -> None:
    holdout = in_force.holdout
    layout.section(
        "Common, middling and rare classes",
        f"{rare_classes.bands_note(holdout)} The table gives the misses on held-out samples, with "
        "95% intervals. Each rule is fitted afresh.",
    )
    allowed = view.parameter("mean_error")
    layout.table(
        {
            "Rule": f"{each.rule.title} ({settings_of(each.rule)})",
            "Names per list": f"{each.result.mean_size:.2f}",
            "All": percent(each.result.error),
        }
        | {
            group.name.capitalize(): with_interval(group.error, group.error_interval)
            for group in each.groups
        }
        for each in rare_classes.spreads(holdout, rule, allowed, in_force.keep_top)
    )
