"""Every rule side by side, which to choose, and whether it keeps its promise."""

import streamlit as st

from shortlist.core import RULES
from shortlist.pages.compare import all_rules, calibration, new_batch, promises, which_rule
from shortlist.ui import controls, waiting
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import pick_rule_in_force
from shortlist.ui.state import resources

TABS = {
    "rules": ("All rules", all_rules.show),
    "which": ("Which rule?", which_rule.show),
    "promises": ("Does it keep its promise?", promises.show),
    "batch": ("A new batch", new_batch.show),
    "calibration": ("Calibration", calibration.show),
}


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    in_force = pick_rule_in_force(resources.current_dataset(), taxa=False)
    scores = in_force.dataset.scores
    st.title("Compare", anchor=False)
    tab = controls.tabs({name: title for name, (title, _) in TABS.items()})
    in_force.announce("This tab sets it aside, and fits each rule afresh." * (tab != "promises"))
    lacks = rule_picker.lacking_in(scores, taxa=False)
    usable = (kind for kind in RULES.values() if not lacks(kind))
    rules = tuple(rule_picker.at_current_settings(kind, scores.n_classes) for kind in usable)
    with waiting.spinner():
        TABS[tab][1](in_force, rules)


show()
