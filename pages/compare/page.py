"""Every rule side by side, which to choose, and whether it keeps its promise."""

import streamlit as st

from shortlist.core import RULES
from shortlist.pages.compare import all_rules, calibration, models, new_batch, promises, which_rule
from shortlist.ui import controls, waiting
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import pick_rule_in_force
from shortlist.ui.state import resources

TABS = {
    "rules": ("Rules", all_rules.show),
    "models": ("Models", models.show),
    "which": ("Which rule?", which_rule.show),
    "promises": ("Does it keep its promise?", promises.show),
    "batch": ("A new batch", new_batch.show),
    "calibration": ("Calibration", calibration.show),
}


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    in_force = pick_rule_in_force(resources.current_dataset())
    scores = in_force.dataset.scores
    st.title("Compare", anchor=False)
    tab = controls.tabs({name: title for name, (title, _) in TABS.items()})
    in_force.announce(afresh=tab not in ("promises", "batch"), of_dataset=tab != "batch")
    lacks = rule_picker.lacking_in(scores)
    usable = (kind for kind in RULES.values() if not (kind.taxonomic or lacks(kind)))
    rules = tuple(map(in_force.beside, usable))
    if tab == "promises":
        in_force.offer_script()
    with waiting.spinner():
        TABS[tab][1](in_force, rules)


show()
