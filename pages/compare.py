"""Every rule side by side, which to choose, and whether it keeps its promise."""

import streamlit as st

from shortlist.core import RULES
from shortlist.pages.compare_tabs import all_rules, calibration, promises, which_rule
from shortlist.ui import controls, resources, rule_picker
from shortlist.ui.scaling_picker import scaled_holdout

TABS = {
    "rules": ("All rules", all_rules.show),
    "which": ("Which rule?", which_rule.show),
    "promises": ("Does it keep its promise?", promises.show),
    "calibration": ("Calibration", calibration.show),
}

dataset = resources.current_dataset()
with st.sidebar:
    rule = rule_picker.rule_for(dataset, taxa=False)
    holdout = scaled_holdout(dataset)

st.title("Compare", anchor=False)
tab = controls.tabs({name: title for name, (title, _) in TABS.items()})
lacks = rule_picker.lacking_in(dataset.scores, taxa=False)
usable = tuple(rule_picker.at_current_settings(kind) for kind in RULES.values() if not lacks(kind))
with st.spinner("Working it out"):
    TABS[tab][1](holdout, rule, usable)
